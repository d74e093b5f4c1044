import { extname } from "node:path";
import { tryDecodeText } from "../../base/text/decode.ts";
import { errorText } from "../../base/text/shorten.ts";
import { defineJob, type JobContext } from "../../pool/job.ts";
import { checkCharacters } from "./bounds.ts";
import { damaged, TooLarge, tooLarge, Unreadable, unknownBinary } from "./problems.ts";

type Reader = { read: (name: string, bytes: Buffer) => string | Promise<string> };

const LIGHT_BYTES = 64 * 1024;
const NEVER_TEXT = /^\.(pdf|docx|xlsx|pptx|zip)$/;

export const readJob = defineJob(import.meta.url, {
  name: "read",
  isLight: ({ bytes }) =>
    bytes.length <= LIGHT_BYTES && !/^(PK|\xd0\xcf|\{\\rtf)|%PDF-/.test(bytes.toString("latin1", 0, 1024)),
  run: ({ name, bytes }: { name: string; bytes: Buffer }, { folder }: JobContext) => read(name, bytes, folder),
});

/** Picks the reader by content, since people rename files and systems export HTML as `.xls`. */
export async function read(name: string, given: Buffer, folder: string): Promise<string> {
  const bytes = await (await import("./old-formats.ts")).toCurrentFormat(name, given, folder);
  const extension = extname(name).toLowerCase();
  const head = bytes.toString("latin1", 0, 1024);
  if (head.startsWith("%PDF-")) return parse(await import("./pdf.ts"), name, bytes);
  if (["PK\x03\x04", "PK\x05\x06"].includes(head.slice(0, 4))) return parse(await import("./zip.ts"), name, bytes);
  if (bytes.length === 0 && NEVER_TEXT.test(extension)) throw damaged(name, "it is empty");

  const text = tryDecodeText(bytes);
  // Download scripts leave bytes before the header, and viewers put up with it.
  if (head.includes("%PDF-") && (text === undefined || extension === ".pdf"))
    return parse(await import("./pdf.ts"), name, bytes);
  if (text === undefined) throw unknownBinary(name, head);
  return text;
}

async function parse(reader: Reader, name: string, bytes: Buffer): Promise<string> {
  try {
    const text = await reader.read(name, bytes);
    checkCharacters([text]);
    return text;
  } catch (error) {
    if (error instanceof TooLarge) throw tooLarge(name, error.message);
    throw error instanceof Unreadable ? error : damaged(name, errorText(error));
  }
}
