import { z } from "zod";
import { safeName } from "../../base/file-names.ts";
import type { CommentThread, Copies, Remark } from "../../chat/drive.ts";
import { MessengerError } from "../../chat/messenger.ts";
import { isPerson } from "../../chat/outbound/outbox.ts";
import { Calls, type Connection, words } from "./connection.ts";
import { DRIVE_ERRORS } from "./documents.ts";
import type { Family } from "./family.ts";

// The documents that the bot makes, for reviewers to read and comment on.

export const COPIES: Family = {
  scopes: [
    { name: "docs:document.media:upload", feature: "doc_copy", or: ["drive:drive"] },
    { name: "docs:document:import", feature: "doc_copy", or: ["drive:drive"] },
    { name: "docs:permission.member:create", feature: "doc_copy", or: ["drive:drive"] },
    { name: "docs:document.comment:read", feature: "doc_comments", or: ["drive:drive", "drive:drive:readonly"] },
    { name: "space:document:delete", feature: "doc_cleanup", or: ["drive:drive"] },
  ],
  errors: [
    { codes: [1069301, 1069399], trouble: "outage" },
    // Not found, no longer the bot's to delete, or deleted already.
    { codes: [1061003, 1061004, 1061007], trouble: "permanent", reason: "out_of_reach" },
    { codes: [1069923], trouble: "busy" },
    ...DRIVE_ERRORS,
  ],
};

const IMPORT_DONE = 0;
const IMPORT_UNDER_WAY = [1, 2];

const token = z.string().min(1);
const importSchema = z.object({
  job_status: z.number(),
  job_error_msg: words,
  token: words,
  url: words,
  extra: z.array(z.unknown()).nullish(),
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

export function copyCalls(connection: Connection): Copies {
  const calls = new Calls(connection, COPIES);
  return {
    async uploadMarkdown(name, file) {
      const extra = JSON.stringify({ obj_type: "docx", file_extension: "md" });
      // The SDK's typed method asks for a `parent_node`, which Feishu's guide to importing leaves out.
      const data = { file_name: safeName(name), parent_type: "ccm_import_open", size: file.length, extra, file };
      const headers = { "Content-Type": "multipart/form-data" };
      return (await calls.request("POST /drive/v1/medias/upload_all", { data, headers }, { file_token: token }))
        .file_token;
    },

    async startImport(fileToken, title) {
      const point = { mount_type: 1, mount_key: "" };
      const data = { file_extension: "md", file_token: fileToken, type: "docx", file_name: title, point };
      return (await calls.request("POST /drive/v1/import_tasks", { data }, { ticket: token })).ticket;
    },

    async importState(ticket) {
      const { result } = await calls.request(
        `GET /drive/v1/import_tasks/${encodeURIComponent(ticket)}`,
        {},
        { result: importSchema },
      );
      const { job_status: status, job_error_msg: problem, token, url, extra } = result;
      if (IMPORT_UNDER_WAY.includes(status)) return { state: "waiting" };
      if (status !== IMPORT_DONE) throw new MessengerError("permanent", `import status ${status} ${problem}`.trim());
      if (extra?.length) throw new MessengerError("permanent", `import cut short: ${extra.join(", ")}`);
      return token && /^https?:\/\//.test(url) ? { state: "done", token, url } : { state: "waiting" };
    },

    async share(token, reader) {
      const member = isPerson(reader)
        ? { member_type: "openid", type: "user" }
        : { member_type: "openchat", type: "chat" };
      // By default whoever may view may comment. Editing would let the copy differ from what is approved.
      const options = { data: { ...member, member_id: reader, perm: "view" }, params: { type: "docx" } };
      await calls.request(`POST /drive/v1/permissions/${encodeURIComponent(token)}/members`, options, {});
    },

    async remove(token) {
      await calls.request(`DELETE /drive/v1/files/${encodeURIComponent(token)}`, { params: { type: "docx" } }, {});
    },

    async unresolvedComments(token) {
      const path = `/drive/v1/files/${encodeURIComponent(token)}/comments` as const;
      const params = { file_type: "docx", user_id_type: "open_id" };
      const threads: CommentThread[] = [];
      for (const comment of await calls.list(path, { ...params, is_solved: false }, commentSchema)) {
        if (comment.is_solved) continue;
        const replies = comment.has_more
          ? await calls.list(`${path}/${encodeURIComponent(comment.comment_id)}/replies`, params, replySchema)
          : (comment.reply_list?.replies ?? []);
        threads.push({ quote: comment.quote, remarks: replies.map((reply) => remarkOf(reply, comment.user_id)) });
      }
      return threads;
    },
  };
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
