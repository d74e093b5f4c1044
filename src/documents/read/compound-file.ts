import { passwordProtected, unsupported } from "./problems.ts";

const SIGNATURE = Buffer.from("d0cf11e0a1b11ae1", "hex");
const DIRECTORY_ENTRY_BYTES = 128;
const OLD_FORMATS = [
  { stream: "WordDocument", extension: ".doc" },
  { stream: "PowerPoint Document", extension: ".ppt" },
  { stream: "Workbook", extension: ".xls" },
];

/** The container of Office 97-2003 and WPS files, and of newer Office files once they have a password. */
export function isCompoundFile(bytes: Buffer): boolean {
  return bytes.subarray(0, SIGNATURE.length).equals(SIGNATURE);
}

export function compoundFileProblem(name: string, bytes: Buffer): Error {
  if (hasStream(bytes, "EncryptedPackage")) return passwordProtected(name);
  const found = OLD_FORMATS.filter(({ stream }) => hasStream(bytes, stream));
  // One may be embedded in another, and then the name says which is outermost.
  const format = found.find(({ extension }) => name.toLowerCase().endsWith(extension)) ?? found[0];
  if (!format) return unsupported(name, "in an old binary Office format", ".docx, .xlsx, .pptx or PDF");
  return unsupported(name, `in the old binary ${format.extension} format`, `${format.extension}x or PDF`);
}

/** A stream's name opens a directory entry; the same word anywhere else is the document's text. */
function hasStream(bytes: Buffer, stream: string): boolean {
  const needle = Buffer.from(`${stream}\0`, "utf16le");
  for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, at + 1))
    if (at % DIRECTORY_ENTRY_BYTES === 0) return true;
  return false;
}
