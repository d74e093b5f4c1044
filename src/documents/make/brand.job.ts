import { defineJob, type JobContext } from "../../pool/job.ts";
import { FileStore, type StoredFile } from "../../store/files.ts";
import type { BrandPiece } from "./brand-piece.ts";

/** Tries the file as the makers will use it, so that a bad one is refused now and fails no task later. */
export const brandPieceJob = defineJob(import.meta.url, {
  name: "check brand file",
  async run({ root, file }: { root: string; file: StoredFile }, { folder }: JobContext): Promise<BrandPiece | null> {
    const store = new FileStore(root);
    const { pieceOf } = await import("./brand-piece.ts");
    return pieceOf(store, file, store.read(file), folder).catch(() => null);
  },
});
