import { isDeepStrictEqual } from "node:util";
import { type Board, SYSTEM } from "../board.ts";
import { seatOf } from "../chat-definitions.ts";
import { logEvent } from "../events.ts";
import type { Task } from "../tasks/tasks.ts";

export type ProviderTrouble = "outage" | "bad_key" | "no_balance" | "unknown_model";

/** Why a role takes no work for now, through no fault of any task. */
export type Hold =
  | { kind: "no_model"; exceptApp?: string }
  | { kind: ProviderTrouble | "no_worker" | "no_queue"; detail: string; model: string; variable: string };

export function holdOn(board: Board, role: string): Hold | undefined {
  return board.store.get<{ reason: Hold }>("SELECT reason_json FROM holds WHERE role = ?", role)?.reason;
}

export function setHold(board: Board, role: string, hold: Hold | undefined): void {
  if (isDeepStrictEqual(holdOn(board, role), hold)) return;
  board.store.transaction(() => {
    if (hold) board.store.run("INSERT OR REPLACE INTO holds VALUES (?, ?)", role, JSON.stringify(hold));
    else board.store.run("DELETE FROM holds WHERE role = ?", role);
    logEvent(board, SYSTEM, "hold_changed", {}, { role, hold: hold?.kind ?? null });
  });
}

/** A task that names its own model has a hold of its own, kept under this name in place of a role's. */
export function ownHoldKey(taskId: number): string {
  return `#${taskId}`;
}

export function holdOnTask(board: Board, task: Task, role: string): Hold | undefined {
  const hasOwnModel =
    task.runId !== null && task.phase === "author" && (task.options.model ?? task.options.provider) !== undefined;
  return holdOn(board, hasOwnModel ? ownHoldKey(task.id) : seatOf(board, task.chatId, role));
}
