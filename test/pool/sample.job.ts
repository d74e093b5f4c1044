import { writeFileSync } from "node:fs";
import { Refusal } from "../../src/base/refusal.ts";
import { defineJob } from "../../src/pool/job.ts";

const ACTS = {
  echo: (value, folder) => ({ value, folder, pid: process.pid, env: { ...process.env } }),
  spin(flag) {
    if (flag) writeFileSync(flag, String(process.pid));
    for (;;);
  },
  hoard() {
    // Buffers lie outside V8's heap, as sharp's and DuckDB's memory does.
    const kept = Array.from({ length: 60 }, () => Buffer.alloc(10 * 2 ** 20, 1));
    while (kept.length > 0);
  },
  crash: () => process.kill(process.pid, "SIGKILL"),
  refuse: () => Promise.reject(new Refusal("not_text", { name: "甲" })),
  fillDisk: () => Promise.reject(Object.assign(new Error("no space"), { code: "ENOSPC" })),
};

export const sample = defineJob(import.meta.url, {
  name: "sample",
  isLight: ({ value }) => value === "light",
  run: ({ act, value }: { act: keyof typeof ACTS; value?: unknown }, { folder }) => ACTS[act](value, folder),
});
