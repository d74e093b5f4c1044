import type { StoredFile } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";
import { attachFile } from "./attachments.ts";
import { type Actor, type Board, checkLength } from "./board.ts";
import { taskRef } from "./ids.ts";
import { insertRequest, type Origin, type Request } from "./requests.ts";
import { findTask, getTask, isFinished, logTaskEvent, type Task, type TaskOptions } from "./tasks.ts";

export const DEFAULT_PRIORITY = 50;

export interface NewTask {
  title: string;
  body?: string;
  acceptance?: string;
  assignee: string | null;
  priority?: number;
  parents?: number[];
  isCheckpoint?: boolean;
  options?: TaskOptions;
}

/** Makes a request of one task. */
export function createTask(
  board: Board,
  actor: Actor,
  draft: NewTask,
  origin: Origin,
  inputs: StoredFile[] = [],
): Task {
  return board.store.transaction(() => {
    const request = insertRequest(board, origin);
    const task = insertTask(board, actor, request, draft);
    for (const file of inputs) attachFile(board, actor, { requestId: request.id, taskId: task.id }, file);
    return task;
  });
}

export function insertTask(board: Board, actor: Actor, request: Request, draft: NewTask): Task {
  const { title, body } = fitTitle(board, draft.title, draft.body ?? "");
  const parents = [...new Set(draft.parents)].map((id) => parentInChat(board, id, request.chatId));
  const id = board.store.insert("tasks", {
    request_id: request.id,
    chat_id: request.chatId,
    title,
    body,
    acceptance: draft.acceptance ?? "",
    assignee: draft.assignee,
    priority: draft.priority ?? DEFAULT_PRIORITY,
    status: parents.every(isFinished) ? "ready" : "todo",
    is_checkpoint: draft.isCheckpoint ?? false,
    options_json: draft.options ?? {},
    created_by: actor.id,
    created_at: board.now(),
    updated_at: board.now(),
  });
  for (const parent of parents) board.store.insert("links", { parent_id: parent.id, child_id: id });
  const task = getTask(board, id);
  const parentRefs = parents.map((parent) => taskRef(parent.id));
  logTaskEvent(board, actor, task, "created", { assignee: task.assignee, status: task.status, parents: parentRefs });
  return task;
}

/** Files flow along links, so a link never crosses from one chat to another. */
export function parentInChat(board: Board, id: number, chatId: string | null): Task {
  const parent = findTask(board, id);
  if (!parent) throw new Refusal("unknown_task", { task: taskRef(id) });
  if (parent.chatId !== chatId) throw new Refusal("parent_in_other_chat", { task: taskRef(id) });
  return parent;
}

/** A title is one short line. Whatever it cannot hold moves, as typed, to the head of the body. */
export function fitTitle(board: Board, typed: string, body: string): { title: string; body: string } {
  const text = typed.trim();
  if (text === "") throw new Refusal("empty_title");
  const line = [...(text.split(/[\r\n]/, 1)[0] ?? "").trim()];
  const limit = board.limits.title_chars;
  const title = line.length > limit ? `${line.slice(0, limit - 1).join("")}…` : line.join("");
  const whole = title === text ? body : [text, body].filter(Boolean).join("\n\n");
  checkLength(board, whole);
  return { title, body: whole };
}
