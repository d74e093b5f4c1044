import { extname } from "node:path";
import { convertOffice, missingOfficeParts } from "../programs/libreoffice.ts";
import { needsLibreOffice, passwordProtected, unopened, unsupported } from "./problems.ts";
import { checkUnpackedSize, listEntries } from "./zip-entries.ts";

const FAMILIES = [
  { part: "writer", to: "docx", stream: "WordDocument", old: "doc", wps: "wps", open: "odt", type: "text" },
  {
    part: "impress",
    to: "pptx",
    stream: "PowerPoint Document",
    old: "ppt",
    wps: "dps",
    open: "odp",
    type: "presentation",
  },
  { part: "calc", to: "xlsx", stream: "Workbook", old: "xls", wps: "et", open: "ods", type: "spreadsheet" },
] as const;
const [WORD, , EXCEL] = FAMILIES;
/** The container of Office 97-2003 and WPS files, and of newer Office files once they have a password. */
const COMPOUND_FILE = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const DIRECTORY_ENTRY_BYTES = 128;

type OldFormat = { from: string; family: (typeof FAMILIES)[number] };

/**
 * A .doc, .xls, .ppt, .xlsb, WPS, RTF or OpenDocument file as .docx, .xlsx or .pptx, going by its content.
 * Any other file comes back as it is. Call inside a job, with that job's folder.
 */
export async function toCurrentFormat(name: string, bytes: Buffer, folder: string): Promise<Buffer> {
  const format = oldFormatOf(name, bytes);
  if (!format) return bytes;
  const { from, family } = format;
  const { part, to } = family;
  if (missingOfficeParts().includes(part)) throw needsLibreOffice(name, from, `.${to}`, part);
  const converted = await convertOffice(bytes, { from, to }, folder);
  if (!converted) throw unopened(name, `.${to}`);
  return converted;
}

export function oldFormatOf(name: string, bytes: Buffer): OldFormat | undefined {
  const head = bytes.toString("latin1", 0, 8);
  if (head === COMPOUND_FILE) return compoundFormat(name, bytes);
  if (head.startsWith("{\\rtf")) return { from: "rtf", family: WORD };
  if (!head.startsWith("PK\x03\x04")) return undefined;
  const entries = listEntries(name, bytes);
  const entry = (path: string): (typeof entries)[number] | undefined => entries.find((each) => each.path === path);
  const type = entry("content.xml") && entry("mimetype")?.read().toString();
  const family = FAMILIES.find((each) => type?.includes(`opendocument.${each.type}`));
  if (!family && !entry("xl/workbook.bin")) return undefined;
  checkUnpackedSize(name, entries);
  return family ? { from: family.open, family } : { from: "xlsb", family: EXCEL };
}

function compoundFormat(name: string, bytes: Buffer): OldFormat {
  if (hasStream(bytes, "EncryptedPackage")) throw passwordProtected(name);
  const found = FAMILIES.filter(({ stream }) => hasStream(bytes, stream));
  const extension = extname(name).slice(1).toLowerCase();
  // One may be embedded in another, and then the name says which is outermost. Excel 95 calls its stream Book.
  const family =
    found.find(({ old, wps }) => extension === old || extension === wps) ??
    found[0] ??
    (hasStream(bytes, "Book") ? EXCEL : undefined);
  if (!family) throw unsupported(name, "in an old binary Office format", "PDF");
  return { from: family.old, family };
}

/** A stream's name opens a directory entry; the same word anywhere else is the document's text. */
function hasStream(bytes: Buffer, stream: string): boolean {
  const needle = Buffer.from(`${stream}\0`, "utf16le");
  for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, at + 1))
    if (at % DIRECTORY_ENTRY_BYTES === 0) return true;
  return false;
}
