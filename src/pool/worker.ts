import { Console } from "node:console";
import { mkdirSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { Writable } from "node:stream";
import { deserialize, serialize } from "node:v8";
import { Refusal } from "../base/refusal.ts";
import { errorText } from "../base/text/shorten.ts";
import { declared } from "./job.ts";
import { type JobFailure, type JobReply, type JobRequest, OVER_MEMORY } from "./protocol.ts";
import { watch } from "./watchdog.ts";

// The module that each pool process runs.

const BLOATED_MEGABYTES = 400;

// On a busy machine, Feishu's acknowledgements come first.
try {
  setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
} catch {
  // The bot already runs at a lower priority than that.
}
// A parser's warnings would end up in the bot's own output.
globalThis.console = new Console(new Writable({ write: (_chunk, _encoding, done) => done() }));
// Ctrl-C reaches the whole process group, and the bot decides what becomes of its jobs.
process.on("SIGINT", () => {});

export default async function run(request: Uint8Array): Promise<Buffer> {
  const { url, name, input, megabytes, scratch }: JobRequest = deserialize(request);
  watch({ megabytes, marker: join(scratch, OVER_MEMORY) });
  const reply: JobReply = { isBloated: false };
  try {
    await import(url);
    const job = declared.get(name);
    if (!job) throw new Error(`No job is named ${name}`);
    const folder = join(scratch, "job");
    mkdirSync(folder);
    reply.output = await job.run(input as never, { folder });
  } catch (error) {
    reply.failure = failureOf(error);
  }
  watch({ megabytes: Number.POSITIVE_INFINITY });
  return serialize({ ...reply, isBloated: process.memoryUsage.rss() > BLOATED_MEGABYTES * 2 ** 20 });
}

function failureOf(error: unknown): JobFailure {
  if (error instanceof Refusal) return { refusal: error.code, details: error.details };
  return { message: errorText(error), code: (error as NodeJS.ErrnoException | undefined)?.code };
}
