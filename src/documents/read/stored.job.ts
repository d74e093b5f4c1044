import { tryDecodeText } from "../../base/text/decode.ts";
import { defineJob, type JobContext } from "../../pool/job.ts";
import { FileStore, type StoredFile } from "../../store/files.ts";
import { read } from "./read.job.ts";

const LIGHT_BYTES = 64 * 1024;

interface Stored {
  /** The file store's folder. */
  root: string;
  file: StoredFile;
}

/** The start of a stored file's text. `isPlain` skips the document readers, and gives `undefined` for binary data. */
export const storedTextJob = defineJob(import.meta.url, {
  name: "stored text",
  isLight: ({ file, isPlain }) => isPlain && file.size <= LIGHT_BYTES,
  async run(
    { root, file, isPlain, chars }: Stored & { isPlain: boolean; chars: number },
    { folder }: JobContext,
  ): Promise<string | undefined> {
    const bytes = new FileStore(root).read(file);
    return (isPlain ? tryDecodeText(bytes) : await read(file.name, bytes, folder))?.slice(0, chars);
  },
});

/** Throws if the file no longer has its hash. */
export const checkStoredJob = defineJob(import.meta.url, {
  name: "check stored file",
  isLight: ({ file }) => file.size <= 16 * LIGHT_BYTES,
  run: ({ root, file }: Stored) => void new FileStore(root).read(file),
});
