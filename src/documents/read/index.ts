import { Refusal } from "../../base/refusal.ts";
import type { Caller } from "../../pool/job.ts";
import { tooLarge } from "./problems.ts";
import { readJob } from "./read.job.ts";

/** A file as text for a model. An error's message gives the cause and what to ask the person for. */
export async function readDocument(name: string, bytes: Buffer, caller: Caller = { chat: null }): Promise<string> {
  try {
    return await readJob({ name, bytes }, caller);
  } catch (error) {
    const { code, details } = error instanceof Refusal ? error : { code: undefined, details: undefined };
    if (code === "job_too_slow") throw tooLarge(name, `it takes more than ${details.seconds} s`);
    if (code === "job_too_large") throw tooLarge(name, `it needs more than ${details.megabytes} MB of memory`);
    throw error;
  }
}
