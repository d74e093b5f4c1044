import querystring from "node:querystring";
import { z } from "zod";
import type { Documents } from "../../chat/drive.ts";
import type { ErrorRule } from "../errors.ts";
import { Calls, type Connection, words } from "./connection.ts";
import type { Family } from "./family.ts";

// People's documents and wiki pages, and who may read them.

/** Shared by all of Drive. 1061045 comes as HTTP 200, and is what two uploads at once get. */
export const DRIVE_ERRORS: ErrorRule[] = [
  { codes: [1061045, 1063006], trouble: "busy" },
  { codes: [1061073], trouble: "scope" },
];

export const DOCUMENTS: Family = {
  scopes: [
    { name: "docs:document.content:read", feature: "doc_links" },
    { name: "wiki:node:read", feature: "doc_links", or: ["wiki:wiki", "wiki:wiki:readonly"] },
    { name: "drive:drive.metadata:readonly", feature: "doc_links", or: ["drive:drive"] },
    { name: "docs:permission.member:retrieve", feature: "doc_links", or: ["drive:drive", "docs:doc", "wiki:wiki"] },
    {
      name: "docs:permission.setting:read",
      feature: "doc_links",
      or: ["drive:drive", "drive:drive:readonly", "docx:document"],
    },
  ],
  errors: [
    { codes: [131001], trouble: "outage" },
    // Forbidden, missing and deleted share one reason, so that an answer never shows whether a document exists.
    { codes: [2889902, 2889906, 2889914, 131005, 131006], trouble: "permanent", reason: "out_of_reach" },
    { codes: [2889925], trouble: "permanent", reason: "too_large" },
    ...DRIVE_ERRORS,
  ],
};

/** Any setting that is not known to open the document counts as closed. */
const OPEN_LINKS = /^(tenant|partner_tenant|anyone)_(readable|editable)$/;
/** An export percent-encodes the whole of a link's address, `://` included. */
const ENCODED_ADDRESS = /(?<=\]\()https?%3A%2F%2F[^\s)]+/gi;

const nodeSchema = z.object({
  node_token: z.string().min(1),
  origin_node_token: words,
  obj_type: z.string(),
  obj_token: z.string().min(1),
});
const metasFields = { metas: z.array(z.object({ title: words, owner_id: words })).nullish() };
const memberSchema = z.object({ member_type: words, member_id: words });
const membersFields = { items: z.array(memberSchema).nullish() };
const sharingFields = { permission_public: z.object({ link_share_entity: words }) };

export function documentCalls(connection: Connection): Omit<Documents, "workbookOf"> {
  const calls = new Calls(connection, DOCUMENTS);
  return {
    async wikiNode(token) {
      const { node } = await calls.request("GET /wiki/v2/spaces/get_node", { params: { token } }, { node: nodeSchema });
      return {
        token: node.origin_node_token || node.node_token,
        objectType: node.obj_type,
        objectToken: node.obj_token,
      };
    },

    async describe({ kind, token }) {
      const data = { request_docs: [{ doc_token: token, doc_type: kind }] };
      const options = { data, params: { user_id_type: "open_id" } };
      const meta = (await calls.request("POST /drive/v1/metas/batch_query", options, metasFields)).metas?.[0];
      return meta && { title: meta.title, ownerId: meta.owner_id };
    },

    async collaborators({ kind, token }) {
      const route = `GET /drive/v1/permissions/${encodeURIComponent(token)}/members` as const;
      const listed = async (params: object): Promise<z.infer<typeof memberSchema>[]> =>
        (await calls.request(route, { params: { type: kind, ...params } }, membersFields)).items ?? [];
      // A wiki page lists those who were given it without its subpages only when asked.
      const members = [...(await listed({})), ...(kind === "wiki" ? await listed({ perm_type: "single_page" }) : [])];
      const idsOf = (type: string): string[] =>
        members.flatMap((one) => (one.member_type === type ? one.member_id : []));
      return { people: idsOf("openid"), chats: idsOf("openchat") };
    },

    async isOpenByLink({ kind, token }) {
      const route = `GET /drive/v2/permissions/${encodeURIComponent(token)}/public` as const;
      const sharing = await calls.request(route, { params: { type: kind } }, sharingFields);
      return OPEN_LINKS.test(sharing.permission_public.link_share_entity);
    },

    async markdownOf(token) {
      const params = { doc_token: token, doc_type: "docx", content_type: "markdown" };
      const { content } = await calls.request("GET /docs/v1/content", { params }, { content: z.string() });
      return content.replace(ENCODED_ADDRESS, (address) => querystring.unescape(address));
    },
  };
}
