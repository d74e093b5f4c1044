import { posix } from "node:path";
import type { Context } from "hono";
import type { JSX } from "hono/jsx/jsx-runtime";
import { Refusal } from "../../base/refusal.ts";
import { shorten } from "../../base/text/shorten.ts";
import { taskRef } from "../../board/ids.ts";
import { filesHandedIn } from "../../board/reports/version-history.ts";
import { attachmentsOf } from "../../board/tasks/attachments.ts";
import type { StoredFile } from "../../store/files.ts";
import { Layout, Notice } from "../layout.tsx";
import { NotFound, taskPath, type WebEnv } from "../viewer.ts";
import { memo } from "./bounds.ts";
import { filePath, kindOf } from "./contents.ts";
import { Markdown } from "./markdown.tsx";
import type { Scene } from "./parts.tsx";
import { redactionFor } from "./redaction.ts";
import { selfContained, typeOf } from "./self-contained.ts";

/** An origin of its own, no script and no network, whether it is framed or opened directly. */
const SANDBOX =
  "sandbox; default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";
const DOCUMENT_CHARS = 100_000;
const documents = memo<Promise<string | undefined>>(20);

export async function serveFile(c: Context<WebEnv>): Promise<Response> {
  const { viewer } = c.var;
  const { board } = viewer.runtime;
  const { ref = "", hash, name } = c.req.param() as Record<string, string>;
  const task = viewer.task(ref);
  const isWanted = (file: StoredFile): boolean => file.hash === hash && posix.basename(file.name) === name;
  const files = [...filesHandedIn(board, task.id), attachmentsOf(board, task)].find((set) => set.some(isWanted));
  const file = files?.find(isWanted);
  if (!files || !file) throw new NotFound();
  const scene = { viewer, task, hide: redactionFor(viewer, [task]) };
  const [as, kind] = [c.req.query("as"), kindOf(file)];
  try {
    const bytes = board.files.read(file);
    if (as === "text" && kind === "document") return c.html(await documentPage(scene, file, bytes));
    const isShown = as === "preview" && (kind === "page" || kind === "picture");
    const body = isShown && kind === "page" ? selfContained(scene, files, file, bytes) : new Uint8Array(bytes);
    return c.body(body, 200, {
      "Content-Type": isShown ? typeOf(file) : "application/octet-stream",
      "Content-Disposition": disposition(isShown ? "inline" : "attachment", posix.basename(file.name)),
      "Content-Security-Policy": SANDBOX,
      "X-DNS-Prefetch-Control": "off",
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const text = viewer.text("refusal.stored_file_damaged", { name: file.name });
    return c.html(<Notice locale={viewer.locale} title={viewer.text("task_page.damaged")} text={text} />, 410);
  }
}

function disposition(how: string, name: string): string {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `${how}; filename="${name.replace(/[^\w. -]/g, "_")}"; filename*=UTF-8''${encoded}`;
}

async function documentPage({ viewer, task, hide }: Scene, file: StoredFile, bytes: Buffer): Promise<JSX.Element> {
  const { readDocument } = await import("../../documents/read/index.ts");
  const text = await documents(file.hash, 1, () =>
    readDocument(file.name, bytes, { chat: task.chatId }).then(
      (whole) => shorten(whole, DOCUMENT_CHARS),
      () => undefined,
    ),
  );
  return (
    <Layout viewer={viewer} title={file.name} styles={["task", "work"]} isStill>
      <div class="sheet narrow">
        <header class="heading">
          <p class="crumbs">
            <a href={taskPath(task.id)}>{`${taskRef(task.id)} ${hide.prose(task.title)}`}</a>
          </p>
          <h1>{file.name}</h1>
          <p class="muted">
            {viewer.text(text === undefined ? "task_page.unreadable" : "task_page.text_only")}{" "}
            <a href={filePath(task.id, file)}>{viewer.text("task_page.download")}</a>
          </p>
        </header>
        {text && (
          <article class="panel">
            <Markdown text={hide.prose(text)} />
          </article>
        )}
      </div>
    </Layout>
  );
}
