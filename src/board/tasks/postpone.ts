import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, SYSTEM } from "../board.ts";
import { planRef } from "../ids.ts";
import { checkMayManage } from "../permissions.ts";
import { planOf } from "../requests.ts";
import { endRun } from "../runs/runs.ts";
import { addComment } from "./comments.ts";
import { resumedStatus } from "./graph.ts";
import type { TaskPatch } from "./tasks.ts";
import { changeTask, expectStatus, getTask, type Task } from "./tasks.ts";

/** Parks a task until a time, or with none until someone unblocks it. */
export function scheduleTask(board: Board, actor: Actor, taskId: number, at: number | null, reason: string = ""): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    checkMayManage(board, actor, task.requestId);
    const plan = planOf(board, task.requestId);
    if (plan?.status === "draft") throw new Refusal("plan_is_draft", { plan: planRef(plan.id) });
    expectStatus(task, "triage", "todo", "scheduled", "ready", "running", "blocked");
    // Work that has been handed in waits for a decision, which no clock may make.
    if (task.phase !== "author" || task.block?.kind === "rejections") expectStatus(task, "ready");
    if (reason.trim() !== "") addComment(board, actor, taskId, reason);
    endRun(board, task, "superseded", { summary: reason || undefined });
    const payload = { reason: reason || null, at: at && Math.floor(at / 1000) };
    const options = { ...task.options, isParked: at === null || undefined };
    const patch: TaskPatch = { status: "scheduled", dueAt: at, block: null, options };
    return changeTask(board, actor, task, patch, "scheduled", payload);
  });
}

export function releaseDueTasks(board: Board): void {
  const due = (): Task[] =>
    board.store.all("SELECT * FROM tasks INDEXED BY tasks_due WHERE due_at <= ? AND status = 'scheduled'", board.now());
  if (due().length === 0) return;
  board.store.transaction(() => {
    for (const task of due())
      changeTask(board, SYSTEM, task, { status: resumedStatus(board, task), dueAt: null }, "promoted");
  });
}
