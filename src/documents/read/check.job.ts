import { defineJob, type JobContext } from "../../pool/job.ts";
import { FileStore, type StoredFile } from "../../store/files.ts";
import { missingOcrPackages } from "../programs/tesseract.ts";
import { isAllScanned } from "./pdf/scans.ts";
import type { Problem } from "./problems.ts";
import { problemOf, read } from "./read.job.ts";

/** Files that people send to be read. Pictures, fonts, videos and the like can be used unread. */
export function isMeantToBeRead(name: string): boolean {
  return /\.(pdf|docx?|xls[xmb]?|pptx?|wps|et|dps|rtf|od[tsp]|ofd|pages|numbers|zip|rar|7z)$/i.test(name);
}

/** Opens a stored file without reading it through. */
export const checkReadableJob = defineJob(import.meta.url, {
  name: "check readable",
  run: ({ root, file, isBlind }: { root: string; file: StoredFile; isBlind: boolean }, { folder }: JobContext) =>
    checkReadable(
      file.name,
      new FileStore(root).read(file),
      folder,
      async () => isBlind && (await missingOcrPackages(folder)).length > 0,
    ),
});

/** A PDF is read through only where nothing could read a scan: no model that sees, and no Tesseract. */
export async function checkReadable(
  name: string,
  bytes: Buffer,
  folder: string,
  cannotReadScans: () => Promise<boolean>,
): Promise<Problem | undefined> {
  const problem = await problemOf(name, bytes, folder);
  if (problem || !/\.pdf$/i.test(name) || !(await cannotReadScans())) return problem;
  return isAllScanned(await read(name, bytes, folder)) ? { why: "scan" } : undefined;
}
