import { type Caller, type Caps, runInPool } from "./pool.ts";

export type { Caller };

/** What a job has while it runs in the pool. */
export interface JobContext {
  /** An empty folder of the job's own, removed when it ends, however it ends. */
  folder: string;
}

export interface JobDeclaration<Input, Output> extends Partial<Caps> {
  /** Unique in the program. */
  name: string;
  /** True for an input that takes a few milliseconds. It is run in place, with no caps and no folder. */
  isLight?: (input: Input) => boolean;
  /** Input and output must survive a structured clone. A `Refusal` crosses whole; other errors keep message and code. */
  run: (input: Input, context: JobContext) => Output | Promise<Output>;
}

export type Job<Input, Output> = (input: Input, caller: Caller) => Promise<Output>;

const DEFAULT_CAPS: Caps = { seconds: 60, megabytes: 1024 };

/** Whether reading, hashing or writing these files takes only a few milliseconds. Looks at no more than it must. */
export function areFew(files: Iterable<{ size: number }>): boolean {
  let [count, bytes] = [0, 0];
  for (const { size } of files) {
    bytes += size;
    if (++count > 16 || bytes > 2 ** 20) return false;
  }
  return true;
}

/** By name. A pool process fills this by importing the file that declares the job. */
export const declared = new Map<string, JobDeclaration<never, unknown>>();

/**
 * Declares work that runs in the pool, and returns the function that asks for it. Pass `import.meta.url`, from a file
 * named `*.job.ts`. The bot loads that file too, so import heavy libraries inside `run`.
 */
export function defineJob<Input, Output>(url: string, job: JobDeclaration<Input, Output>): Job<Input, Output> {
  // The build gives only these files a chunk that a pool process can load without starting the program.
  if (/(?<!\.job)\.ts$/.test(url)) throw new Error(`The job ${job.name} must be declared in a file named *.job.ts`);
  if (declared.has(job.name)) throw new Error(`Two jobs are named ${job.name}`);
  declared.set(job.name, job);
  const { name, seconds = DEFAULT_CAPS.seconds, megabytes = DEFAULT_CAPS.megabytes } = job;
  return async (input, caller) => {
    caller.signal?.throwIfAborted();
    if (job.isLight?.(input)) return job.run(input, { folder: "" });
    return (await runInPool({ url, name, input }, { seconds, megabytes, ...caller })) as Output;
  };
}
