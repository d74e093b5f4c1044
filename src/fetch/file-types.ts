import { pictureType } from "../base/file-types.ts";
import { tryDecodeText } from "../base/text/decode.ts";
import { type Download, escapeBytes } from "./download.ts";

/** An office file is a zip archive, told by the name of its main part. */
const OFFICE_PARTS: [extension: string, part: string][] = [
  ["docx", "word/document"],
  ["xlsx", "xl/workbook"],
  ["pptx", "ppt/presentation"],
];

/** A safe name for a PDF, office file or picture. Its bytes decide, since download links rarely tell the type. */
export function fileName({ url, headers, bytes }: Download): string | undefined {
  const extension = pictureType(bytes) ?? documentExtension(bytes);
  if (!extension) return undefined;
  const disposition = escapeBytes(headers.get("content-disposition") ?? "");
  const offered = /filename\*=[\w-]+'[^']*'([^;]+)/i.exec(disposition) ?? /filename="?([^";]+)/i.exec(disposition);
  const last =
    unescapeName(offered?.[1] ?? url.pathname)
      .split(/[/\\]/)
      .at(-1) ?? "";
  const stem = last.replace(/\.[a-z]\w{1,4}$/i, "").replace(/^[.\s]+|[\p{C}<>:"|?*]/gu, "");
  return `${[...stem].slice(0, 60).join("") || "download"}.${extension}`;
}

function documentExtension(bytes: Buffer): string | undefined {
  const start = bytes.toString("latin1", 0, 64);
  if (/^(\xef\xbb\xbf)?\s*%PDF-/.test(start)) return "pdf";
  return start.startsWith("PK\x03\x04") ? OFFICE_PARTS.find(([, part]) => bytes.includes(part))?.[0] : undefined;
}

function unescapeName(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    // Older Chinese sites escape GBK.
    const bytes = name.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    return tryDecodeText(Buffer.from(bytes, "latin1")) ?? name;
  }
}
