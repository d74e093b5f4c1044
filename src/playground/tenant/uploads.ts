import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Store, Table } from "./store.ts";

const uploadSchema = z.object({
  key: z.string(),
  kind: z.enum(["file", "image"]),
  name: z.string(),
  /** An image's media type, or a file's `file_type`. */
  format: z.string(),
  size: z.number(),
  byBot: z.boolean(),
});
export type Upload = z.infer<typeof uploadSchema>;

export class Uploads {
  readonly #store: Store;
  readonly #uploads: Table<Upload>;

  constructor(store: Store) {
    this.#store = store;
    this.#uploads = store.table("upload", uploadSchema);
  }

  add(details: Omit<Upload, "key" | "size">, bytes: Buffer): Upload {
    const key = `${details.kind === "image" ? "img" : "file"}_v3_00pg_${randomUUID()}`;
    this.#store.writeBlob(key, bytes);
    return this.#uploads.set(key, { ...details, key, size: bytes.length });
  }

  get(key: string): Upload | undefined {
    return this.#uploads.get(key);
  }

  bytes(upload: Upload): Buffer {
    return this.#store.readBlob(upload.key);
  }
}
