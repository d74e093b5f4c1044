import { posix } from "node:path";

const MAX_NAME_BYTES = 180;

/** `a/report.md` and `.v2` give `a/report.v2.md`. */
export function withSuffix(name: string, suffix: string): string {
  const extension = posix.extname(name);
  return `${name.slice(0, name.length - extension.length)}${suffix}${extension}`;
}

/** The name itself if it is free, else the first free one of `name (hint).ext`, `name (2).ext`, … */
export function freeName(
  name: string,
  isTaken: (candidate: string) => boolean,
  hint?: string,
  firstCopy: number = 2,
): string {
  if (!isTaken(name)) return name;
  if (hint && !isTaken(withSuffix(name, ` (${hint})`))) return withSuffix(name, ` (${hint})`);
  for (let copy = firstCopy; ; copy++) {
    if (!isTaken(withSuffix(name, ` (${copy})`))) return withSuffix(name, ` (${copy})`);
  }
}

/** Any text as one visible path segment that every file system, and Feishu, accepts. */
export function safeName(text: string): string {
  const cleaned = text.replace(/[\p{Cc}\p{Cs}/\\:*?"<>|]+/gu, "_").replace(/^[.\s]+|[.\s]+$/g, "");
  if (Buffer.byteLength(cleaned) <= MAX_NAME_BYTES) return cleaned || "file";
  const extension = /\.\w{1,10}$/.exec(cleaned)?.[0] ?? "";
  const stem = [...cleaned.slice(0, cleaned.length - extension.length)].slice(0, MAX_NAME_BYTES);
  while (Buffer.byteLength(stem.join("")) > MAX_NAME_BYTES) stem.pop();
  return `${stem.join("") || "file"}${extension}`;
}
