import { posix } from "node:path";
import { Refusal } from "../../base/refusal.ts";
import { tryDecodeText } from "../../base/text/decode.ts";
import type { StoredFile } from "../../store/files.ts";
import { taskPath, type Viewer } from "../viewer.ts";
import { memo } from "./bounds.ts";

export type FileKind = "markdown" | "picture" | "page" | "document" | "other";

const KINDS: [RegExp, FileKind][] = [
  [/\.(md|markdown)$/i, "markdown"],
  [/\.(png|jpe?g|gif|webp|svg)$/i, "picture"],
  [/\.html?$/i, "page"],
  [/\.(pdf|docx|xlsx|pptx)$/i, "document"],
];
const LARGEST_READ = 2 ** 20;
const texts = memo<string | undefined>(8 * LARGEST_READ);

export function kindOf({ name }: StoredFile): FileKind {
  return KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? "other";
}

export function filePath(taskId: number, { hash, name }: StoredFile, as?: "preview" | "text"): string {
  const encoded = encodeURIComponent(Buffer.from(posix.basename(name)).toString());
  return `${taskPath(taskId)}/file/${hash}/${encoded}${as ? `?as=${as}` : ""}`;
}

/** `undefined` for a file that is not text, is too large, or is damaged. */
export function textIn({ runtime }: Viewer, file: StoredFile): string | undefined {
  if (file.size > LARGEST_READ || kindOf(file) === "document") return undefined;
  try {
    return texts(file.hash, file.size + 200, () => tryDecodeText(runtime.board.files.read(file)));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The one among `files` that `from` means by this address. */
export function fileMeant(files: StoredFile[], from: StoredFile, href: string): StoredFile | undefined {
  const paths = [href, href.replace(/[?#].*/s, "")].map((one) => posix.join(posix.dirname(from.name), one));
  return files.find(({ name }) => paths.includes(name) || paths.includes(encodeURI(Buffer.from(name).toString())));
}

export function pictureMeant(files: StoredFile[], from: StoredFile, href: string): StoredFile | undefined {
  const file = fileMeant(files, from, href);
  return file && kindOf(file) === "picture" ? file : undefined;
}
