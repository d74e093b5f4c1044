import { fork } from "node:child_process";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { entryPath } from "../../base/paths.ts";
import { tooLarge } from "./problems.ts";

export type Job = { container: "pdf" | "zip"; name: string; bytes: Uint8Array };
export type Limits = { seconds: number; megabytes: number };
export type Answer = { text: string } | { problem: string };

export const LIMITS: Limits = { seconds: 60, megabytes: 1024 };
const AT_ONCE = 2;

let running = 0;
const waiting: (() => void)[] = [];

/** Parses in a child process, so that no file can stall the webhook or take the bot's memory with it. */
export async function readIsolated(job: Job, limits: Limits = LIMITS): Promise<string> {
  if (running < AT_ONCE) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await runChild(job, limits);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}

function runChild(job: Job, limits: Limits): Promise<string> {
  const entry = entryPath("src/documents/read/child.ts");
  const loader = entry.endsWith(".ts")
    ? ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href]
    : [];
  const child = fork(entry, [String(limits.megabytes)], {
    execArgv: [...loader, `--max-old-space-size=${limits.megabytes}`],
    // The parsers have no use for the bot's keys.
    env: {},
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  let timer: NodeJS.Timeout | undefined;
  return new Promise<string>((resolve, reject) => {
    timer = setTimeout(
      () => reject(tooLarge(job.name, `it takes more than ${limits.seconds} s`)),
      limits.seconds * 1000,
    );
    child.on("message", (answer: Answer) =>
      "text" in answer ? resolve(answer.text) : reject(new Error(answer.problem)),
    );
    child.on("error", reject);
    child.on("close", (code, signal) =>
      reject(
        signal
          ? tooLarge(job.name, `it needs more than ${limits.megabytes} MB of memory`)
          : new Error(`The reader stopped with code ${code} on ${job.name}. Ask the person for it in another format.`),
      ),
    );
    // A send fails only when the child has died, which "close" explains better.
    child.send(job, () => {});
  }).finally(() => {
    clearTimeout(timer);
    child.kill("SIGKILL");
  });
}
