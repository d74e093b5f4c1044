import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type Iconv from "iconv-lite";
import type * as Jschardet from "jschardet";
import { isWithin, shipped } from "../paths.ts";
import { Refusal } from "../refusal.ts";

export const BYTE_ORDER_MARK = "\ufeff";
const ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 big5hkscs cp932".split(" ");
/** Windows-1252 fits any bytes, and would take a file's few Chinese names for accents. A page has words enough to tell. */
const PAGE_ENCODINGS = [...ENCODINGS, "cp1252"];

// Both are loaded on first use: the detector's models take 100 ms and 50 MB.
const iconv = (): typeof Iconv => createRequire(import.meta.url)("iconv-lite");

/** The encoding, as iconv-lite names it. `undefined` for binary data. */
function encodingOf(bytes: Uint8Array, includeEncodings: string[] = ENCODINGS): string | undefined {
  const { encoding } = (createRequire(import.meta.url)("jschardet") as typeof Jschardet).chardet.detect(bytes, {
    includeEncodings,
    noMatchEncoding: "gb18030",
    maxBytes: bytes.length || 1,
    compatNames: false,
  });
  if (encoding === "utf-16") return bytes[0] === 0xfe ? "utf-16-be" : "utf-16-le";
  return encoding === "ascii" || encoding === "utf-8-sig" ? "utf-8" : (encoding ?? undefined);
}

/** A web page's text, with U+FFFD for each damaged character. `undefined` for binary data. */
export function decodePage(bytes: Uint8Array): string | undefined {
  const encoding = encodingOf(bytes, PAGE_ENCODINGS);
  return encoding && iconv().decode(bytes, encoding);
}

/** `undefined` for binary data, and for text with a damaged character. */
export function tryDecodeText(bytes: Uint8Array): string | undefined {
  const encoding = encodingOf(bytes);
  if (!encoding) return undefined;
  const text = iconv().decode(bytes, encoding);
  if (!encoding.startsWith("utf")) return text.includes("\ufffd") ? undefined : text;
  // Unicode text may hold U+FFFD itself, so it is whole if it gives the same bytes again.
  const again = iconv().encode(text, encoding);
  return again.equals(bytes.subarray(bytes.length - again.length)) ? text : undefined;
}

export function decodeText(bytes: Uint8Array, name: string): string {
  const text = tryDecodeText(bytes);
  if (text === undefined) throw new Refusal("not_text", { name });
  return text;
}

/** The package's own files are known to be UTF-8, so reading them does not load the detector. */
export function readText(path: string): string {
  return isWithin(shipped(), path) ? readFileSync(path, "utf8") : decodeText(readFileSync(path), path);
}

/** `text` in the encoding of `original`, with its byte-order mark. If that cannot hold the text, marked UTF-8. */
export function encodeLike(original: Buffer, text: string): Buffer {
  const encoding = encodingOf(original) ?? "utf-8";
  const addBOM = iconv().decode(original.subarray(0, 4), encoding, { stripBOM: false }).startsWith(BYTE_ORDER_MARK);
  const bytes = iconv().encode(text, encoding, { addBOM });
  return iconv().decode(bytes, encoding) === text ? bytes : Buffer.from(BYTE_ORDER_MARK + text);
}
