import { posix } from "node:path";

// How the parts of an Office file are named and encoded, for reading and for changing alike.

/** Part names ignore case, and some Windows tools write them with backslashes. */
export function partKey(path: string): string {
  return path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();
}

export function relationshipsPath(part: string): string {
  return posix.join(posix.dirname(part), "_rels", `${posix.basename(part)}.rels`);
}

/** A part is UTF-8 unless it starts with UTF-16's byte order mark. */
export function decodePart(bytes: Uint8Array): string {
  return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8").decode(bytes);
}
