import { fileSize } from "../../base/text/shorten.ts";
import { partKey } from "../office/parts.ts";
import { OfficePackage, xmlParts } from "./office-package.ts";
import { readPptx } from "./pptx.ts";
import { passwordProtected, unsupported } from "./problems.ts";
import { readDocx } from "./word/docx.ts";
import { readXlsx } from "./xlsx/xlsx.ts";
import { checkUnpackedSize, hasPassword, listEntries, type ZipEntry } from "./zip-entries.ts";

/** Folders, and what macOS and Windows add to them. */
const CLUTTER = /\/$|^__MACOSX\/|(^|\/)(\.DS_Store|Thumbs\.db)$/;
const READERS: Record<string, (office: OfficePackage, main: string) => string> = {
  word: readDocx,
  xl: readXlsx,
  ppt: readPptx,
};

/** Throws for whatever the zip's directory shows to be unreadable, which costs little. The result reads it. */
export function open(name: string, bytes: Buffer): () => string {
  const entries = listEntries(name, bytes);
  const has = (path: string): boolean => entries.some((entry) => partKey(entry.name) === path);
  if (has("ofd.xml")) throw unsupported(name, "an OFD document", "PDF");
  if (has("index/document.iwa")) throw unsupported(name, "a Pages, Numbers or Keynote file", ".docx / .xlsx / .pptx");
  if (hasPassword(bytes, entries)) throw passwordProtected(name);
  if (!has("_rels/.rels")) return () => listing(name, entries);
  checkUnpackedSize(name, xmlParts(entries));
  return () => {
    const office = new OfficePackage(name, bytes, entries);
    const main = office.links("").find(({ type }) => type === "officeDocument")?.target ?? "";
    return READERS[partKey(main).split("/")[0] ?? ""]?.(office, main) ?? listing(name, entries);
  };
}

function listing(name: string, entries: ZipEntry[]): string {
  const files = entries.filter(({ path }) => !CLUTTER.test(path));
  const lines = files.map(({ path, originalSize }) => `- ${name}/${path} (${fileSize(originalSize)})`);
  return `[A zip archive. Each of its files can be read by its path here.]\n${lines.join("\n") || "(no files)"}`;
}
