import { z } from "zod";
import { canRead } from "../document-controls.ts";
import { Refusal } from "../refusal.ts";
import type { CloudDocument } from "../tenant/documents.ts";
import { MEGABYTE } from "../tenant/settings.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { type ApiRequest, type Endpoint, type Outcome, parseFields } from "./endpoint.ts";

const contentQuery = z.object({
  doc_token: z.string().min(22).max(27),
  doc_type: z.literal("docx"),
  content_type: z.literal("markdown"),
});
const metasBody = z.object({ request_docs: z.array(z.object({ doc_token: z.string(), doc_type: z.string() })).min(1) });
const membersQuery = z.object({ perm_type: z.enum(["container", "single_page"]).default("container") });
const typeQuery = z.object({ type: z.enum(["docx", "sheet", "bitable", "mindnote", "wiki"]) });

/** Each API has codes of its own for the same two refusals. */
export function readable(
  tenant: Tenant,
  document: CloudDocument | undefined,
  codes: { absent: number; denied: number },
): CloudDocument {
  if (!document) throw new Refusal(codes.absent, "not found");
  if (!canRead(tenant, document, tenant.directory.bot.openId)) throw new Refusal(codes.denied, "permission denied");
  return document;
}

export function permissionsOf(tenant: Tenant, { params, query }: ApiRequest): CloudDocument {
  const document = tenant.documents.find(params.token, parseFields(typeQuery, query).type);
  return readable(tenant, document, { absent: 1063001, denied: 1063002 });
}

export function documentEndpoints(tenant: Tenant): Endpoint[] {
  const { documents, directory } = tenant;

  function getContent({ query }: ApiRequest): Outcome {
    const found = documents.find(parseFields(contentQuery, query).doc_token);
    const { markdown } = readable(tenant, found, { absent: 2889914, denied: 2889902 });
    if (Buffer.byteLength(markdown) > 10 * MEGABYTE) throw new Refusal(2889925, "content size exceed limit");
    const content = markdown.replace(/(?<=\]\()https?:[^\s)]+/g, encodeURIComponent);
    return { json: { data: { content } } };
  }

  function getNode({ query }: ApiRequest): Outcome {
    const { nodeToken, token, type, title } = readable(tenant, documents.find(query.token, "wiki"), {
      absent: 131005,
      denied: 131006,
    });
    const node = {
      node_token: nodeToken,
      origin_node_token: nodeToken,
      node_type: "origin",
      obj_token: token,
      obj_type: type,
      title,
    };
    return { json: { data: { node } } };
  }

  function getMetas({ body }: ApiRequest): Outcome {
    const metas: object[] = [];
    const failed: object[] = [];
    for (const asked of parseFields(metasBody, body).request_docs) {
      const document = documents.find(asked.doc_token, asked.doc_type);
      if (document && canRead(tenant, document, directory.bot.openId))
        metas.push({ ...asked, title: document.title, owner_id: document.ownerId });
      else failed.push({ token: asked.doc_token, code: document ? 970003 : 970005 });
    }
    return { json: { data: { metas, failed_list: failed } } };
  }

  function listCollaborators(request: ApiRequest): Outcome {
    const { collaborators, pageOnly = [], listedTo, ownerId } = permissionsOf(tenant, request);
    if (listedTo === "owner" && ownerId !== directory.bot.openId)
      throw new Refusal(1063004, "User has no share permission");
    const isForPage = parseFields(membersQuery, request.query).perm_type === "single_page";
    const items = collaborators
      .filter((id) => pageOnly.includes(id) === isForPage)
      .map((id) => ({
        member_type: directory.chat(id) ? "openchat" : "openid",
        member_id: id,
        perm: "view",
      }));
    return { json: { data: { items } } };
  }

  function getSharing(request: ApiRequest): Outcome {
    return { json: { data: { permission_public: { link_share_entity: permissionsOf(tenant, request).linkSharing } } } };
  }

  return [
    {
      name: "getContent",
      method: "GET",
      path: "/docs/v1/content",
      scopes: ["docs:document.content:read"],
      handle: getContent,
    },
    { name: "getNode", method: "GET", path: "/wiki/v2/spaces/get_node", scopes: ["wiki:node:read"], handle: getNode },
    {
      name: "getMetas",
      method: "POST",
      path: "/drive/v1/metas/batch_query",
      scopes: ["drive:drive.metadata:readonly"],
      handle: getMetas,
    },
    {
      name: "listCollaborators",
      method: "GET",
      path: "/drive/v1/permissions/:token/members",
      scopes: ["docs:permission.member:retrieve"],
      handle: listCollaborators,
    },
    {
      name: "getSharing",
      method: "GET",
      path: "/drive/v2/permissions/:token/public",
      scopes: ["docs:permission.setting:read"],
      handle: getSharing,
    },
  ];
}
