import { defineJob, type JobContext } from "../../pool/job.ts";
import { FileStore, type StoredFile } from "../../store/files.ts";
import type { Problem } from "./problems.ts";
import { problemOf } from "./read.job.ts";

/** Files that people send to be read. Pictures, fonts, videos and the like can be used unread. */
export function isMeantToBeRead(name: string): boolean {
  return /\.(pdf|docx?|xls[xmb]?|pptx?|wps|et|dps|rtf|od[tsp]|ofd|pages|numbers|zip|rar|7z)$/i.test(name);
}

/** Opens a stored file without reading it through. */
export const checkReadableJob = defineJob(import.meta.url, {
  name: "check readable",
  run: ({ root, file }: { root: string; file: StoredFile }, { folder }: JobContext): Promise<Problem | undefined> =>
    problemOf(file.name, new FileStore(root).read(file), folder),
});
