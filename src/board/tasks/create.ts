import { Refusal } from "../../base/refusal.ts";
import { firstCharacters, isLongerThan } from "../../base/text/characters.ts";
import type { StoredFile } from "../../store/files.ts";
import { type Actor, type Board, checkLength } from "../board.ts";
import { getChat } from "../chats.ts";
import { personAssigned, taskRef } from "../ids.ts";
import { checkMayManage } from "../permissions.ts";
import { insertRequest, type Origin, planOf, type Request } from "../requests.ts";
import { newChase } from "../todos/deadlines.ts";
import type { Input } from "./attachments.ts";
import { attachFile } from "./attachments.ts";
import {
  type Block,
  changeTask,
  type Deadline,
  getTask,
  isFinished,
  isOpen,
  logTaskEvent,
  type Task,
  type TaskOptions,
} from "./tasks.ts";

const DEFAULT_PRIORITY = 50;

export interface NewTask {
  /** Only for a planning task. */
  id?: number;
  kind?: Task["kind"];
  /** For this task alone. */
  inputs?: Input[];
  title: string;
  body?: string;
  acceptance?: string;
  assignee: string | null;
  priority?: number;
  parents?: number[];
  isCheckpoint?: boolean;
  isTodo?: boolean;
  deadline?: Deadline | null;
  /** Keeps the task from starting by itself. */
  inert?: { status: "triage" } | { status: "blocked"; reason: string };
  /** A second task with the same key, in the same chat, is the first one again. */
  idempotencyKey?: string;
  options?: TaskOptions;
}

/** Makes a request of one task. */
export function createTask(board: Board, actor: Actor, spec: NewTask, origin: Origin, inputs: StoredFile[] = []): Task {
  return board.store.transaction(() => {
    const sql =
      "SELECT * FROM tasks INDEXED BY tasks_by_key WHERE idempotency_key = ? AND chat_id IS ? AND status <> 'archived'";
    const existing = spec.idempotencyKey && board.store.get<Task>(sql, spec.idempotencyKey, origin.chatId ?? null);
    if (existing) return existing;
    const request = insertRequest(board, origin);
    const task = insertTask(board, actor, request, spec);
    for (const file of inputs) attachFile(board, actor, { requestId: request.id, taskId: task.id }, file);
    return task;
  });
}

export function insertTask(board: Board, actor: Actor, request: Request, spec: NewTask): Task {
  const { title, body } = fitTitle(board, spec.title, spec.body ?? "");
  checkLength(board, spec.acceptance ?? "");
  checkAssignable(board, spec.assignee, request);
  const parents = [...new Set(spec.parents)].map((id) => checkParent(board, actor, id, request.chatId));
  const { inert } = spec;
  const plan = planOf(board, request.id);
  const id = board.store.insert("tasks", {
    id: spec.id,
    kind: spec.kind,
    request_id: request.id,
    chat_id: request.chatId,
    title,
    body,
    acceptance: spec.acceptance ?? "",
    assignee: spec.assignee,
    priority: spec.priority ?? DEFAULT_PRIORITY,
    status:
      inert?.status ??
      (parents.every(isFinished) ? (plan?.pace && spec.kind !== "planner" ? "scheduled" : "ready") : "todo"),
    is_halted: plan?.status === "paused" || Boolean(plan?.blocker),
    block_json: inert?.status === "blocked" ? ({ kind: "manual", text: inert.reason } satisfies Block) : null,
    is_checkpoint: spec.isCheckpoint ?? false,
    is_todo: spec.isTodo ?? false,
    is_final: spec.isTodo ? false : null,
    deadline_json: spec.deadline ?? null,
    chase_json: spec.deadline ? newChase(board, request.chatId) : null,
    options_json: spec.options ?? {},
    idempotency_key: spec.idempotencyKey || null,
    created_by: actor.id,
    created_at: board.now(),
    updated_at: board.now(),
  });
  for (const parent of parents) board.store.insert("links", { parent_id: parent.id, child_id: id });
  const task = getTask(board, id);
  const parentRefs = parents.map((parent) => taskRef(parent.id));
  logTaskEvent(board, actor, task, "created", { assignee: task.assignee, status: task.status, parents: parentRefs });
  for (const file of spec.inputs ?? []) attachFile(board, actor, { requestId: request.id, taskId: id }, file);
  return inert ? task : (holdUntilStart(board, actor, task) ?? task);
}

/** Schedules a task whose start is still to come, and returns it. */
export function holdUntilStart(board: Board, actor: Actor, task: Task): Task | undefined {
  const { startAt = 0 } = task.options;
  if (startAt <= board.now()) return undefined;
  const payload = { reason: null, at: Math.floor(startAt / 1000) };
  return changeTask(board, actor, task, { status: "scheduled", dueAt: startAt }, "scheduled", payload);
}

/** A person is told of their task in its chat, so it must have one that they can be in. */
export function checkAssignable(board: Board, assignee: string | null, { chatId, requester }: Request): void {
  const person = personAssigned(assignee);
  if (!person) return;
  if (chatId === null) throw new Refusal("person_needs_chat");
  if (requester !== null && person !== requester && getChat(board, chatId).isDirect)
    throw new Refusal("person_needs_group");
}

/** Files flow along links, so a link never crosses from one chat to another. */
export function checkParent(board: Board, actor: Actor, id: number, chatId: string | null): Task {
  const parent = getTask(board, id);
  if (parent.chatId !== chatId) throw new Refusal("parent_in_other_chat", { task: taskRef(id) });
  // A child takes the place of its parent's own review and delivery, which is not a bystander's call.
  if (isOpen(parent) && parent.isFinal === null) checkMayManage(board, actor, parent.requestId);
  return parent;
}

/** A title is one short line. Whatever it cannot hold moves, as typed, to the head of the body. */
export function fitTitle(board: Board, typed: string, body: string): { title: string; body: string } {
  const text = typed.trim();
  if (text === "") throw new Refusal("empty_title");
  const line = (text.split(/[\r\n]/, 1)[0] ?? "").trim();
  const limit = board.limits.title_chars;
  const title = isLongerThan(line, limit) ? `${firstCharacters(line, limit - 1).join("")}…` : line;
  const whole = title === text ? body : [text, body].filter(Boolean).join("\n\n");
  checkLength(board, whole);
  return { title, body: whole };
}
