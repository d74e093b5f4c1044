import { z } from "zod";
import type { Content, Resource } from "../chat/message.ts";

const optionalText = z.string().catch("");

const nodeSchema = z.object({
  tag: optionalText,
  text: optionalText,
  href: optionalText,
  user_id: optionalText,
  language: optionalText,
  image_key: optionalText,
});
type Node = z.infer<typeof nodeSchema>;

const postSchema = z.object({ title: optionalText, content: z.array(z.array(nodeSchema)) });
const flatSchema = z.object({
  text: optionalText,
  file_key: optionalText,
  file_name: optionalText,
  image_key: optionalText,
});

type Body = Omit<Content, "mentions">;
const NOTHING: Body = { text: "", resources: [] };

/** Reads a message's `content` string. A recalled message's is not JSON, and reads as nothing. */
export function decodeContent(type: string, json: string): Body {
  const content = parseJson(json);
  if (type === "post") return decodePost(content);
  const flat = flatSchema.safeParse(content).data;
  if (!flat) return NOTHING;
  if (type === "text") return { text: flat.text, resources: [] };
  if (type === "image" && flat.image_key) return { text: "", resources: [picture(flat.image_key)] };
  if (["file", "audio", "media"].includes(type) && flat.file_key) {
    return { text: "", resources: [{ type: "file", key: flat.file_key, name: flat.file_name || type }] };
  }
  return NOTHING;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function decodePost(content: unknown): Body {
  // Received posts are bare; sent ones, and some received, sit under a locale key.
  const candidates = [content, ...Object.values(content ?? {})];
  const post = candidates.map((candidate) => postSchema.safeParse(candidate).data).find(Boolean);
  if (!post) return NOTHING;
  const lines = post.content.map((paragraph) => paragraph.map(textOf).join(""));
  // The title goes last: the command is in the first paragraph.
  const text = [lines.join("\n").trimEnd(), post.title].filter(Boolean).join("\n");
  const images = post.content.flat().filter((node) => node.tag === "img" && node.image_key);
  return { text, resources: images.map((node) => picture(node.image_key)) };
}

function textOf(node: Node): string {
  if (node.tag === "at") return node.user_id;
  if (node.tag === "a") return node.text && node.text !== node.href ? `[${node.text}](${node.href})` : node.href;
  if (node.tag === "code_block") return `\n\`\`\`${node.language.toLowerCase()}\n${node.text.trimEnd()}\n\`\`\``;
  return node.tag === "hr" ? "---" : node.text;
}

function picture(key: string): Resource {
  return { type: "image", key, name: "image" };
}
