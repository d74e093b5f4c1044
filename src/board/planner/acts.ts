import type { Actor, Board } from "../board.ts";
import { getTask, isOpen, logTaskEvent } from "../tasks/tasks.ts";
import { closePlanning } from "./planning.ts";

// An act is a chat command that is run for a person who said it in words, or that is offered to them as a button.

export interface Act<Message = unknown> {
  id: number;
  /** The planner's task for the words. */
  taskId: number;
  /** As people are shown it. */
  command: string;
  /** The command as a chat message, which the board keeps without reading. */
  message: Message;
  /**
   * `quote` is what a reply to the quoted card usually means, offered if the planner does nothing about that card.
   * `guess` is offered only while no model can be asked.
   */
  origin: "planner" | "quote" | "guess";
  state: "pending" | "offered" | "done" | "refused";
  /** What the command itself answered. */
  result: string;
}

/** The same command a second time is the first one again, which is how an act outlives a restart. */
export function addAct(board: Board, act: Pick<Act, "taskId" | "command" | "message" | "origin">): Act {
  const { taskId, command, message, origin } = act;
  board.store.run(
    "INSERT OR IGNORE INTO acts (task_id, command, message_json, origin, state, created_at) VALUES (?, ?, ?, ?, ?, ?)",
    ...[taskId, command, JSON.stringify(message), origin, origin === "planner" ? "pending" : "offered", board.now()],
  );
  const sql = "SELECT * FROM acts WHERE task_id = ? AND origin = ? AND command = ?";
  return board.store.get(sql, taskId, origin, command) as Act;
}

export function findAct<Message>(board: Board, id: number): Act<Message> | undefined {
  return board.store.get("SELECT * FROM acts WHERE id = ?", id);
}

export function actsOf(board: Board, taskId: number): Act[] {
  return board.store.all("SELECT * FROM acts WHERE task_id = ? ORDER BY id", taskId);
}

export function settleAct(board: Board, actor: Actor, act: Act, state: Act["state"], result: string): void {
  board.store.transaction(() => {
    board.store.update("acts", act.id, { state, result });
    const task = getTask(board, act.taskId);
    logTaskEvent(board, actor, task, "acted", { state });
    // The person has tapped a meaning while the planner waited for its model, so the words are dealt with.
    if (state === "done" && act.origin !== "planner" && isOpen(task))
      closePlanning(board, actor, task, "cancelled", { kind: "answer", text: "" });
  });
}
