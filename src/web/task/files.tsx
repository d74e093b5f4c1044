import type { JSX } from "hono/jsx/jsx-runtime";
import { fileSize, shorten } from "../../base/text/shorten.ts";
import type { StoredFile } from "../../store/files.ts";
import { filePath, kindOf, pictureMeant, textIn } from "./contents.ts";
import { Markdown } from "./markdown.tsx";
import type { Scene } from "./parts.tsx";

const PREVIEWS = 12;
const PREVIEW_CHARS = 30_000;
const LISTED = 300;

interface FilesProps extends Scene {
  files: StoredFile[];
  /** Where their pictures are looked for. */
  among: StoredFile[];
  /** How many start unfolded. */
  unfolded: number;
}

export function Files({ files, among, unfolded, ...scene }: FilesProps): JSX.Element {
  const { viewer, task } = scene;
  const rank = (file: StoredFile): number => ["markdown", "picture", "page", "other", "document"].indexOf(kindOf(file));
  const listed = files.toSorted((a, b) => rank(a) - rank(b)).slice(0, LISTED);
  return (
    <ul class="files">
      {listed.map((file, at) => {
        const preview = at < PREVIEWS ? previewOf(scene, file, among) : undefined;
        const kind = kindOf(file);
        const label = [<b>{file.name}</b>, <small>{fileSize(file.size)}</small>];
        return (
          <li>
            {preview ? (
              <details open={at < unfolded}>
                <summary class="file">{label}</summary>
                <div class="preview">{preview}</div>
              </details>
            ) : (
              <div class="file">{label}</div>
            )}
            <span class="links">
              {kind === "document" && <a href={filePath(task.id, file, "text")}>{viewer.text("task_page.read")}</a>}
              {(kind === "page" || kind === "picture") && (
                <a href={filePath(task.id, file, "preview")}>{viewer.text("task_page.open")}</a>
              )}
              <a href={filePath(task.id, file)} aria-label={`${viewer.text("task_page.download")} ${file.name}`}>
                {viewer.text("task_page.download")}
              </a>
            </span>
          </li>
        );
      })}
      {files.length > LISTED && <li class="file">{viewer.text("task_page.more", { count: files.length - LISTED })}</li>}
    </ul>
  );
}

function previewOf({ viewer, task, hide }: Scene, file: StoredFile, among: StoredFile[]): JSX.Element | undefined {
  const kind = kindOf(file);
  const source = filePath(task.id, file, "preview");
  if (kind === "picture") return <img src={source} alt={file.name} loading="lazy" />;
  if (kind === "page") return <iframe src={source} title={file.name} sandbox="" loading="lazy" />;
  const whole = textIn(viewer, file);
  if (!whole) return undefined;
  const text = shorten(hide.prose(whole), PREVIEW_CHARS);
  const picture = (href: string): string | undefined => {
    const meant = pictureMeant(among, file, href);
    return meant && filePath(task.id, meant, "preview");
  };
  return (
    <>
      {kind === "markdown" ? <Markdown text={text} picture={picture} /> : <pre>{text}</pre>}
      {whole.length > PREVIEW_CHARS && <p class="muted">{viewer.text("task_page.cut")}</p>}
    </>
  );
}
