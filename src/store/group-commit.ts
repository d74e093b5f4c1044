import type { Store } from "./store.ts";

interface Job {
  work: () => unknown;
  resolve: (result: never) => void;
  reject: (error: unknown) => void;
}

const waiting = new WeakMap<Store, Job[]>();

/** One commit, and so one disk sync, for all the work asked for in this pass of the event loop. */
export function commitSoon<Result>(store: Store, work: () => Result): Promise<Result> {
  return new Promise((resolve, reject) => {
    const jobs = waiting.get(store) ?? [];
    waiting.set(store, jobs);
    if (jobs.push({ work, resolve, reject }) === 1) setImmediate(() => commit(store, jobs.splice(0)));
  });
}

function commit(store: Store, jobs: Job[]): void {
  try {
    const results = store.transaction(() => jobs.map(({ work }) => work()));
    for (const [at, { resolve }] of jobs.entries()) resolve(results[at] as never);
  } catch (error) {
    for (const { reject } of jobs) reject(error);
  }
}
