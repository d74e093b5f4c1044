import { z } from "zod";
import type { Tenant } from "../tenant/tenant.ts";
import { decodeEntities, link, mention, verbatim } from "./inline.ts";
import { readMarkdown } from "./markdown.ts";
import type { Node } from "./nodes.ts";

const STYLES = { bold: "strong", italic: "em", underline: "u", lineThrough: "del" } as const;
const style = z.array(z.enum(["bold", "italic", "underline", "lineThrough"])).default([]);

const postNodeSchema = z.discriminatedUnion("tag", [
  z.object({ tag: z.literal("text"), text: z.string(), un_escape: z.boolean().optional(), style }),
  z.object({ tag: z.literal("a"), text: z.string(), href: z.string() }),
  z.object({ tag: z.literal("at"), user_id: z.string() }),
  z.object({ tag: z.literal("img"), image_key: z.string() }),
  z.object({ tag: z.literal("emotion"), emoji_type: z.string() }),
  z.object({ tag: z.literal("code_block"), text: z.string() }),
  z.object({ tag: z.literal("hr") }),
  z.object({ tag: z.literal("md"), text: z.string() }),
]);

/** A post that is sent needs the locale wrapper, which a received one lacks. */
export const postSchema = z
  .record(
    z.string().regex(/^[a-z]{2}_[a-z]{2}$/),
    z.object({ title: z.string().optional(), content: z.array(z.array(postNodeSchema)) }),
  )
  .refine((post) => Object.keys(post).length > 0, "a post needs one language, such as zh_cn");

export function readPost(tenant: Tenant, post: z.infer<typeof postSchema>): Node[] {
  const { title, content = [] } = Object.values(post)[0] ?? {};
  const paragraphs = content.map(
    (nodes): Node => ({ kind: "text", children: nodes.flatMap((node) => readPostNode(tenant, node)) }),
  );
  return title ? [{ kind: "h4", children: [title] }, ...paragraphs] : paragraphs;
}

function readPostNode(tenant: Tenant, node: z.infer<typeof postNodeSchema>): Node[] {
  switch (node.tag) {
    case "text":
      return node.style.reduce<Node[]>(
        (children, name) => [{ kind: STYLES[name], children }],
        verbatim(tenant, node.un_escape ? decodeEntities(node.text) : node.text),
      );
    case "a":
      return link(node.href, [node.text]);
    case "at":
      return [mention(tenant, node.user_id)];
    case "img":
      return [{ kind: "image", key: node.image_key, alt: "" }];
    case "emotion":
      return [`[${node.emoji_type}]`];
    case "code_block":
      return [{ kind: "pre", children: verbatim(tenant, node.text) }];
    case "hr":
      return [{ kind: "hr", children: [] }];
    case "md":
      return readMarkdown(tenant, node.text);
  }
}
