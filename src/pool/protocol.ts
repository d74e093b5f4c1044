import type { RefusalCode, RefusalDetails } from "../base/refusal.ts";

// What the bot and a pool process say to each other. Both go through `v8.serialize`, because Tinypool's own
// cloning would turn each Buffer into a plain Uint8Array.

export interface JobRequest {
  /** The module that declares the job. */
  url: string;
  name: string;
  input: unknown;
  megabytes: number;
  /** Holds the job's own folder and, if the job is killed for its memory, `OVER_MEMORY`. */
  scratch: string;
}

export const OVER_MEMORY = "over-memory";

export type JobFailure = { refusal: RefusalCode; details: RefusalDetails } | { message: string; code?: unknown };

export interface JobReply {
  output?: unknown;
  failure?: JobFailure;
  /** The process has kept so much memory that the next job would start at a disadvantage. */
  isBloated: boolean;
}
