import { readDocx } from "./docx.ts";
import { OfficePackage, partKey } from "./office-package.ts";
import { readPptx } from "./pptx.ts";
import { Unreadable, unsupported } from "./problems.ts";
import { readXlsx } from "./xlsx.ts";
import { listEntries, type ZipEntry } from "./zip-entries.ts";

const ENTRIES_LISTED = 100;
const READERS: Record<string, (office: OfficePackage, main: string) => string> = {
  word: readDocx,
  xl: readXlsx,
  ppt: readPptx,
};

export function read(name: string, bytes: Buffer): string {
  const entries = listEntries(name, bytes);
  const has = (path: string): boolean => entries.some((entry) => partKey(entry.name) === path);
  if (has("ofd.xml")) throw unsupported(name, "an OFD document", "PDF");
  if (has("index/document.iwa")) throw unsupported(name, "a Pages, Numbers or Keynote file", ".docx, .xlsx or .pptx");
  if (!has("_rels/.rels")) throw plainArchive(name, entries);

  const office = new OfficePackage(name, bytes, entries);
  const main = office.links("").find(({ type }) => type === "officeDocument")?.target ?? "";
  const reader = READERS[partKey(main).split("/")[0] ?? ""];
  if (!reader) throw plainArchive(name, entries);
  return reader(office, main);
}

function plainArchive(name: string, entries: ZipEntry[]): Error {
  const files = entries.map(({ path }) => path).filter((path) => !/\/$|^__MACOSX\//.test(path));
  const lines = files.slice(0, ENTRIES_LISTED).map((path) => `- ${path}`);
  if (files.length > ENTRIES_LISTED) lines.push(`… and ${files.length - ENTRIES_LISTED} more`);
  return new Unreadable(
    { why: "archive" },
    `${name} is a zip archive. Ask the person to send the files that you need one by one. It holds:\n${lines.join("\n") || "nothing"}`,
  );
}
