import { dirname, join } from "node:path";
import type { Actor, Board } from "../../src/board/board.ts";
import { meetChat } from "../../src/board/chats.ts";
import type { Origin } from "../../src/board/requests.ts";
import type { Work } from "../../src/board/review/versions.ts";
import { FileStore, sha256 } from "../../src/store/files.ts";
import { openStore } from "../../src/store/open.ts";

// Free of vitest, so that child processes and benchmarks can use it.

export const APP_ID = "cli_00000000000000aa";
export const CHAT = "oc_team";
export const REQUESTER: Actor = { kind: "person", id: "ou_requester" };
export const AGENT: Actor = { kind: "agent", id: "agent" };
export const HOST: Actor = { kind: "host", id: "host" };
export const IN_CHAT: Origin = { chatId: CHAT, requester: REQUESTER.id };
export const CLAIM = { owner: "worker", leaseMs: 60_000 };

const LIMITS = {
  title_chars: 200,
  body_chars: 100_000,
  file_bytes: 2 ** 20,
  plan_tasks: 200,
  failed_runs: 3,
  agent_rejections: 3,
  subtasks: 10,
  request_tokens: 2e6,
  chat_day_tokens: 2e7,
  day_tokens: 1e8,
};

export function openBoard(path: string, now: () => number = Date.now): Board {
  const files = new FileStore(join(dirname(path), "objects"));
  const board = { store: openStore(path), files, now, limits: { ...LIMITS }, admins: [] };
  board.store.transaction(() => meetChat(board, CHAT, APP_ID));
  return board;
}

/** The board handles only names and hashes, so the bytes need not be stored. */
export function fileOf(name: string, text: string) {
  return { name, hash: sha256(text), size: text.length };
}

export function workOf(taskId: number, text: string): Work {
  return { files: [fileOf(`T${taskId}.md`, text)], artifacts: null, summary: text, message: null, metadata: null };
}
