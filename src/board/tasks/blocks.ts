import { Refusal } from "../../base/refusal.ts";
import type { Actor, Board } from "../board.ts";
import { taskRef } from "../ids.ts";
import { checkMayJudge, checkMayManage } from "../permissions.ts";
import { headingOf, planOf } from "../requests.ts";
import { passAgentReview } from "../review/gate.ts";
import { reopenTasks } from "../review/reopen.ts";
import { asRun, endRun } from "../runs/runs.ts";
import { addComment } from "./comments.ts";
import { resumedStatus } from "./graph.ts";
import type { TaskPatch } from "./tasks.ts";
import { type Block, changeTask, expectStatus, getTask, type Task } from "./tasks.ts";

/** A worker stops to ask a person. */
export function blockRun(board: Board, actor: Actor, runId: number, question: string): Task {
  return asRun(board, runId, (_run, task) => {
    addComment(board, actor, task.id, question, "question");
    return putBlock(board, actor, task, { kind: "question", text: question });
  });
}

/** A person stops a task until someone unblocks it. */
export function blockTask(board: Board, actor: Actor, taskId: number, reason: string): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    checkMayManage(board, actor, task.requestId);
    expectStatus(task, "todo", "scheduled", "ready", "running");
    addComment(board, actor, taskId, reason);
    return putBlock(board, actor, task, { kind: "manual", text: reason });
  });
}

function putBlock(board: Board, actor: Actor, task: Task, block: Block): Task {
  endRun(board, task, "blocked", { summary: block.text });
  const patch: TaskPatch = { status: "blocked", block, dueAt: null, isReleased: false };
  return changeTask(board, actor, task, patch, "blocked", { reason: block.text, kind: block.kind });
}

/** A person answers the question, grants another try or one more round, or starts a parked task or a draft. */
export function unblockTask(board: Board, actor: Actor, taskId: number, answer: string = ""): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    expectStatus(task, "blocked", "scheduled", "triage");
    if (actor.kind === "agent") throw new Refusal("person_only", { task: taskRef(taskId) });
    // Whoever in the chat knows the answer may give it; spending more on the task is its owners' choice.
    const isAnswer = task.block?.kind === "question" && answer.trim() !== "";
    if (!isAnswer) checkMayManage(board, actor, task.requestId);
    const redo = task.block?.kind === "rejections" ? task.block.taskIds : undefined;
    if (answer.trim() !== "") for (const id of redo ?? [taskId]) addComment(board, actor, id, answer, "answer");
    if (task.status === "triage" && planOf(board, task.requestId)?.status === "draft") {
      throw new Refusal("plan_is_draft", { plan: headingOf(board, task.requestId).ref });
    }
    const options = { ...task.options, isParked: undefined };
    const patch = { status: resumedStatus(board, task), block: null, dueAt: null, failures: 0, options };
    changeTask(board, actor, task, patch, "unblocked");
    // The count of rejections is kept, so the agent's next rejection blocks the task again.
    if (redo) reopenTasks(board, actor, redo);
    return getTask(board, taskId);
  });
}

/** Sets the reviewer agent's objections aside. The work still goes before people as a round. */
export function acceptAsItIs(board: Board, actor: Actor, taskId: number): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    if (task.block?.kind !== "rejections") throw new Refusal("nothing_to_accept", { task: taskRef(taskId) });
    const { isOverrule } = checkMayJudge(board, actor, task.requestId);
    const accepted = changeTask(board, actor, task, {}, "unblocked", { accepted: true, overrule: isOverrule });
    passAgentReview(board, actor, accepted);
    return getTask(board, taskId);
  });
}
