import { oneLine } from "../base/text/shorten.ts";
import type { Board } from "../board/board.ts";
import { type EventKind, follow } from "../board/events.ts";
import { planOf } from "../board/requests.ts";
import { findTask, hadNothingNew, isOpen, type Task } from "../board/tasks/tasks.ts";
import { getFiled } from "./memory.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";
import { addToIndex, removeFromIndex } from "./search-index.ts";

export interface NewRecord extends Outcome, Pick<Task, "chatId" | "requestId" | "title" | "status"> {
  taskId: number;
  topic: string;
  createdAt: number;
}

/** A closed task can still be edited, and one may be imported closed. */
const CHANGES_A_RECORD: readonly EventKind[] = ["completed", "cancelled", "archived", "imported", "edited", "restored"];
const TOPIC_CHARS = 300;

/** Takes the next batch of the event log, and leaves one record for each task that it closed. */
export function recordOutcomes(board: Board, receiptOf: (requestId: number) => string | undefined): void {
  follow(board, "memory", (events) => {
    const taskIds = events.flatMap(({ kind, taskId }) => (CHANGES_A_RECORD.includes(kind) ? (taskId ?? []) : []));
    const tasks = [...new Set(taskIds)]
      .flatMap((id) => findTask(board, id) ?? [])
      .filter((task) => !isOpen(task) && task.kind !== "planner" && !task.isTodo && !hadNothingNew(task));
    for (const task of tasks) if (!isForgotten(board, task.id)) saveRecord(board, recordOf(board, task));
    // A plan's receipt changes as it goes on, so its earlier records get the new one too.
    for (const id of new Set(tasks.map((task) => task.requestId))) {
      board.store.run("UPDATE memories SET receipt = ? WHERE request_id = ?", receiptOf(id) ?? null, id);
    }
  });
}

/** A task's second record takes the place, and the id, of its first. */
export function saveRecord(board: Board, record: NewRecord): number {
  const { store } = board;
  const columns = {
    kind: "outcome",
    chat_id: record.chatId,
    request_id: record.requestId,
    task_id: record.taskId,
    title: record.title,
    topic: record.topic,
    status: record.status,
    tried_json: record.tried,
    failed_json: record.failed,
    worked: record.worked,
    rejections_json: record.rejections,
    created_at: record.createdAt,
  };
  const earlier = store.value<number>("SELECT id FROM memories WHERE task_id = ?", record.taskId);
  if (earlier !== undefined) {
    removeFromIndex(board, earlier);
    store.update("memories", earlier, columns);
  }
  const id = earlier ?? store.insert("memories", columns);
  addToIndex(board, getFiled(board, id), record.chatId, record.isRejectedByPerson);
  return id;
}

/** Removes a rule or a record. The task that a record came from stays on the board. */
export function forget(board: Board, id: number): void {
  const { store } = board;
  store.transaction(() => {
    store.run("INSERT INTO forgotten_tasks SELECT task_id FROM memories WHERE id = ? AND task_id IS NOT NULL", id);
    removeFromIndex(board, id);
    store.run("DELETE FROM memories WHERE id = ?", id);
  });
}

function recordOf(board: Board, task: Task): NewRecord {
  const { id: taskId, chatId, requestId, title, status } = task;
  const asked = [task.body, planOf(board, requestId)?.goal ?? ""].map((text) => oneLine(text, TOPIC_CHARS));
  const topic = [...new Set(asked)].filter((text) => text !== "" && text !== title).join("\n");
  const createdAt = task.completedAt ?? task.updatedAt;
  return { ...outcomeOf(board, task), taskId, chatId, requestId, title, status, topic, createdAt };
}

function isForgotten(board: Board, taskId: number): boolean {
  return board.store.value("SELECT 1 FROM forgotten_tasks WHERE task_id = ?", taskId) !== undefined;
}
