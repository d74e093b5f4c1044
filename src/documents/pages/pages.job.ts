import { defineJob, type JobContext } from "../../pool/job.ts";
import type { Source } from "./cache.ts";

export const OFFICE_CAPS = { seconds: 120, megabytes: 2048 };

export const drawPagesJob = defineJob(import.meta.url, {
  name: "draw pages",
  ...OFFICE_CAPS,
  run: async ({ root, source, wanted }: { root: string; source: Source; wanted: number[] }, { folder }: JobContext) =>
    (await import("./draw.ts")).draw(root, source, wanted, folder),
});

/** Several page pictures as one JPEG, `width` pixels wide, row by row. */
export const sheetJob = defineJob(import.meta.url, {
  name: "sheet of pages",
  run: async ({ paths, columns, width }: { paths: string[]; columns: number; width: number }) =>
    (await import("./sheet.ts")).sheetOf(paths, columns, width),
});
