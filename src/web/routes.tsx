import { existsSync, readFileSync } from "node:fs";
import { extname, join, posix } from "node:path";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { getCookie, setCookie } from "hono/cookie";
import { etag } from "hono/etag";
import { getMimeType } from "hono/utils/mime";
import { PACKAGE_ROOT } from "../base/paths.ts";
import { secretsMatch } from "../base/secrets.ts";
import { isLanguage, type Locale } from "../base/text/locale.ts";
import { findChat } from "../board/chats.ts";
import { BOARD_PATH, type Grant, readToken } from "../chat/web-links.ts";
import type { Runtime } from "../runtime.ts";
import { act, Unposted } from "./actions.tsx";
import { boardPages } from "./board/routes.tsx";
import type { Changes } from "./changes.ts";
import { accessOf, cookieFor } from "./grants.ts";
import { Notice } from "./layout.tsx";
import { changeStream } from "./stream.ts";
import { taskPages } from "./task/routes.tsx";
import { type LearnNames, NotFound, Viewer, type WebEnv } from "./viewer.ts";

const LANGUAGE_COOKIE = "larkcrew_language";
/** By extension. The logo is the playground's. */
const ASSET_FOLDERS: Record<string, string> = {
  ".css": "dist/styles",
  ".js": "src/web/assets",
  ".svg": "src/playground/page",
};
const FORM_BYTES = 2 ** 20;
const HEADERS = {
  // Inline styles place the graph's nodes and the bars. No inline script runs.
  "Content-Security-Policy":
    "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  "Cache-Control": "no-store",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

/** Everything under `/board`. A route that sets one of `HEADERS` itself keeps its own. */
export function webRoutes(
  runtime: Runtime,
  changes: Changes,
  stopping: AbortSignal,
  learnNames?: LearnNames,
): Hono<WebEnv> {
  const { board, config, locales } = runtime;
  const localeOf = (c: Context, grant?: Grant): Locale => {
    const chosen = [c.req.query("lang"), getCookie(c, LANGUAGE_COOKIE)].find(isLanguage);
    return locales.get(chosen ?? findChat(board, grant?.chatId ?? "")?.language);
  };
  const keep = (c: Context, name: string, value: string, expiresAt: number): void => {
    const maxAge = Math.min(Math.floor((expiresAt - board.now()) / 1000), 365 * 86_400);
    const isHttps =
      config.web.public_url === `https://${c.req.header("host")}` || c.req.header("x-forwarded-proto") === "https";
    setCookie(c, name, value, { path: BOARD_PATH, httpOnly: true, sameSite: "Lax", secure: isHttps, maxAge });
  };
  const notice = async (c: Context, locale: Locale, status: 401 | 403 | 404 | 413): Promise<Response> => {
    const [title, text] = [locale.text(`web.error.${status}`), locale.text(`web.advice.${status}`)];
    const back = status === 401 ? undefined : locale.text("web.board");
    const isForm = status !== 413 && c.req.method === "POST" && isFromOurPage(c);
    const form = isForm ? await c.req.parseBody().catch(() => ({})) : {};
    return c.html(
      <Notice locale={locale} title={title} text={text} back={back}>
        <Unposted locale={locale} action={posix.basename(c.req.path)} form={form} />
      </Notice>,
      status,
    );
  };

  const app = new Hono<WebEnv>().basePath(BOARD_PATH);
  app.use(async (c, next) => {
    await next();
    for (const [name, value] of Object.entries(HEADERS)) if (!c.res.headers.has(name)) c.header(name, value);
  });
  app.get("/assets/:name{[a-z-]+\\.(?:css|js|svg)}", etag(), (c) => {
    const name = c.req.param("name");
    const path = join(PACKAGE_ROOT, ASSET_FOLDERS[extname(name)] ?? "", name);
    if (!existsSync(path)) return c.notFound();
    return c.body(readFileSync(path), 200, { "Content-Type": getMimeType(name) ?? "", "Cache-Control": "no-cache" });
  });
  app.use(bodyLimit({ maxSize: FORM_BYTES, onError: (c) => notice(c, localeOf(c), 413) }));
  app.use(async (c, next) => {
    const url = new URL(c.req.url);
    const token = c.req.query("token");
    if (token !== undefined) {
      const grant = readToken(board, token);
      if (!grant) return notice(c, localeOf(c), 401);
      keep(c, cookieFor(grant), token, grant.expiresAt);
      return c.redirect(landingOf(url, grant), 303);
    }
    const access = accessOf(c, board);
    if (!access) return notice(c, localeOf(c), 401);
    const locale = localeOf(c, access.grant);
    if (c.req.query("lang") === locale.language) keep(c, LANGUAGE_COOKIE, locale.language, Number.POSITIVE_INFINITY);
    c.set("viewer", new Viewer(runtime, access, locale, url));
    return next();
  });
  app.get("/events", (c) => {
    const { token, grant } = c.var.viewer.access;
    return changeStream(c, changes, grant.chatId, () => readToken(board, token) !== undefined, stopping);
  });
  app.post("/act/:action", async (c) => {
    const { viewer } = c.var;
    const form = await c.req.parseBody();
    const isOurs = secretsMatch(String(form.key), viewer.formKey) && isFromOurPage(c);
    return viewer.isAdmin && isOurs ? act(c, form) : notice(c, viewer.locale, 403);
  });
  app.get("*", async (c, next) => {
    const { url, chatId } = c.var.viewer;
    if (url.pathname.endsWith("/")) return c.redirect(url.pathname.slice(0, -1) + url.search, 303);
    await learnNames?.(c.var.viewer.isAdmin ? null : chatId);
    return next();
  });
  app.route("/", boardPages).route("/", taskPages);
  app.all("*", (c) => notice(c, c.var.viewer.locale, 404));
  return app.onError((error, c) => {
    if (error instanceof NotFound) return notice(c, c.var.viewer.locale, 404);
    throw error;
  });
}

const isFromOurPage = (c: Context): boolean => (c.req.header("sec-fetch-site") ?? "same-origin") === "same-origin";

/** The same address with its chat in place of its token, or the task or plan that it asks to `open`. */
function landingOf(url: URL, { chatId }: Grant): string {
  const ref = url.searchParams.get("open") ?? "";
  if (/^[TP]\d+$/.test(ref)) return `${BOARD_PATH}/${ref.startsWith("T") ? "task" : "plan"}/${ref}`;
  url.searchParams.delete("token");
  if (chatId !== null) url.searchParams.set("chat", chatId);
  return url.pathname + url.search;
}
