import { z } from "zod";
import type { Tenant } from "../tenant/tenant.ts";
import type { Content, Mention } from "../tenant/timeline.ts";
import { sniffImage } from "./image.ts";
import { EVERYONE } from "./inline.ts";
import type { Node } from "./nodes.ts";
import { postSchema, readPost } from "./post.ts";
import { encodeMentions } from "./text.ts";

/** Typed words, in which `@name` is a mention; a pasted picture; or a node as Feishu would give it. */
export type PostPart = string | Uint8Array | { tag: string; [field: string]: unknown };

export interface RichText {
  title?: string;
  /** One array to a paragraph. */
  lines: PostPart[][];
  /** Files sent with the text as their caption. One with no bytes is a folder. */
  files?: { name: string; bytes?: Uint8Array }[];
  /** Sends the nodes as one list instead of rows, as some clients do. */
  isFlat?: boolean;
}

/** Does what the chat client does with rich text. A received post has no locale wrapper. */
export function encodePost(
  tenant: Tenant,
  { title = "", lines, files, isFlat }: RichText,
): { content: Content; mentions: Mention[] } {
  // Mentions are numbered across the whole post.
  const typed = lines.flat().filter((part) => typeof part === "string");
  const { text, mentions } = encodeMentions(tenant.directory, typed.join("\0"));
  const encoded = text.split("\0");
  const nodeOf = (piece: string): object => {
    const mention = mentions.find(({ key }) => key === piece);
    return mention ? { tag: "at", user_id: piece, user_name: mention.name } : { tag: "text", text: piece, style: [] };
  };
  const nodesOf = (part: PostPart): object[] => {
    if (typeof part === "string")
      return (encoded.shift() ?? "")
        .split(/(@_user_\d+|@_all)/)
        .filter(Boolean)
        .map(nodeOf);
    if (!(part instanceof Uint8Array)) return [part];
    const bytes = Buffer.from(part);
    const format = sniffImage(bytes)?.mediaType ?? "stream";
    return [
      { tag: "img", image_key: tenant.uploads.add({ kind: "image", name: "", format, byBot: false }, bytes).key },
    ];
  };
  const rows = lines.map((line) => line.flatMap(nodesOf));
  const attached = files?.map(({ name, bytes }) => ({
    file_key: tenant.uploads.add({ kind: "file", name, format: "stream", byBot: false }, Buffer.from(bytes ?? [])).key,
    file_name: name,
    is_folder: !bytes,
  }));
  return { content: { title, content: isFlat ? rows.flat() : rows, ...(attached && { files: attached }) }, mentions };
}

const rowSchema = z.array(z.looseObject({ tag: z.string() }));
const receivedSchema = z.object({
  title: z.string(),
  content: z.union([z.array(rowSchema), rowSchema.transform((row) => [row])]),
  files: z.array(z.object({ file_key: z.string(), file_name: z.string(), is_folder: z.boolean() })).default([]),
});

export function readPersonPost(tenant: Tenant, content: Content, mentions: Mention[]): Node[] {
  const post = receivedSchema.parse(content);
  const idOf = (key: unknown): string => mentions.find((mention) => mention.key === key)?.openId ?? EVERYONE;
  const lines = post.content.map((line) =>
    line.map((node) => (node.tag === "at" ? { ...node, user_id: idOf(node.user_id) } : node)),
  );
  const files = post.files.map(
    ({ file_key: key, file_name: name, is_folder }): Node =>
      is_folder ? "[folder]" : { kind: "file", key, name, size: tenant.uploads.get(key)?.size ?? 0 },
  );
  return [...readPost(tenant, postSchema.parse({ zh_cn: { title: post.title, content: lines } })), ...files];
}
