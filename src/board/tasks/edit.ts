import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, checkLength, REVIEWER } from "../board.ts";
import { personAssigned, taskRef } from "../ids.ts";
import { checkMayManage } from "../permissions.ts";
import { getRequest } from "../requests.ts";
import { endRun } from "../runs/runs.ts";
import { checkMayMove, newChase } from "../todos/deadlines.ts";
import { checkAssignable, fitTitle } from "./create.ts";
import { resumedStatus } from "./graph.ts";
import type { TaskPatch } from "./tasks.ts";
import { changeTask, expectStatus, getTask, isFinished, type Task, type TaskOptions } from "./tasks.ts";

export type Edit = Partial<Pick<Task, "title" | "body" | "acceptance" | "priority">> &
  Pick<TaskOptions, "result" | "handoff" | "model">;

/** The event keeps each changed field's old and new value. */
export function editTask(board: Board, actor: Actor, taskId: number, edit: Edit): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    checkMayManage(board, actor, task.requestId);
    if (edit.handoff && !isFinished(task)) expectStatus(task, "done");
    for (const text of [edit.acceptance, edit.result, edit.handoff?.summary]) checkLength(board, text ?? "");
    const fields = {
      ...fitTitle(board, edit.title ?? task.title, edit.body ?? task.body),
      acceptance: edit.acceptance ?? task.acceptance,
      priority: edit.priority ?? task.priority,
    };
    const options = {
      result: edit.result ?? task.options.result,
      model: edit.model ?? task.options.model,
      handoff: edit.handoff ? { ...task.options.handoff, ...edit.handoff } : task.options.handoff,
    };
    const before: Record<string, unknown> = { ...task, ...task.options };
    const changes = Object.entries({ ...fields, ...options })
      .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]))
      .map(([name, value]) => [name, { from: before[name] ?? null, to: value }]);
    if (changes.length === 0) return task;
    const patch: TaskPatch = { ...fields, options: { ...task.options, ...options } };
    return changeTask(board, actor, task, patch, "edited", Object.fromEntries(changes));
  });
}

/** A running task changes hands only with `reclaim`, which stops its run. */
export function assignTask(
  board: Board,
  actor: Actor,
  taskId: number,
  assignee: string | null,
  reclaim: boolean = false,
): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    checkMayMove(board, actor, task);
    if (task.isTodo && !personAssigned(assignee)) throw new Refusal("todo_needs_person");
    checkAssignable(board, assignee, getRequest(board, task.requestId));
    if (task.assignee === assignee) return task;
    expectStatus(task, "triage", "todo", "scheduled", "ready", "running", "blocked");
    if (task.status === "running" && !reclaim) throw new Refusal("running_needs_reclaim", { task: taskRef(taskId) });
    // A reviewer task judges its parents' work and has none of its own, so work under way cannot become one.
    const changesKind = (task.assignee === REVIEWER) !== (assignee === REVIEWER);
    if (changesKind && task.versionId !== null) throw new Refusal("already_started", { task: taskRef(taskId) });
    endRun(board, task, "superseded");
    const status = task.status === "running" ? resumedStatus(board, task) : task.status;
    const payload = { assignee, from: task.assignee };
    // The new owner gets a nudge of their own.
    const chase = task.chase && newChase(board, task.chatId);
    return changeTask(board, actor, task, { assignee, status, chase, failures: 0 }, "assigned", payload);
  });
}

/** Takes a task from its run and puts it back in line. */
export function reclaimTask(board: Board, actor: Actor, taskId: number, reason?: string): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    checkMayManage(board, actor, task.requestId);
    if (task.runId === null) expectStatus(task, "running");
    endRun(board, task, "superseded", { summary: reason });
    const payload = { outcome: "superseded", reason };
    return changeTask(board, actor, task, { status: resumedStatus(board, task) }, "run_stopped", payload);
  });
}
