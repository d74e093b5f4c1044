import { extname } from "node:path";
import { tryDecodeText } from "../../base/text/decode.ts";
import { compoundFileProblem, isCompoundFile } from "./compound-file.ts";
import { readIsolated } from "./isolate.ts";
import { damaged, unknownBinary } from "./problems.ts";

const NEVER_TEXT = /^\.(pdf|docx|xlsx|pptx|zip)$/;

/**
 * A file as text for a model. The content decides the format, since people rename files and systems export
 * HTML as `.xls`. An error's message gives the cause and what to ask the person for.
 */
export async function readDocument(name: string, bytes: Buffer): Promise<string> {
  const extension = extname(name).toLowerCase();
  const head = bytes.toString("latin1", 0, 1024);
  if (head.startsWith("%PDF-")) return readIsolated({ container: "pdf", name, bytes });
  if (["PK\x03\x04", "PK\x05\x06"].includes(head.slice(0, 4))) return readIsolated({ container: "zip", name, bytes });
  if (isCompoundFile(bytes)) throw compoundFileProblem(name, bytes);
  if (bytes.length === 0 && NEVER_TEXT.test(extension)) throw damaged(name, "it is empty");
  // RTF spells Chinese as escaped bytes, which a model would only guess at.
  if (head.startsWith("{\\rtf"))
    throw new Error(`${name} is in RTF format. Ask the person to save it as .docx or PDF.`);

  const text = tryDecodeText(bytes);
  // Download scripts leave bytes before the header, and viewers put up with it.
  if (head.includes("%PDF-") && (text === undefined || extension === ".pdf"))
    return readIsolated({ container: "pdf", name, bytes });
  if (text === undefined) throw unknownBinary(name, head);
  return text;
}
