import { Refusal } from "../base/refusal.ts";
import { isLongerThan } from "../base/text/characters.ts";
import type { FileStore } from "../store/files.ts";
import type { Store } from "../store/store.ts";

export interface Limits {
  title_chars: number;
  body_chars: number;
  file_bytes: number;
  plan_tasks: number;
  failed_runs: number;
  agent_rejections: number;
  subtasks: number;
  request_tokens: number;
  chat_day_tokens: number;
  day_tokens: number;
}

/** What every board operation is given. */
export interface Board {
  store: Store;
  files: FileStore;
  now: () => number;
  limits: Limits;
  /** Open ids from the config; those who enrolled are in the store. */
  admins: readonly string[];
  /** An imported task, or one whose role file was removed, may name a role that is not there. */
  hasRole?: (id: string) => boolean;
  /** The Feishu app that is configured, else the one last served. No other app's chats are worked for. */
  currentApp?: () => string | undefined;
}

/** `host` is whoever has a shell on the bot's machine. */
export interface Actor {
  kind: "person" | "agent" | "host" | "system";
  /** An open id, a role, or a name given on the command line. */
  id: string;
}

export const SYSTEM: Actor = { kind: "system", id: "larkcrew" };
/** Whoever holds an admin's link to the web board. People are shown the locale's word for an admin, never this id. */
export const WEB_ADMIN: Actor = { kind: "host", id: "web" };
export const REVIEWER = "reviewer";
export const PLANNER = "planner";

export function checkLength(board: Board, text: string): void {
  const limit = board.limits.body_chars;
  if (isLongerThan(text, limit)) throw new Refusal("text_too_long", { limit });
}

export function checkFileSize(board: Pick<Board, "limits">, file: { name: string; size: number }): void {
  const limit = board.limits.file_bytes;
  if (file.size > limit) throw new Refusal("file_too_large", { name: file.name, limit: megabytes(limit) });
}

function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toPrecision(3))} MB`;
}
