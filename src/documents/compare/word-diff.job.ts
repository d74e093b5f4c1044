import { defineJob } from "../../pool/job.ts";

const LIGHT_CHARS = 2000;

export const wordDiffJob = defineJob(import.meta.url, {
  name: "word diff",
  seconds: 20,
  isLight: ([before, after]) => before.length + after.length <= LIGHT_CHARS,
  run: async ([before, after]: [string, string]) => (await import("./word-diff.ts")).wordDiff(before, after),
});

export const passagesJob = defineJob(import.meta.url, {
  name: "changed passages",
  seconds: 20,
  run: async ([before, after]: [string, string]) => (await import("./passages.ts")).changedPassages(before, after),
});
