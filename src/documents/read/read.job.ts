import { extname } from "node:path";
import { Refusal } from "../../base/refusal.ts";
import { tryDecodeText } from "../../base/text/decode.ts";
import { errorText } from "../../base/text/shorten.ts";
import { defineJob, type JobContext } from "../../pool/job.ts";
import { checkCharacters } from "./bounds.ts";
import { damaged, type Problem, TooLarge, tooLarge, Unreadable, unknownBinary } from "./problems.ts";

type File = { name: string; bytes: Buffer };
type Opened = () => string | Promise<string>;

const LIGHT_BYTES = 64 * 1024;
const NEVER_TEXT = /^\.(pdf|docx|xlsx|pptx|zip)$/;

function isSmallText({ bytes }: File): boolean {
  return bytes.length <= LIGHT_BYTES && !/^(PK|\xd0\xcf|\{\\rtf)|%PDF-/.test(bytes.toString("latin1", 0, 1024));
}

export const readJob = defineJob(import.meta.url, {
  name: "read",
  isLight: isSmallText,
  run: ({ name, bytes }: File, { folder }: JobContext) => read(name, bytes, folder),
});

export const unpackJob = defineJob(import.meta.url, {
  name: "unpack",
  run: async ({ name, bytes, path }: File & { path: string }) =>
    (await import("./zip-entries.ts")).unpack(name, bytes, path),
});

export function read(name: string, bytes: Buffer, folder: string): Promise<string> {
  return worded(name, async () => {
    const text = await (await open(name, bytes, folder))();
    checkCharacters([text]);
    return text;
  });
}

/** Why the file cannot be read, as far as opening it shows. */
export async function problemOf(name: string, bytes: Buffer, folder: string): Promise<Problem | undefined> {
  try {
    await worded(name, () => open(name, bytes, folder));
    return undefined;
  } catch (error) {
    if (error instanceof Unreadable) return error.problem;
    throw error;
  }
}

/** Picks the reader by content, since people rename files and systems export HTML as `.xls`. */
async function open(name: string, given: Buffer, folder: string): Promise<Opened> {
  const bytes = await (await import("./old-formats.ts")).toCurrentFormat(name, given, folder);
  const extension = extname(name).toLowerCase();
  const head = bytes.toString("latin1", 0, 1024);
  if (head.startsWith("%PDF-")) return (await import("./pdf/pdf.ts")).open(name, bytes);
  if (["PK\x03\x04", "PK\x05\x06"].includes(head.slice(0, 4))) return (await import("./zip.ts")).open(name, bytes);
  if (bytes.length === 0 && NEVER_TEXT.test(extension)) throw damaged(name, "it is empty");

  const text = tryDecodeText(bytes);
  // Download scripts leave bytes before the header, and viewers put up with it.
  if (head.includes("%PDF-") && (text === undefined || extension === ".pdf"))
    return (await import("./pdf/pdf.ts")).open(name, bytes);
  if (text === undefined) throw unknownBinary(name, head);
  return () => text;
}

/** Whatever a parser throws means that the file is damaged. A `Refusal` is about the machine, not the file. */
async function worded<Value>(name: string, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof TooLarge) throw tooLarge(name, error.message);
    throw error instanceof Unreadable || error instanceof Refusal ? error : damaged(name, errorText(error));
  }
}
