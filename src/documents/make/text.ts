import { decodeHTMLStrict } from "entities/decode";
import { errorText } from "../../base/text/shorten.ts";

/** Drops what XML 1.0 forbids: Office calls a file corrupt for one such character. */
export function cleanText(text: string): string {
  return text
    .replace(/\p{Cc}\[[\d;]*m/gu, (found) => (found.startsWith("\u001b") ? "" : found)) // colours in pasted logs
    .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, "\n")
    .replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufeff\ufffe\uffff]/gu, "");
}

/** Turns `&nbsp;`, `&#20013;` and the like into characters. Unknown names stay as written. */
export function decodeEntities(text: string): string {
  return cleanText(decodeHTMLStrict(text));
}

export function escapeXml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}

export function hasChinese(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

/** Enough of a text, in quotes, for the model to find it again. */
export function quoteStart(text: string): string {
  const characters = [...text.trim().replace(/\s+/g, " ")];
  return `"${characters.slice(0, 30).join("")}${characters.length > 30 ? "…" : ""}"`;
}

export function causeOf(error: unknown): string {
  return errorText(error).trim().replace(/\.$/, "");
}
