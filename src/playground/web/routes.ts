import { Hono, type MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { downloadHeaders } from "../api/files.ts";
import { parseJson } from "../content/accept.ts";
import type { LocalFeishu, Posting } from "../local-feishu.ts";
import { NoSuchButton } from "../push/click.ts";
import type { Person } from "../tenant/directory.ts";
import { sameSecret } from "../tenant/ids.ts";
import { MEGABYTE } from "../tenant/settings.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { type Language, loadTexts } from "../texts.ts";
import { readAsset, renderShell } from "./assets.ts";
import { openFeed } from "./feed.ts";

export interface PageOptions {
  languageOf: (chatId: string) => Language;
  rehearsal: boolean;
}

const MAX_JSON_BYTES = MEGABYTE;
// The most that a bot can download from Feishu.
const MAX_ATTACHMENT_BYTES = 100 * MEGABYTE;

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  // The token is in the address, so no link may pass the address on.
  "Referrer-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

const postingSchema = z.object({ from: z.string(), chat: z.string(), quote: z.string().optional() });
const saySchema = postingSchema.extend({ text: z.string().regex(/\S/) });
const attachSchema = postingSchema.extend({ name: z.string().min(1).max(255) });
const clickSchema = z.object({
  from: z.string(),
  messageId: z.string(),
  label: z.string(),
  nth: z.int().min(0),
  form: z.record(z.string(), z.string()),
});

/** The chat page and what it calls. The token travels in the query: a cookie would reach every port of this host. */
export function pageRoutes(tenant: Tenant, feishu: LocalFeishu, { languageOf, rehearsal }: PageOptions): Hono {
  const { directory, timeline, uploads } = tenant;
  const routes = new Hono();

  function person(openId: string): Person {
    return directory.person(openId) ?? refuse(400, "Unknown person");
  }

  function posting(fields: z.infer<typeof postingSchema>): Posting {
    const chat = directory.chat(fields.chat) ?? refuse(400, "Unknown chat");
    if (chat.type === "p2p" && chat.ownerId !== fields.from) refuse(400, "Someone else's direct chat");
    if (fields.quote !== undefined && timeline.get(fields.quote)?.chatId !== chat.id) refuse(400, "Unknown message");
    return { from: person(fields.from), chat, quote: fields.quote };
  }

  routes.use(ownOriginOnly);

  routes.get("/assets/:name", (c) => {
    const asset = readAsset(c.req.param("name"));
    return asset ? c.body(asset.text, 200, { "Content-Type": asset.mediaType }) : c.notFound();
  });

  // A card's button cannot carry the page's token. The document's own is as hard to guess.
  routes.get("/docx/:token", (c) => {
    const document = tenant.documents.find(c.req.param("token"));
    return document?.ticket ? c.text(`${document.title}\n\n${document.markdown}`) : c.notFound();
  });

  routes.use(async (c, next) =>
    sameSecret(c.req.query("token") ?? "", tenant.pageToken)
      ? next()
      : c.text(loadTexts(languageOf(directory.group.id)).wrongToken, 403),
  );

  routes.get("/", (c) => {
    const language = languageOf(c.req.query("chat") ?? directory.group.id);
    const texts = loadTexts(language);
    directory.rename(loadTexts(languageOf(directory.group.id)).names);
    const settings = { texts: texts.page, starters: texts.starters, rehearsal, maxFileBytes: MAX_ATTACHMENT_BYTES };
    return c.html(renderShell({ ...texts.page, language, settings: JSON.stringify(settings) }));
  });

  routes.get("/page/feed", (c) => c.body(openFeed(tenant, languageOf), 200, { "Content-Type": "text/event-stream" }));

  routes.get("/page/files/:key", (c) => {
    const upload = uploads.get(c.req.param("key"));
    return upload ? c.body(new Uint8Array(uploads.bytes(upload)), 200, downloadHeaders(upload)) : c.notFound();
  });

  routes.post("/page/open", async (c) => {
    if (!directory.membership.get(feishu.group.id)) await feishu.inviteBot(feishu.group);
    return c.json({});
  });

  routes.post("/page/say", async (c) => {
    const fields = parse(saySchema, await readJson(c.req.raw));
    return c.json({ id: (await feishu.say({ ...posting(fields), text: fields.text })).id });
  });

  routes.post("/page/attach", async (c) => {
    const fields = parse(attachSchema, c.req.query());
    const bytes = await readBytes(c.req.raw, MAX_ATTACHMENT_BYTES);
    if (bytes.length === 0) refuse(400, "Empty file");
    return c.json({ id: (await feishu.attach({ ...posting(fields), name: fields.name, bytes })).id });
  });

  routes.post("/page/click", async (c) => {
    const fields = parse(clickSchema, await readJson(c.req.raw));
    try {
      return c.json(await feishu.click({ ...fields, from: person(fields.from) }));
    } catch (error) {
      if (error instanceof NoSuchButton) refuse(409, error.message);
      throw error;
    }
  });

  return routes;
}

/** A browser leaves Origin out only on a plain GET. */
const ownOriginOnly: MiddlewareHandler = async (c, next) => {
  const origin = c.req.header("origin");
  const allowed = origin === undefined ? c.req.method === "GET" : origin === `http://${c.req.header("host")}`;
  for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
  return allowed ? next() : c.text("Unknown origin", 403);
};

function refuse(status: 400 | 409 | 413, message: string): never {
  throw new HTTPException(status, { message });
}

function parse<T>(schema: z.ZodType<T>, fields: unknown): T {
  const result = schema.safeParse(fields);
  return result.success ? result.data : refuse(400, z.prettifyError(result.error));
}

async function readJson(request: Request): Promise<unknown> {
  return parseJson((await readBytes(request, MAX_JSON_BYTES)).toString());
}

async function readBytes(request: Request, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Read to the end even when it is too long, or the sender would see a broken connection instead of the refusal.
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size <= limit) chunks.push(chunk);
  }
  return size <= limit ? Buffer.concat(chunks) : refuse(413, `The limit is ${limit} bytes`);
}
