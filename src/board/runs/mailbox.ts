import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, checkLength, REVIEWER } from "../board.ts";
import { taskRef } from "../ids.ts";
import { getTask, isOpen, logTaskEvent, tasksOf } from "../tasks/tasks.ts";
import { asRun, type Run } from "./runs.ts";

/** One agent's note to another. It stays within its chat, and is never shown there. */
export interface Note {
  id: number;
  fromTask: number;
  fromRole: string;
  /** Unset until some task of the role takes it. */
  toTask: number | null;
  toRole: string | null;
  body: string;
  createdAt: number;
}

/** A note to a role is for that role's open tasks in the same request, or with none for its next run in the chat. */
export function sendNote(
  board: Board,
  actor: Actor,
  runId: number,
  to: { role: string } | { taskId: number },
  body: string,
): void {
  checkLength(board, body);
  asRun(board, runId, (run, task) => {
    const role = "role" in to ? to.role : null;
    const open = tasksOf(board, task.requestId).filter(isOpen);
    const inRole = open.filter((other) => other.assignee === role && (other.id !== task.id || run.isReview));
    const recipients = "taskId" in to ? [getTask(board, to.taskId)] : role === REVIEWER ? open : inRole;
    for (const recipient of recipients.length > 0 ? recipients : [undefined]) {
      if (recipient && recipient.chatId !== task.chatId)
        throw new Refusal("unknown_task", { task: taskRef(recipient.id) });
      const address = { toTask: recipient?.id, toRole: role, chatId: task.chatId };
      board.store.insert("notes", { fromTask: task.id, fromRole: actor.id, ...address, body, createdAt: board.now() });
    }
    logTaskEvent(board, actor, task, "note_sent", { to: "taskId" in to ? taskRef(to.taskId) : role });
  });
}

/** All the notes for this run's task and role, after making those that waited for the role its own. */
export function takeNotes(board: Board, run: Run): Note[] {
  const waiting =
    "to_task IS NULL AND to_role = ? AND from_task <> ? AND chat_id IS (SELECT chat_id FROM tasks WHERE id = ?)";
  const params = [run.role, run.taskId, run.taskId];
  if (board.store.value(`SELECT 1 FROM notes WHERE ${waiting}`, ...params)) {
    asRun(board, run.id, () => board.store.run(`UPDATE notes SET to_task = ? WHERE ${waiting}`, run.taskId, ...params));
  }
  return notesFor(board, run.taskId, run.role);
}

export function notesFor(board: Board, taskId: number, role: string | null): Note[] {
  return board.store.all(
    "SELECT * FROM notes WHERE to_task = ? AND (to_role IS NULL OR to_role = ?) ORDER BY id",
    taskId,
    role,
  );
}

/** The notes that the task sent or received. */
export function notesOf(board: Board, taskId: number): Note[] {
  return board.store.all("SELECT * FROM notes WHERE to_task = ? OR from_task = ? ORDER BY id", taskId, taskId);
}
