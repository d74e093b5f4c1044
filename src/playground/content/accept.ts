import { z } from "zod";
import { badCard, badParameter, Refusal } from "../refusal.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { type Content, contentSchema, type MessageType } from "../tenant/timeline.ts";
import { readCard } from "./card.ts";
import { EVERYONE } from "./inline.ts";
import { findAll, type Node } from "./nodes.ts";
import { postSchema, readPost } from "./post.ts";

const MAX_ELEMENTS = 200;

/** Checks the size of a whole request, as Feishu does: the escaping of `content` counts. */
export function checkSize(type: MessageType, bytes: number): void {
  const kilobytes = type === "text" ? 150 : 30;
  if (bytes > kilobytes * 1024) {
    throw new Refusal(230025, `The length of the message content reaches its limit of ${kilobytes} KB.`);
  }
}

/** Parses the `content` string of a bot's message, and throws Feishu's refusal if it would not take it. */
export function acceptContent(tenant: Tenant, type: MessageType, source: string): Content {
  const json = parseJson(source);
  switch (type) {
    case "interactive":
      return acceptCard(tenant, json);
    case "text":
      return parse(z.object({ text: z.string().min(1) }), json);
    case "post": {
      const problem = findBadReference(tenant, readPost(tenant, parse(postSchema, json)));
      if (problem) throw badParameter(problem.detail);
      return contentSchema.parse(json);
    }
    case "image": {
      const content = parse(z.object({ image_key: z.string() }), json);
      if (tenant.uploads.get(content.image_key)?.kind !== "image") throw badParameter("unknown image_key");
      return content;
    }
    case "file":
      return acceptFile(tenant, parse(z.object({ file_key: z.string() }), json).file_key);
  }
}

export function acceptCard(tenant: Tenant, json: unknown): Content {
  const { nodes, markdownTables } = readCard(tenant, json);
  if (countElements(json) > MAX_ELEMENTS) throw badCard("overLimit", "element exceeds the limit");
  if (markdownTables > tenant.limits.markdownTablesPerCard) throw badCard("overLimit", "card table number over limit");
  const problem = findBadReference(tenant, nodes);
  if (problem) throw badCard(problem.cause, problem.detail);
  return contentSchema.parse(json);
}

function acceptFile(tenant: Tenant, key: string): Content {
  const upload = tenant.uploads.get(key);
  if (upload?.kind !== "file") throw badParameter("unknown file_key");
  if (!upload.byBot) throw new Refusal(230017, "Bot is NOT the owner of the resource.");
  if (upload.format === "mp4" || upload.format === "opus") {
    throw new Refusal(230055, "The type of file upload does not match the type of message being sent.");
  }
  return { file_key: key, file_name: upload.name };
}

function findBadReference(
  tenant: Tenant,
  nodes: Node[],
): { cause: "badUser" | "badImage"; detail: string } | undefined {
  const user = findAll(nodes, "mention").find(({ id, name }) =>
    id === EVERYONE ? !tenant.switches.atAllAllowed : name === undefined,
  );
  if (user) return { cause: "badUser", detail: `invalid user resource (at/person): ${user.id}` };
  const image = findAll(nodes, "image").find(({ key }) => tenant.uploads.get(key)?.kind !== "image");
  return image && { cause: "badImage", detail: `invalid image key: ${image.key}` };
}

/** Everything with a tag counts, nested text objects included. A callback's value is the bot's own data. */
function countElements(json: unknown): number {
  if (!(json instanceof Object)) return 0;
  const inner = Object.entries(json).filter(([key]) => key !== "behaviors" && key !== "rows");
  return inner.reduce((sum, [, value]) => sum + countElements(value), "tag" in json ? 1 : 0);
}

/** Text that is not JSON gives `undefined`, which every schema then refuses. */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

function parse<T>(schema: z.ZodType<T>, json: unknown): T {
  const result = schema.safeParse(json);
  if (!result.success) throw badParameter(`content: ${z.prettifyError(result.error)}`);
  return result.data;
}
