import { posix } from "node:path";
import type { StoredFile } from "../../store/files.ts";

export type FileKind = "markdown" | "picture" | "page" | "table" | "document" | "other";

const KINDS: [RegExp, FileKind][] = [
  [/\.(md|markdown)$/i, "markdown"],
  [/\.(png|jpe?g|gif|webp|svg)$/i, "picture"],
  [/\.html?$/i, "page"],
  [/\.[ct]sv$/i, "table"],
  [/\.(pdf|docx|xlsx|pptx)$/i, "document"],
];

export function kindOf({ name }: StoredFile): FileKind {
  return KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? "other";
}

/** The one among `files` that `from` means by this address. */
export function fileMeant<File extends StoredFile>(files: File[], from: StoredFile, href: string): File | undefined {
  const folder = href.startsWith("/") ? "." : posix.dirname(from.name);
  const bare = href.replace(/[?#].*/s, "");
  const paths = [href, bare, ...(bare ? [`${bare}/index.html`] : [])].map((one) => posix.join(folder, one));
  return files.find(({ name }) => paths.includes(name) || paths.includes(encodeURI(Buffer.from(name).toString())));
}

export function pictureMeant(files: StoredFile[], from: StoredFile, href: string): StoredFile | undefined {
  const file = fileMeant(files, from, href);
  return file && kindOf(file) === "picture" ? file : undefined;
}
