import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import Papa from "papaparse";
import { fileSize, shorten } from "../../base/text/shorten.ts";
import type { StoredFile } from "../../store/files.ts";
import { filePath, textIn } from "./contents.ts";
import { kindOf, pictureMeant } from "./file-kinds.ts";
import { Markdown } from "./markdown.tsx";
import { canShowPages, PageList, pagesIfDrawn } from "./pages.tsx";
import type { Scene } from "./parts.tsx";

const PREVIEWS = 12;
const PREVIEW_CHARS = 30_000;
const LISTED = 300;
const TABLE_ROWS = 200;
/** All that a previewed page may do: follow a link that is tapped. */
export const FRAME_MAY = "allow-top-navigation-by-user-activation allow-downloads";

interface FilesProps extends Scene {
  files: StoredFile[];
  /** The version, or the attachments, in which their pictures are looked for. */
  among: { id?: number; files: StoredFile[] };
  /** How many start unfolded. */
  unfolded: number;
}

export async function Files({ files, among, unfolded, ...scene }: FilesProps): Promise<Awaited<JSX.Element>> {
  const { viewer, task } = scene;
  const rank = (file: StoredFile): number =>
    ["markdown", "picture", "page", "table", "other", "document"].indexOf(kindOf(file));
  const listed = files.toSorted((a, b) => rank(a) - rank(b)).slice(0, LISTED);
  const previews = await Promise.all(listed.slice(0, PREVIEWS).map((file) => previewOf(scene, file, among)));
  return (
    <ul class="files">
      {listed.map((file, at) => {
        const preview = previews[at];
        const kind = kindOf(file);
        const readAs = canShowPages(scene, file) ? "pages" : kind === "document" && "text";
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
              {readAs && <a href={filePath(task.id, file, readAs)}>{viewer.text("task_page.read")}</a>}
              {(kind === "page" || kind === "picture") && (
                <a href={filePath(task.id, file, "preview", among.id)}>{viewer.text("task_page.open")}</a>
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

async function previewOf(scene: Scene, file: StoredFile, among: FilesProps["among"]): Promise<Child> {
  const { viewer, task } = scene;
  const kind = kindOf(file);
  const source = filePath(task.id, file, "preview", among.id);
  if (kind === "picture") return <img src={source} alt={file.name} loading="lazy" />;
  if (kind === "page") return <iframe src={source} title={file.name} sandbox={FRAME_MAY} loading="lazy" />;
  const pages = pagesIfDrawn(scene, file);
  if (pages) return <PageList {...scene} file={file} pages={pages} />;
  const whole = kind === "document" ? undefined : await textIn(scene, file);
  if (!whole) return undefined;
  const text = shorten(whole, PREVIEW_CHARS);
  const isCut = text !== whole;
  const rows = kind === "table" ? rowsIn(text, isCut) : undefined;
  const picture = (href: string): string | undefined => {
    const meant = pictureMeant(among.files, file, href);
    return meant && filePath(task.id, meant, "preview");
  };
  return (
    <>
      {rows ? (
        <Table rows={rows.slice(0, TABLE_ROWS)} />
      ) : kind === "markdown" ? (
        <Markdown text={text} picture={picture} />
      ) : (
        <pre>{text}</pre>
      )}
      {(isCut || (rows?.length ?? 0) > TABLE_ROWS) && <p class="muted">{viewer.text("task_page.cut")}</p>}
    </>
  );
}

/** `undefined` if its quotes are broken, since a table would then put words in the wrong cells. */
function rowsIn(text: string, isCut: boolean): string[][] | undefined {
  const { data, errors } = Papa.parse<string[]>(text, { skipEmptyLines: true });
  // A cut leaves half a row, and perhaps half a quotation.
  const rows = isCut ? data.slice(0, -1) : data;
  const isBroken = errors.some(({ type, code }) => type === "Quotes" && !(isCut && code === "MissingQuotes"));
  return isBroken || rows.length === 0 ? undefined : rows;
}

function Table({ rows }: { rows: string[][] }): JSX.Element {
  return (
    <div class="prose">
      <div class="wide">
        <table class="cells">
          {rows.map((row, at) => (
            <tr>{row.map((cell) => (at === 0 ? <th>{cell}</th> : <td>{cell}</td>))}</tr>
          ))}
        </table>
      </div>
    </div>
  );
}
