import { z } from "zod";
import { parseJson } from "../content/accept.ts";
import { Refusal } from "../refusal.ts";
import { type CloudDocument, newDocumentToken } from "../tenant/documents.ts";
import { randomHex } from "../tenant/ids.ts";
import { MEGABYTE } from "../tenant/settings.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { permissionsOf, readable } from "./documents.ts";
import { type ApiRequest, type Endpoint, type Outcome, parseFields } from "./endpoint.ts";
import { pageOf } from "./paging.ts";

const IMPORT_SCOPES = ["docs:document:import"];
const COMMENT_SCOPES = ["docs:document.comment:read"];

const mediaFields = z.object({
  file_name: z.string().endsWith(".md").max(250),
  parent_type: z.literal("ccm_import_open"),
  size: z.coerce
    .number()
    .min(1)
    .max(20 * MEGABYTE),
  extra: z
    .string()
    .transform(parseJson)
    .pipe(z.object({ obj_type: z.literal("docx"), file_extension: z.literal("md") })),
  file: z.instanceof(Buffer),
});
const importBody = z.object({
  file_extension: z.literal("md"),
  file_token: z.string(),
  type: z.literal("docx"),
  file_name: z.string().min(1),
  point: z.object({ mount_type: z.literal(1), mount_key: z.string() }),
});
const memberBody = z.object({
  member_type: z.enum(["openid", "openchat"]),
  member_id: z.string(),
  perm: z.enum(["view", "edit", "full_access"]),
});
const commentQuery = z.object({ file_type: z.literal("docx"), is_solved: z.stringbool().optional() });

/** Importing Markdown, sharing the result, and reading its comments. */
export function copyEndpoints(tenant: Tenant): Endpoint[] {
  const { documents, directory, switches } = tenant;

  function uploadMedia({ body }: ApiRequest): Outcome {
    const { file, size } = parseFields(mediaFields, body, 1061002);
    if (file.length !== size) throw new Refusal(1062009, "the actual size is inconsistent with the declared size");
    const token = randomHex(27);
    documents.media.set(token, file.toString());
    return { json: { data: { file_token: token } } };
  }

  function startImport({ body }: ApiRequest): Outcome {
    const { file_token: fileToken, file_name: title } = parseFields(importBody, body);
    const markdown = documents.media.get(fileToken);
    if (markdown === undefined) throw new Refusal(1069904, "invalid param");
    if (
      documents.all().filter((one) => one.ownerId === directory.bot.openId).length >= tenant.limits.documentsPerFolder
    )
      throw new Refusal(1062507, "parent node out of sibling num.");
    const [token, ticket] = [newDocumentToken(), randomHex(19)];
    const url = `${tenant.origin}/docx/${token}`;
    const ownerId = directory.bot.openId;
    documents.save({
      token,
      url,
      type: "docx",
      title,
      markdown,
      ownerId,
      collaborators: [],
      linkSharing: "closed",
      listedTo: "readers",
      ticket,
      comments: [],
    });
    return { json: { data: { ticket } } };
  }

  function getImport({ params }: ApiRequest): Outcome {
    const document = documents.all().find(({ ticket }) => ticket === params.ticket);
    if (!document) throw new Refusal(1069904, "invalid param");
    const done = { job_status: 0, job_error_msg: "success", token: document.token, url: document.url };
    const results = {
      done,
      truncated: { ...done, extra: ["1000"] },
      waiting: { job_status: 2 },
      failed: { job_status: 3, job_error_msg: "internal error" },
    };
    return { json: { data: { result: { ticket: params.ticket, type: "docx", ...results[switches.importResult] } } } };
  }

  function addCollaborator(request: ApiRequest): Outcome {
    const document = permissionsOf(tenant, request);
    const member = parseFields(memberBody, request.body);
    const id = member.member_id;
    if (document.ownerId !== directory.bot.openId) throw new Refusal(1063004, "User has no share permission");
    const isVisible =
      member.member_type === "openchat"
        ? directory.chat(id)?.type === "group" && directory.hasBot(id)
        : directory.person(id) && directory.person(id)?.kind === undefined;
    if (!isVisible) throw new Refusal(1063003, "Invalid operation");
    documents.save({ ...document, collaborators: [...new Set([...document.collaborators, id])] });
    return { json: { data: { member } } };
  }

  function deleteFile({ params, query }: ApiRequest): Outcome {
    const document = documents.find(params.token, parseFields(z.object({ type: z.string() }), query, 1061002).type);
    if (!document) throw new Refusal(1061007, "file has been delete.");
    if (document.ownerId !== directory.bot.openId) throw new Refusal(1061004, "forbidden.");
    documents.remove(document);
    return { json: { data: {} } };
  }

  function commentsOf({ params, query }: ApiRequest): CloudDocument["comments"] {
    const { is_solved: wanted } = parseFields(commentQuery, query);
    const { comments } = readable(tenant, documents.find(params.token), { absent: 1069307, denied: 1069303 });
    return comments.filter(({ isSolved }) => isSolved === (wanted ?? isSolved));
  }

  function listComments(request: ApiRequest): Outcome {
    const comments = commentsOf(request).map(({ id, quote, isSolved, remarks }) => {
      const { items: replies, ...more } = pageOf(tenant, {}, remarks.map(describeReply));
      const about = { comment_id: id, user_id: remarks[0]?.authorId, is_solved: isSolved, is_whole: quote === "" };
      return { ...about, quote, ...more, reply_list: { replies } };
    });
    return { json: { data: pageOf(tenant, request.query, comments) } };
  }

  function listReplies(request: ApiRequest): Outcome {
    const comment = commentsOf(request).find(({ id }) => id === request.params.id);
    if (!comment) throw new Refusal(1069307, "not exist");
    return { json: { data: pageOf(tenant, request.query, comment.remarks.map(describeReply)) } };
  }

  return [
    {
      name: "uploadMedia",
      method: "POST",
      path: "/drive/v1/medias/upload_all",
      scopes: ["docs:document.media:upload"],
      handle: uploadMedia,
    },
    { name: "startImport", method: "POST", path: "/drive/v1/import_tasks", scopes: IMPORT_SCOPES, handle: startImport },
    {
      name: "getImport",
      method: "GET",
      path: "/drive/v1/import_tasks/:ticket",
      scopes: IMPORT_SCOPES,
      handle: getImport,
    },
    {
      name: "addCollaborator",
      method: "POST",
      path: "/drive/v1/permissions/:token/members",
      scopes: ["docs:permission.member:create"],
      handle: addCollaborator,
    },
    {
      name: "deleteFile",
      method: "DELETE",
      path: "/drive/v1/files/:token",
      scopes: ["space:document:delete"],
      handle: deleteFile,
    },
    {
      name: "listComments",
      method: "GET",
      path: "/drive/v1/files/:token/comments",
      scopes: COMMENT_SCOPES,
      handle: listComments,
    },
    {
      name: "listReplies",
      method: "GET",
      path: "/drive/v1/files/:token/comments/:id/replies",
      scopes: COMMENT_SCOPES,
      handle: listReplies,
    },
  ];
}

function describeReply({ authorId, text }: { authorId: string; text: string }): object {
  return {
    user_id: authorId,
    content: { elements: [{ type: "text_run", text_run: { text }, docs_link: { url: "" }, person: { user_id: "" } }] },
  };
}
