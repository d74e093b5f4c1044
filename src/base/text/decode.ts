import { Refusal } from "../refusal.ts";

/** Control characters that no text holds. Logs have bells, backspaces and colour codes; exports, NULs and a last Ctrl-Z. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are the subject
const NOT_TEXT = /[^\P{Cc}\t\n\r\f\v\0\x07\x08\x1a\x1b]|\x1a(?!$)/u;
/** GBK makes private-use characters of arbitrary bytes. */
const NOT_GBK_TEXT = /\p{Co}/u;
/** Guesses look no further, so that a large file costs little. */
const SAMPLE_BYTES = 65_536;

/** Reads UTF-8, UTF-16 or GBK, as editors on Chinese Windows save them. `undefined` for anything else. */
export function tryDecodeText(bytes: Uint8Array): string | undefined {
  const sample = Buffer.from(bytes.subarray(0, SAMPLE_BYTES));
  for (const encoding of likelyEncodings(sample)) {
    try {
      const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
      if (NOT_TEXT.test(text) || isMostlyZeros(text.slice(0, SAMPLE_BYTES))) continue;
      if (encoding !== "gb18030" || !(NOT_GBK_TEXT.test(text) || onlyPassesForGbk(sample))) return text;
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

function likelyEncodings(sample: Buffer): string[] {
  if (sample[0] === 0xff && sample[1] === 0xfe) return ["utf-16le"];
  if (sample[0] === 0xfe && sample[1] === 0xff) return ["utf-16be"];
  if (sample[0] === 0xef && sample[1] === 0xbb && sample[2] === 0xbf) return ["utf-8"];
  if (!sample.includes(0)) return ["utf-8", "gb18030"];
  const raw = sample.toString("latin1");
  // Database exports pad the odd value with NULs. Unlike UTF-16, their line ends have no zero beside them.
  const padded = count(raw, /\0+/g) * 10 < raw.length && /(?<!\0)\n(?!\0)/.test(raw);
  return [...(padded ? ["utf-8", "gb18030"] : []), ...unmarkedUtf16(sample)];
}

/** With no byte-order mark, UTF-16 shows by the zero half of its ASCII characters. */
function unmarkedUtf16(bytes: Uint8Array): string[] {
  const asciiPairs = (zeroAt: number): number =>
    bytes.filter((byte, at) => at % 2 === zeroAt && byte === 0 && isAscii(bytes[at ^ 1]) && !isWideZero(at)).length;
  // 一 (U+4E00) and 最 (U+6700) also have a zero byte, and are far commoner in Chinese than N and g.
  const isWideZero = (at: number): boolean => [0x4e, 0x67, 0x5f].includes(bytes[at ^ 1] ?? 0);
  const [big, little] = [asciiPairs(0), asciiPairs(1)];
  if (big === little) return [];
  return [big > little ? "utf-16be" : "utf-16le"];
}

/** Western text ("Müller") and UTF-8 with a broken character can both be valid GBK, and come out as nonsense. */
function onlyPassesForGbk(sample: Buffer): boolean {
  const raw = sample.toString("latin1");
  if (count(raw, /[a-z][\xc0-\xff](?=[a-z])/gi) > count(raw, /[\x80-\xff]{2}/g)) return true;
  const asUtf8 = sample.toString("utf8");
  return count(asUtf8, /\p{Script=Han}/gu) > 2 * count(asUtf8, /\ufffd/g) + 1;
}

function isMostlyZeros(text: string): boolean {
  return count(text, /\0/g) * 4 > text.length;
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function isAscii(byte: number = 0): boolean {
  return byte === 0x0a || (byte >= 0x20 && byte < 0x7f);
}
