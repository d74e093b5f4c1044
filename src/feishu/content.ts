import { z } from "zod";
import { parseJson } from "../base/json.ts";
import { type Content, type Mention, type Resource, unreadable } from "../chat/message.ts";
import { cardText } from "./card-text.ts";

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
  is_folder: z.boolean().default(false).catch(false),
  style: z.array(z.unknown()).default([]).catch([]),
});
type Node = z.infer<typeof nodeSchema>;

// One odd node must not cost the rest of the post.
const nodes = z.array(nodeSchema.catch(nodeSchema.parse({})));
/** Documented as rows of nodes, but also seen as one flat list of nodes. */
const paragraphs = z
  .array(z.unknown())
  .transform((rows) => (rows.some(Array.isArray) ? rows : [rows]).map((row) => nodes.parse([row].flat())))
  .catch([]);
/** `files` holds what was sent with a caption, or several files sent at once. */
const postSchema = z.object({
  title: optionalText,
  content: paragraphs,
  content_v2: paragraphs,
  files: nodes.catch([]),
});

type Body = Omit<Content, "mentions">;
const NOTHING: Body = { text: "", resources: [] };

/** A pasted address, as a text message may carry it. */
const SELF_LINK = /\[([^[\]\s]+)\]\((?:https?:\/\/|mailto:)?\1\/?\)/g;
const MARKDOWN_MENTION = /<at (?:user_)?id=["']?([\w@-]+)["']?>([^<]*)<\/at>/g;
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

/** Only for messages that are read back. A card's words must never be taken as said by whoever forwarded it. */
export function decodeCard(json: string, mentions: Mention[]): Body {
  const text = withPlaceholders(cardText(parseJson(json)), mentions).replace(MARKDOWN_IMAGE, unreadable("picture"));
  return text ? { text, resources: [] } : { ...NOTHING, withheld: "interactive" };
}

function decodePost(content: unknown, mentions: Mention[]): Body {
  // Received posts are bare; sent ones, and some received, sit under a locale key.
  const forms = [content, ...(typeof content === "object" ? Object.values(content ?? {}) : [])].flatMap(
    (candidate) => postSchema.safeParse(candidate).data ?? [],
  );
  const post = forms.find((one) => one.title !== "" || [...one.content, ...one.content_v2].flat().length > 0);
  // The two say the same, and only `content` is documented.
  const rows = (post?.content.some((row) => row.length > 0) ? post.content : post?.content_v2) ?? [];
  const files = forms.flatMap((one) => one.files);
  const body = rows.map((row) => lineOf(row, mentions)).join("\n");
  const text = withTitle(body.trimEnd(), post?.title.trim() ?? "");
  const resources = new Map([...rows.flat(), ...files].flatMap(resourcesOf).map((one) => [one.key, one]));
  const folders = files.filter((one) => one.is_folder).map((one) => unreadable(`folder ${one.file_name}`));
  if (text === "" && resources.size === 0 && folders.length > 0) return { ...NOTHING, withheld: "folder" };
  return { text: [text, ...folders].filter(Boolean).join("\n"), resources: [...resources.values()] };
}

/** The command has to stay first, whether it was typed in the title or below it. */
function withTitle(body: string, title: string): string {
  const [first = "", ...rest] = body.split("\n");
  let parts = [body, title];
  if (/^[/／、]/.test(title)) parts = [title, body];
  else if (/^[/／、][a-z]+$/i.test(first.replace(/@_user_\d+|\s/g, ""))) parts = [first, title, rest.join("\n")];
  return parts.filter(Boolean).join("\n");
}

/** A code block's fences need lines of their own, and a run of struck nodes gets one pair of `~~`. */
function lineOf(paragraph: Node[], mentions: Mention[]): string {
  const isStruck = (at: number): boolean => paragraph[at]?.style.includes("lineThrough") ?? false;
  const texts = paragraph.map((node, at) => {
    const isApart = at > 0 && [node, paragraph[at - 1]].some((one) => one?.tag === "code_block");
    const [opening, closing] = [at - 1, at + 1].map((next) => (isStruck(at) && !isStruck(next) ? "~~" : ""));
    return `${isApart ? "\n" : ""}${opening}${textOf(node, mentions)}${closing}`;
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
      return withPlaceholders(node.text, mentions).replace(MARKDOWN_IMAGE, "");
    case "":
    case "text":
      return node.text;
    default:
      return node.text || (resourcesOf(node).length > 0 ? "" : unreadable(node.tag));
  }
}

function withPlaceholders(markdown: string, mentions: Mention[]): string {
  return markdown.replace(MARKDOWN_MENTION, (_, id: string, name: string) => placeholder(id, name, mentions));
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

function file({ file_key: key, file_name: name, is_folder }: Node, type: string): Resource[] {
  const unnamed = type === "media" ? "video.mp4" : type === "audio" ? "audio.opus" : "file";
  return key && !is_folder ? [{ type: "file", key, name: name || unnamed }] : [];
}
