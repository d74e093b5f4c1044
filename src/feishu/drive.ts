import querystring from "node:querystring";
import { z } from "zod";
import type { CommentThread, DocumentRef, Drive, ImportState, Remark, WikiNode } from "../chat/drive.ts";
import { MessengerError } from "../chat/messenger.ts";
import { isPerson } from "../chat/outbound/outbox.ts";
import { expect, type Get } from "./answers.ts";
import { allPages } from "./pages.ts";

export interface DriveCalls {
  get: Get;
  post(path: string, data: object, params?: object): Promise<unknown>;
  uploadMedia(name: string, bytes: Buffer, extra: object): Promise<unknown>;
}

const IMPORT_DONE = 0;
const IMPORT_UNDER_WAY = [1, 2];
/** Any setting that is not known to open the document counts as closed. */
const OPEN_LINKS = /^(tenant|partner_tenant|anyone)_(readable|editable)$/;
/** An export percent-encodes the whole of a link's address, `://` included. */
const ENCODED_ADDRESS = /(?<=\]\()https?%3A%2F%2F[^\s)]+/gi;

const token = z.string().min(1);
const words = z.string().catch("");
const dataOf = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<{ data: z.ZodObject<Shape> }> =>
  z.object({ data: z.object(shape) });

const nodeSchema = dataOf({
  node: z.object({ node_token: token, origin_node_token: words, obj_type: z.string(), obj_token: token }),
});
const metasSchema = dataOf({ metas: z.array(z.object({ title: words, owner_id: words })).nullish() });
const membersSchema = dataOf({ items: z.array(z.object({ member_type: words, member_id: words })).nullish() });
const sharingSchema = dataOf({ permission_public: z.object({ link_share_entity: words }) });
const contentSchema = dataOf({ content: z.string() });
const mediaSchema = z.object({ file_token: token });
const ticketSchema = dataOf({ ticket: token });
const importSchema = dataOf({
  result: z.object({
    job_status: z.number(),
    job_error_msg: words,
    token: words,
    url: words,
    extra: z.array(z.unknown()).nullish(),
  }),
});
const elementSchema = z.object({
  type: words,
  text_run: z.object({ text: words }).nullish(),
  docs_link: z.object({ url: words }).nullish(),
  person: z.object({ user_id: words }).nullish(),
});
const replySchema = z.object({
  user_id: words,
  content: z.object({ elements: z.array(elementSchema).nullish() }).nullish(),
  extra: z.object({ image_list: z.array(z.unknown()).nullish() }).nullish(),
});
const commentSchema = z.object({
  comment_id: token,
  user_id: words,
  is_solved: z.boolean().nullish(),
  has_more: z.boolean().nullish(),
  quote: words,
  reply_list: z.object({ replies: z.array(replySchema).nullish() }).nullish(),
});

export class FeishuDrive implements Drive {
  readonly #calls: DriveCalls;

  constructor(calls: DriveCalls) {
    this.#calls = calls;
  }

  async wikiNode(token: string): Promise<WikiNode> {
    const { node } = expect(nodeSchema, await this.#calls.get("/wiki/v2/spaces/get_node", { token })).data;
    return { token: node.origin_node_token || node.node_token, objectType: node.obj_type, objectToken: node.obj_token };
  }

  async describe(token: string): Promise<{ title: string; ownerId: string } | undefined> {
    const body = { request_docs: [{ doc_token: token, doc_type: "docx" }] };
    const answer = await this.#calls.post("/drive/v1/metas/batch_query", body, { user_id_type: "open_id" });
    const meta = expect(metasSchema, answer).data.metas?.[0];
    return meta && { title: meta.title, ownerId: meta.owner_id };
  }

  async collaborators({ kind, token }: DocumentRef): Promise<{ people: string[]; chats: string[] }> {
    const answer = await this.#calls.get(`/drive/v1/permissions/${encodeURIComponent(token)}/members`, { type: kind });
    const members = expect(membersSchema, answer).data.items ?? [];
    const idsOf = (type: string): string[] => members.flatMap((one) => (one.member_type === type ? one.member_id : []));
    return { people: idsOf("openid"), chats: idsOf("openchat") };
  }

  async isOpenByLink({ kind, token }: DocumentRef): Promise<boolean> {
    const answer = await this.#calls.get(`/drive/v2/permissions/${encodeURIComponent(token)}/public`, { type: kind });
    return OPEN_LINKS.test(expect(sharingSchema, answer).data.permission_public.link_share_entity);
  }

  async markdownOf(token: string): Promise<string> {
    const params = { doc_token: token, doc_type: "docx", content_type: "markdown" };
    const { content } = expect(contentSchema, await this.#calls.get("/docs/v1/content", params)).data;
    return content.replace(ENCODED_ADDRESS, (address) => querystring.unescape(address));
  }

  async uploadMarkdown(name: string, bytes: Buffer): Promise<string> {
    const extra = { obj_type: "docx", file_extension: "md" };
    return expect(mediaSchema, await this.#calls.uploadMedia(name, bytes, extra)).file_token;
  }

  async startImport(fileToken: string, title: string): Promise<string> {
    const point = { mount_type: 1, mount_key: "" };
    const task = { file_extension: "md", file_token: fileToken, type: "docx", file_name: title, point };
    return expect(ticketSchema, await this.#calls.post("/drive/v1/import_tasks", task)).data.ticket;
  }

  async importState(ticket: string): Promise<ImportState> {
    const answer = await this.#calls.get(`/drive/v1/import_tasks/${encodeURIComponent(ticket)}`);
    const { job_status: status, job_error_msg: problem, token, url, extra } = expect(importSchema, answer).data.result;
    if (IMPORT_UNDER_WAY.includes(status)) return { state: "waiting" };
    if (status !== IMPORT_DONE) throw new MessengerError("permanent", `import status ${status} ${problem}`.trim());
    if (extra?.length) throw new MessengerError("permanent", `import cut short: ${extra.join(", ")}`);
    return token && /^https?:\/\//.test(url) ? { state: "done", token, url } : { state: "waiting" };
  }

  async share(token: string, reader: string): Promise<void> {
    const member = isPerson(reader)
      ? { member_type: "openid", type: "user" }
      : { member_type: "openchat", type: "chat" };
    // By default whoever may view may comment. Editing would let the copy differ from what is approved.
    const body = { ...member, member_id: reader, perm: "view" };
    await this.#calls.post(`/drive/v1/permissions/${encodeURIComponent(token)}/members`, body, { type: "docx" });
  }

  async unresolvedComments(token: string): Promise<CommentThread[]> {
    const { get } = this.#calls;
    const path = `/drive/v1/files/${encodeURIComponent(token)}/comments`;
    const params = { file_type: "docx", user_id_type: "open_id" };
    const threads: CommentThread[] = [];
    for (const comment of await allPages(get, path, { ...params, is_solved: false }, commentSchema)) {
      if (comment.is_solved) continue;
      const replies = comment.has_more
        ? await allPages(get, `${path}/${encodeURIComponent(comment.comment_id)}/replies`, params, replySchema)
        : (comment.reply_list?.replies ?? []);
      threads.push({ quote: comment.quote, remarks: replies.map((reply) => remarkOf(reply, comment.user_id)) });
    }
    return threads;
  }
}

function remarkOf({ user_id, content, extra }: z.infer<typeof replySchema>, starter: string): Remark {
  const parts = (content?.elements ?? []).map(partOf);
  const pictures = (extra?.image_list ?? []).map(() => ({ isPicture: true as const }));
  return { authorId: user_id || starter, parts: [...parts, ...pictures] };
}

/** An element may carry the fields of every type, so its `type` decides. */
function partOf({ type, text_run, docs_link, person }: z.infer<typeof elementSchema>): Remark["parts"][number] {
  if (type === "person" && person) return { personId: person.user_id };
  return { text: (type === "docs_link" ? docs_link?.url : text_run?.text) ?? "" };
}
