import { z } from "zod";
import { parseJson } from "../base/json.ts";
import type { Content, Mention, Resource } from "../chat/message.ts";

/** The default spares an absent field the cost of failing first. */
export const optionalText = z.string().default("").catch("");

const nodeSchema = z.object({
  tag: optionalText,
  text: optionalText,
  href: optionalText,
  user_id: optionalText,
  user_name: optionalText,
  language: optionalText,
  emoji_type: optionalText,
  image_key: optionalText,
  file_key: optionalText,
  file_name: optionalText,
});
type Node = z.infer<typeof nodeSchema>;

// One odd node must not cost the rest of the post.
const paragraphs = z.array(z.array(nodeSchema.catch(nodeSchema.parse({}))).catch([])).catch([]);
const postSchema = z.object({ title: optionalText, content: paragraphs, content_v2: paragraphs });

type Body = Omit<Content, "mentions">;
const NOTHING: Body = { text: "", resources: [] };

/** A pasted address, as a text message may carry it. */
const SELF_LINK = /\[([^[\]\s]+)\]\((?:https?:\/\/|mailto:)?\1\/?\)/g;
const MARKDOWN_MENTION = /<at (?:user_)?id="?([\w@-]+)"?>([^<]*)<\/at>/g;
const MARKDOWN_IMAGE = /!\[[^[\]]*\]\((img_[\w-]+)\)/g;

/** Reads a message's `content` string. A recalled message's is not JSON. */
export function decodeContent(type: string, json: string, mentions: Mention[] = []): Body {
  const content = parseJson(json);
  if (type === "post" && content !== undefined) return decodePost(content, mentions);
  const flat = nodeSchema.safeParse(content).data;
  if (!["text", "post", "image", "file", "audio", "media"].includes(type)) return { ...NOTHING, withheld: type };
  if (!flat) return { ...NOTHING, withheld: "recalled" };
  if (type === "text") return { text: flat.text.replace(SELF_LINK, "$1"), resources: [] };
  if (type === "audio") return { text: "", resources: file(flat, type), isVoice: true };
  return { text: "", resources: type === "image" ? picture(flat.image_key) : file(flat, type) };
}

function decodePost(content: unknown, mentions: Mention[]): Body {
  // Received posts are bare; sent ones, and some received, sit under a locale key.
  const post = [content, ...(typeof content === "object" ? Object.values(content ?? {}) : [])]
    .map((candidate) => postSchema.safeParse(candidate).data)
    .find((one) => one && (one.title !== "" || one.content.length + one.content_v2.length > 0));
  if (!post) return NOTHING;
  // The two say the same, and only `content` is documented.
  const nodes = post.content.some((paragraph) => paragraph.length > 0) ? post.content : post.content_v2;
  const body = nodes.map((paragraph) => lineOf(paragraph, mentions)).join("\n");
  const resources = new Map(
    nodes
      .flat()
      .flatMap(resourcesOf)
      .map((resource) => [resource.key, resource]),
  );
  return { text: withTitle(body.trimEnd(), post.title.trim()), resources: [...resources.values()] };
}

/** The command has to stay first, whether it was typed in the title or below it. */
function withTitle(body: string, title: string): string {
  const [first = "", ...rest] = body.split("\n");
  let parts = [body, title];
  if (/^[/／、]/.test(title)) parts = [title, body];
  else if (/^[/／、][a-z]+$/i.test(first.replace(/@_user_\d+|\s/g, ""))) parts = [first, title, rest.join("\n")];
  return parts.filter(Boolean).join("\n");
}

/** A code block's fences need lines of their own. */
function lineOf(paragraph: Node[], mentions: Mention[]): string {
  const texts = paragraph.map((node, at) => {
    const isApart = at > 0 && [node, paragraph[at - 1]].some((one) => one?.tag === "code_block");
    return (isApart ? "\n" : "") + textOf(node, mentions);
  });
  return texts.join("");
}

function textOf(node: Node, mentions: Mention[]): string {
  switch (node.tag) {
    case "at":
      return placeholder(node.user_id, node.user_name, mentions);
    case "a":
      return node.text && node.href ? `[${node.text}](${node.href})`.replace(SELF_LINK, "$1") : node.href || node.text;
    case "code_block": {
      const longest = (node.text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
      const fence = "`".repeat(longest + 1);
      return `${fence}${node.language.toLowerCase().replace("plain_text", "")}\n${node.text.trimEnd()}\n${fence}`;
    }
    case "emotion":
      return `[${node.emoji_type}]`;
    case "hr":
      return "---";
    case "md":
      return node.text
        .replace(MARKDOWN_MENTION, (_, id: string, name: string) => placeholder(id, name, mentions))
        .replace(MARKDOWN_IMAGE, "");
    default:
      return node.text;
  }
}

/** A post may name a person by placeholder or by open id. */
function placeholder(id: string, name: string, mentions: Mention[]): string {
  if (id === "all" || id === "all_members") return "@_all";
  return id.startsWith("@_") ? id : (mentions.find((mention) => mention.id === id)?.key ?? `@${name || id}`);
}

function resourcesOf(node: Node): Resource[] {
  if (node.tag === "md") return [...node.text.matchAll(MARKDOWN_IMAGE)].flatMap(([, key = ""]) => picture(key));
  return node.tag === "img" ? picture(node.image_key) : file(node, node.tag);
}

function picture(key: string): Resource[] {
  return key ? [{ type: "image", key, name: "image" }] : [];
}

function file({ file_key: key, file_name: name }: Node, type: string): Resource[] {
  const unnamed = type === "media" ? "video.mp4" : type === "audio" ? "audio.opus" : "file";
  return key ? [{ type: "file", key, name: name || unnamed }] : [];
}
