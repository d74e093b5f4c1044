import { Refusal } from "../store/refusal.ts";

/** Control characters that no text holds, and the private-use ones that GBK makes of arbitrary bytes. */
const NOT_TEXT = /[^\P{Cc}\t\n\r\f\v]/u;
const NOT_GBK_TEXT = /\p{Co}/u;

/** Reads UTF-8, UTF-16 or GBK, as editors on Chinese Windows save them. `undefined` for anything else. */
export function tryDecodeText(bytes: Uint8Array): string | undefined {
  for (const encoding of likelyEncodings(bytes)) {
    try {
      const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
      if (!NOT_TEXT.test(text) && !(encoding === "gb18030" && NOT_GBK_TEXT.test(text))) return text;
    } catch {
      // Not this encoding.
    }
  }
  return undefined;
}

export function decodeText(bytes: Uint8Array, name: string): string {
  const text = tryDecodeText(bytes);
  if (text === undefined) throw new Refusal("not_text", { name });
  return text;
}

function likelyEncodings(bytes: Uint8Array): string[] {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return ["utf-16le"];
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return ["utf-16be"];
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return ["utf-8"];
  if (!bytes.includes(0)) return ["utf-8", "gb18030"];
  // With no byte-order mark, UTF-16 shows by the zero half of its ASCII characters.
  const asciiPairs = (zeroAt: number): number =>
    bytes.filter((byte, at) => at % 2 === zeroAt && byte === 0 && isAscii(bytes[at ^ 1]) && !isWideZero(at)).length;
  // 一 (U+4E00) and 最 (U+6700) also have a zero byte, and are far commoner in Chinese than N and g.
  const isWideZero = (at: number): boolean => [0x4e, 0x67, 0x5f].includes(bytes[at ^ 1] ?? 0);
  const [big, little] = [asciiPairs(0), asciiPairs(1)];
  if (big === little) return [];
  return [big > little ? "utf-16be" : "utf-16le"];
}

function isAscii(byte = 0): boolean {
  return byte === 0x0a || (byte >= 0x20 && byte < 0x7f);
}
