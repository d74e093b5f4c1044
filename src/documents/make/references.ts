import type { LoadFile } from "./made.ts";

/** The bytes behind a picture's address: a `data:` URL or a file of the task's folder, and nothing else. */
export function readReference(reference: string, load: LoadFile): Buffer {
  const address = reference.trim();
  const data = /^data:([^,]*),(.*)$/is.exec(address);
  if (data) {
    const [, type = "", body = ""] = data;
    return /;base64$/i.test(type) ? Buffer.from(body, "base64") : Buffer.from(percentDecoded(body));
  }
  if (/^(?:[a-z][a-z\d+.-]+:|\/\/)/i.test(address)) {
    throw new Error("URLs are not fetched; name a file of the task's folder");
  }
  try {
    return load(address);
  } catch (error) {
    if (percentDecoded(address) === address) throw error;
    return load(percentDecoded(address));
  }
}

export function isSvg(bytes: Buffer): boolean {
  const start = bytes.toString("utf8", 0, 4096);
  return /^\s*[<`]/.test(start) && /<svg[\s>]/.test(start);
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a literal %, as in "增长50%.png"
  }
}
