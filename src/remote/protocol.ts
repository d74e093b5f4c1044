import { z } from "zod";
import type { TaskOptions } from "../board/tasks/tasks.ts";
import type { ChatBrand } from "../memory/brand.ts";

// What a worker and the bot say to each other. Redis carries only a run's token; all else goes over HTTP with it.

export const WORKER_PATH = "/worker";
/** Raised when an older worker could no longer do a run correctly. */
export const PROTOCOL = 2;
/** Enough for a run with no brand. */
export const UNBRANDED_PROTOCOL = 1;

export interface Job {
  token: string;
}

export interface FileEntry {
  name: string;
  hash: string;
  isExecutable?: boolean;
}

export interface Start {
  protocol: number;
  /** `isPlanning` marks a planner task, in the form that workers and bots of every release know. */
  task: { id: number; title: string; options: Pick<TaskOptions, "model" | "provider"> & { isPlanning?: true } };
  system: string;
  brief: string;
  /** Those that work on the folder or the web run on the worker, and those that need the board on the bot. */
  tools: { local: string[]; board: string[] };
  files: FileEntry[];
  /** Its files are fetched from `/brand/HASH`. */
  brand?: ChatBrand;
  /** The names of the files that people supplied. An older bot does not say. */
  supplied?: string[];
  /** The bot's limit, which is the one that counts. */
  fileBytes: number;
  beatMs: number;
}

const count = z.number().min(0);
const hash = z.string().regex(/^[0-9a-f]{64}$/);

/** The run's total so far, so that a message that is lost or repeated changes nothing. */
const usage = z.object({ inputTokens: count, outputTokens: count, cachedTokens: count, cost: count.nullable() });

export interface BeatReply {
  /** This worker's model is in trouble and another's is not, so the run should be handed back. */
  isRelieved: boolean;
}

export const beatSchema = z.object({
  worker: z.string(),
  usage,
  hold: z
    .object({
      kind: z.enum(["outage", "bad_key", "no_balance", "unknown_model"]),
      detail: z.string(),
      model: z.string(),
      variable: z.string(),
    })
    .optional(),
});

export const reportSchema = z.object({
  /** A report that is sent again has the same number, and takes effect once. */
  number: z.int(),
  steps: z.array(z.object({ messages: z.array(z.looseObject({ role: z.string() })), isFirst: z.boolean() })),
  usage,
  sources: z.array(
    z.object({
      url: z.string(),
      state: z.enum(["found", "read", "login", "verification", "empty", "refused", "failed"]),
    }),
  ),
  renders: z.array(z.object({ hash, sourceHash: hash, sourceName: z.string(), tool: z.string() })),
  queries: z
    .array(
      z.object({
        tables: z.record(z.string(), z.string()),
        sql: z.string().nullable(),
        savedAs: z.string().nullable(),
        answer: z.string(),
        figures: z.array(z.number()),
      }),
    )
    .optional(),
  action: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("step") }),
    z.object({ kind: z.literal("call"), name: z.string(), input: z.unknown() }),
    z.object({ kind: z.literal("prose"), text: z.string() }),
    z.object({ kind: z.literal("failed"), why: z.enum(["no_verdict", "no_answer", "too_many_steps", "looping"]) }),
    z.object({ kind: z.literal("error"), message: z.string() }),
    z.object({ kind: z.literal("interrupted") }),
  ]),
});
export type Report = z.infer<typeof reportSchema>;

export interface Reply {
  text: string;
  isError?: boolean;
  isEnded: boolean;
  news: string;
  /** What people have attached, of which the worker fetches what it lacks. */
  attachments: FileEntry[];
}

export const presenceSchema = z.object({ id: z.string(), roles: z.array(z.string()), slots: z.int().min(0) });
export type Presence = z.infer<typeof presenceSchema>;
export const ANNOUNCE_MS = 2000;
/** How long a worker that was relieved takes no run of that role. */
export const REST_MS = 60_000;
