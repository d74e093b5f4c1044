import { createDecipheriv, createHash, createSecretKey, type KeyObject } from "node:crypto";

function digest(...parts: (string | Uint8Array)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
}

/** The SDK hashes re-serialised JSON and so refuses valid bodies; this hashes the bytes as they came. */
export function signatureOf(timestamp: string, nonce: string, encryptKey: string, body: Uint8Array): string {
  return digest(timestamp + nonce + encryptKey, body).toString("hex");
}

export function cipherKeyOf(encryptKey: string): KeyObject {
  return createSecretKey(digest(encryptKey));
}

export function decrypt(key: KeyObject, base64: string): string {
  const bytes = Buffer.from(base64, "base64");
  const decipher = createDecipheriv("aes-256-cbc", key, bytes.subarray(0, 16));
  return Buffer.concat([decipher.update(bytes.subarray(16)), decipher.final()]).toString("utf8");
}
