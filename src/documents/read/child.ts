import { Worker } from "node:worker_threads";
import { checkCharacters } from "./bounds.ts";
import type { Answer, Job } from "./isolate.ts";
import { damaged, TooLarge, tooLarge, Unreadable } from "./problems.ts";

// V8's heap cap does not count buffers, and a busy parser cannot watch itself or notice that the bot has died.
const WATCHDOG = `
  const { megabytes, parent } = require("node:worker_threads").workerData;
  setInterval(() => {
    if (process.memoryUsage.rss() > megabytes * 2 ** 20) process.kill(process.pid, "SIGKILL");
    try { process.kill(parent, 0); } catch { process.kill(process.pid, "SIGKILL"); }
  }, 50);`;

async function answer({ container, name, bytes }: Job): Promise<Answer> {
  const { read } = container === "pdf" ? await import("./pdf.ts") : await import("./zip.ts");
  try {
    const text = await read(name, bytes);
    checkCharacters([text]);
    return { text };
  } catch (error) {
    if (error instanceof TooLarge) return { problem: tooLarge(name, error.message).message };
    if (error instanceof Unreadable) return { problem: error.message };
    return { problem: damaged(name, error instanceof Error ? error.message : String(error)).message };
  }
}

const workerData = { megabytes: Number(process.argv[2]), parent: process.ppid };
new Worker(WATCHDOG, { eval: true, execArgv: [], workerData }).unref();
process.on("message", async (job: Job) => process.send?.(await answer(job)));
