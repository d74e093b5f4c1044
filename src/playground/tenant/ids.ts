import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

export function randomHex(digits: number): string {
  return randomBytes(digits).toString("hex").slice(0, digits);
}

/** Real message ids are not pure hex, so these are not either. */
export function newMessageId(): string {
  return `om_x100b${randomHex(27)}`;
}

export function sha256(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** An id that is the same at every start. */
export function derivedId(prefix: string, ...parts: string[]): string {
  return `${prefix}_${sha256(parts.join("/")).toString("hex").slice(0, 32)}`;
}

export function sameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(sha256(given), sha256(expected));
}
