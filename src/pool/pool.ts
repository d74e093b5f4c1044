import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { deserialize, serialize } from "node:v8";
import type { Tinypool } from "tinypool";
import { entryPath } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { type JobFailure, type JobReply, type JobRequest, OVER_MEMORY } from "./protocol.ts";
import { Turns } from "./turns.ts";

// Whatever costs in proportion to a file runs here. The workers are processes, because a thread's native memory
// cannot be capped, and a crash in native code would take the bot with it.

export interface Caps {
  /** From the start of the job's turn. */
  seconds: number;
  /** Resident memory, native included. On Linux a converter's counts too. At most `HEAP_MEGABYTES`. */
  megabytes: number;
}

/** Who asks for a job. Caps given here replace the job's own. */
export interface Caller extends Partial<Caps> {
  /** Whose turn it takes. Work that belongs to no chat shares `null`. */
  chat: string | null;
  signal?: AbortSignal;
}

/** One more than the cores, since one chat may never have the last. */
const PROCESSES = Math.min(Math.max(availableParallelism(), 2), 4) + 1;
const HEAP_MEGABYTES = 2048;
const IDLE_MS = 15_000;

const turns = new Turns(PROCESSES);
let started: Promise<Tinypool> | undefined;

export function runInPool(job: Pick<JobRequest, "url" | "name" | "input">, caller: Caller & Caps): Promise<unknown> {
  return turns.take(caller.chat, caller.signal, async () => {
    const scratch = await mkdtemp(join(tmpdir(), "larkcrew-job-"));
    try {
      const { output, failure } = await ask({ ...job, megabytes: caller.megabytes, scratch }, caller);
      if (failure) throw errorFrom(failure);
      return output;
    } finally {
      // Retried, because a job that was killed may write for a moment longer.
      await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
    }
  });
}

async function ask(request: JobRequest, { seconds, megabytes, signal }: Caller & Caps): Promise<JobReply> {
  started ??= start();
  const pool = await started;
  signal?.throwIfAborted();
  const stop = new AbortController();
  const cancel = (): void => stop.abort(signal?.reason);
  signal?.addEventListener("abort", cancel);
  const timer = setTimeout(() => stop.abort(new Refusal("job_too_slow", { seconds })), seconds * 1000);
  try {
    const reply: JobReply = deserialize(await pool.run(serialize(request), { signal: stop.signal }));
    if (reply.isBloated) pool.recycleWorkers().catch(() => {});
    return reply;
  } catch (error) {
    stop.signal.throwIfAborted();
    if (existsSync(join(request.scratch, OVER_MEMORY))) throw new Refusal("job_too_large", { megabytes });
    throw Object.assign(new Refusal("job_crashed"), { cause: error });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}

async function start(): Promise<Tinypool> {
  const { Tinypool } = await import("tinypool");
  const worker = entryPath("src/pool/worker.ts");
  const loader = worker.endsWith(".ts")
    ? ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href]
    : [];
  // Jobs have no use for the bot's keys.
  const passedOn = Object.entries(process.env).filter(([name]) => /^(PATH|HOME|TMPDIR|TZ|FONTCONFIG_\w+)$/.test(name));
  const pool = new Tinypool({
    runtime: "child_process",
    filename: pathToFileURL(worker).href,
    serialization: "advanced",
    execArgv: [...loader, `--max-old-space-size=${HEAP_MEGABYTES}`],
    env: Object.fromEntries(passedOn) as Record<string, string>,
    minThreads: 0,
    maxThreads: PROCESSES,
    idleTimeout: IDLE_MS,
  });
  // A process died with no job in hand. If it was still starting, a job is left waiting for it.
  return pool.on("error", () => pool.queueSize > 0 && pool.cancelPendingTasks());
}

function errorFrom(failure: JobFailure): Error {
  if ("refusal" in failure) return new Refusal(failure.refusal, failure.details);
  return Object.assign(new Error(failure.message), { code: failure.code });
}
