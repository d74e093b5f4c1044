import { createInflate } from "node:zlib";
import { MAX_UNPACKED_MB } from "../bounds.ts";
import { TooLarge } from "../problems.ts";

const NEVER_UNPACKED = /\/(Subtype\s*\/Image|Type\s*\/EmbeddedFile)\b/;
const DICTIONARY_BYTES = 2000;

/**
 * pdf.js unpacks a stream whole and has no cap, so the deflated ones are first measured without being kept.
 * What this misses, such as an encrypted stream, is left to the caps on time and memory.
 */
export async function checkStreams(bytes: Uint8Array): Promise<void> {
  const source = Buffer.from(bytes).toString("latin1");
  let room = MAX_UNPACKED_MB * 2 ** 20;
  for (const match of source.matchAll(/\bstream\r?\n/g)) {
    const before = source.slice(Math.max(0, match.index - DICTIONARY_BYTES), match.index);
    const dictionary = before.split(/\bobj\b/).at(-1) ?? "";
    if (!dictionary.includes("/FlateDecode") || NEVER_UNPACKED.test(dictionary)) continue;
    room -= await unpackedSize(bytes.subarray(match.index + match[0].length), room);
    if (room < 0) throw new TooLarge(`it unpacks to more than the limit of ${MAX_UNPACKED_MB} MB`);
  }
}

async function unpackedSize(packed: Uint8Array, enough: number): Promise<number> {
  let size = 0;
  try {
    for await (const chunk of createInflate({ chunkSize: 2 ** 16 }).end(packed)) {
      size += chunk.length;
      if (size > enough) break;
    }
  } catch {
    // Damage is for pdf.js to judge: it reads many streams that zlib refuses.
  }
  return size;
}
