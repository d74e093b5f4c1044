import { chmodSync, copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { z } from "zod";
import { Refusal } from "../base/refusal.ts";
import { errorText } from "../base/text/shorten.ts";

// Hermes Kanban's database has no version and no foreign keys, and its columns come and go.

const text = z
  .union([z.string(), z.number().transform(String)])
  .nullable()
  .catch(null);
const number = z.number().nullable().catch(null);
const time = number.transform((seconds) => seconds && Math.round(seconds * 1000));
const json = text.transform((source): unknown => {
  try {
    return JSON.parse(source ?? "null");
  } catch {
    return { text: source };
  }
});
const owned = { task_id: text, created_at: time };

const TABLES = {
  tasks: z.object({
    id: text,
    title: text,
    body: text,
    assignee: text,
    status: text,
    priority: number,
    created_by: text,
    created_at: time,
    started_at: time,
    completed_at: time,
    workspace_kind: text,
    workspace_path: text,
    branch_name: text,
    project_id: text,
    tenant: text,
    result: text,
    idempotency_key: text,
    max_runtime_seconds: number,
    max_retries: number,
    current_step_key: text,
    skills: json,
    model_override: text,
    provider_override: text,
    session_id: text,
    goal_mode: number,
    reasoning_effort: text,
    workflow_template_id: text,
    completion_contract: text,
  }),
  task_links: z.object({ parent_id: text, child_id: text }),
  task_comments: z.object({ ...owned, author: text, body: text }),
  task_events: z.object({ ...owned, run_id: number, kind: text, payload: json }),
  task_runs: z.object({
    id: number,
    task_id: text,
    profile: text,
    outcome: text,
    summary: text,
    error: text,
    metadata: json,
    started_at: time,
    ended_at: time,
  }),
  task_attachments: z.object({ ...owned, filename: text, stored_path: text, content_type: text, uploaded_by: text }),
  kanban_notify_subs: z.object({ task_id: text, platform: text, chat_id: text }),
};

export type HermesBoard = { [Table in keyof typeof TABLES]: z.infer<(typeof TABLES)[Table]>[] };

/** The database that a path means: the file itself, or the one in a board's or Hermes's home folder. */
export function databaseAt(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, "kanban.db") : path;
  if (!existsSync(file)) throw new Refusal("unreadable_file", { path: file, error: "ENOENT" });
  return file;
}

/** Reads a copy, since even a read-only open of a WAL database writes beside it. */
export function readHermesBoard(file: string): HermesBoard {
  const folder = mkdtempSync(join(tmpdir(), "larkcrew-import-"));
  try {
    for (const suffix of ["", "-wal"].filter((one) => existsSync(file + one))) {
      copyFileSync(file + suffix, join(folder, `kanban.db${suffix}`));
      chmodSync(join(folder, `kanban.db${suffix}`), 0o600);
    }
    return readTables(join(folder, "kanban.db"));
  } catch (error) {
    throw new Refusal("not_a_hermes_board", { path: file, error: errorText(error) });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function readTables(file: string): HermesBoard {
  const db = new Sqlite(file);
  try {
    const present = db.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").pluck().all();
    if (!present.includes("tasks") || present.includes("requests")) throw new Error("no Hermes tasks table");
    const read = ([table, schema]: [string, z.ZodType]): [string, unknown[]] => [
      table,
      present.includes(table) ? z.array(schema).parse(db.prepare(`SELECT * FROM ${table} ORDER BY rowid`).all()) : [],
    ];
    return Object.fromEntries(Object.entries(TABLES).map(read)) as HermesBoard;
  } finally {
    db.close();
  }
}
