import { createReadStream } from "node:fs";
import { posix } from "node:path";
import { Readable } from "node:stream";
import type { Context } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import { Refusal } from "../../base/refusal.ts";
import { phraseOf } from "../../base/text/locale.ts";
import { shorten } from "../../base/text/shorten.ts";
import { taskRef } from "../../board/ids.ts";
import { versionsOf } from "../../board/review/versions.ts";
import { attachmentsOf } from "../../board/tasks/attachments.ts";
import type { Pages } from "../../documents/pages/cache.ts";
import { checkStoredJob } from "../../documents/read/stored.job.ts";
import type { StoredFile } from "../../store/files.ts";
import { Layout, Notice } from "../layout.tsx";
import { NotFound, taskPath, type WebEnv } from "../viewer.ts";
import { filePath, textIn } from "./contents.ts";
import { kindOf } from "./file-kinds.ts";
import { FRAME_MAY } from "./files.tsx";
import { Markdown } from "./markdown.tsx";
import { canShowPages, PageList, pagePicture, pagesOf } from "./pages.tsx";
import type { Scene } from "./parts.tsx";
import { redactionFor } from "./redaction.ts";
import { selfContainedJob, typeOf } from "./self-contained.job.ts";

/** An origin of its own, no script and no network, whether it is framed or opened directly. */
const SANDBOX = `sandbox ${FRAME_MAY}; default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'`;
const DOCUMENT_CHARS = 100_000;

export async function serveFile(c: Context<WebEnv>): Promise<Response> {
  const { viewer } = c.var;
  const { board } = viewer.runtime;
  const { ref = "", hash, name } = c.req.param() as Record<string, string>;
  const task = viewer.task(ref);
  const isWanted = (file: StoredFile): boolean => file.hash === hash && posix.basename(file.name) === name;
  const sets: { id?: number; files: StoredFile[] }[] = [
    ...versionsOf(board, task.id).reverse(),
    { files: attachmentsOf(board, task) },
  ].filter(({ files }) => files.some(isWanted));
  const set = sets.find(({ id }) => String(id) === c.req.query("in")) ?? sets[0];
  const file = set?.files.find(isWanted);
  if (!set || !file) throw new NotFound();
  const scene = { viewer, task, hide: redactionFor(viewer, [task]) };
  const [as, kind] = [c.req.query("as"), kindOf(file)];
  const [root, caller] = [viewer.runtime.home.objects, { chat: task.chatId }];
  const located = (one: StoredFile): StoredFile & { address: string } => ({
    ...one,
    address: filePath(task.id, one, kindOf(one) === "document" ? "text" : "preview", set.id),
  });
  const isPaged = as === "pages" && canShowPages(scene, file);
  if (c.req.query("page") !== undefined) {
    const picture = isPaged && (await pagePicture(scene, file, Number(c.req.query("page"))));
    if (!picture) throw new NotFound();
    // The task's page is drawn again at each change, and would fetch every picture again.
    return c.body(new Uint8Array(picture), 200, {
      "Content-Type": "image/jpeg",
      "Cache-Control": "private, max-age=600",
    });
  }
  try {
    await checkStoredJob({ root, file }, caller);
    if (as === "pages" || (as === "text" && kind === "document"))
      return c.html(await documentPage(scene, file, isPaged ? await pagesOf(scene, file) : undefined));
    const isShown = as === "preview" && (kind === "page" || kind === "picture");
    const isPage = isShown && kind === "page";
    const body = isPage
      ? await selfContainedJob({ root, page: file, files: set.files.map(located), masks: scene.hide.masks }, caller)
      : (Readable.toWeb(createReadStream(board.files.pathOf(file.hash))) as ReadableStream);
    return c.body(body, 200, {
      ...(!isPage && { "Content-Length": String(file.size) }),
      "Content-Type": isShown ? typeOf(file) : "application/octet-stream",
      "Content-Disposition": disposition(isShown ? "inline" : "attachment", posix.basename(file.name)),
      "Content-Security-Policy": SANDBOX,
      "X-DNS-Prefetch-Control": "off",
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { key, params } = phraseOf(error);
    const [title, status] =
      error.code === "stored_file_damaged"
        ? (["task_page.damaged", 410] as const)
        : (["task_page.unshown", 503] as const);
    return c.html(<Notice locale={viewer.locale} title={viewer.text(title)} text={viewer.text(key, params)} />, status);
  }
}

function disposition(how: string, name: string): string {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `${how}; filename="${name.replace(/[^\w. -]/g, "_")}"; filename*=UTF-8''${encoded}`;
}

/** Its pages if they could be drawn, else its text. */
async function documentPage(scene: Scene, file: StoredFile, pages?: Pages): Promise<JSX.Element> {
  const { viewer, task, hide } = scene;
  const text = pages ? undefined : await textIn(scene, file);
  const note = pages ? "drawn" : text === undefined ? "unreadable" : "text_only";
  return (
    <Layout viewer={viewer} title={file.name} styles={["task", "work"]} isStill>
      <div class="sheet narrow">
        <header class="heading">
          <p class="crumbs">
            <a href={taskPath(task.id)}>{`${taskRef(task.id)} ${hide.prose(task.title)}`}</a>
          </p>
          <h1>{file.name}</h1>
          <p class="muted">
            {viewer.text(`task_page.${note}`)}{" "}
            {pages && kindOf(file) === "document" && (
              <>
                <a href={filePath(task.id, file, "text")}>{viewer.text("task_page.as_text")}</a>{" "}
              </>
            )}
            <a href={filePath(task.id, file)}>{viewer.text("task_page.download")}</a>
          </p>
        </header>
        {pages && <PageList {...scene} file={file} pages={pages} />}
        {text && (
          <article class="panel">
            <Markdown text={shorten(text, DOCUMENT_CHARS)} />
            {text.length > DOCUMENT_CHARS && <p class="muted">{viewer.text("task_page.cut")}</p>}
          </article>
        )}
      </div>
    </Layout>
  );
}
