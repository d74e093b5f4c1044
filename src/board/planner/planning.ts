import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text/shorten.ts";
import type { Actor, Board } from "../board.ts";
import { checkLength, PLANNER } from "../board.ts";
import { FIRST_PLANNING_ID, planRef } from "../ids.ts";
import { checkMayManage } from "../permissions.ts";
import { expectPlanStatus } from "../plans/plan-life.ts";
import type { NewPlan } from "../plans/plans.ts";
import type { Origin, Plan, Request } from "../requests.ts";
import { getRequest, insertRequest, planOf } from "../requests.ts";
import { asRun, endRun } from "../runs/runs.ts";
import type { Input } from "../tasks/attachments.ts";
import { attachFile } from "../tasks/attachments.ts";
import { insertTask } from "../tasks/create.ts";
import type { Task } from "../tasks/tasks.ts";
import { changeTask, isOpen, planningTasksOf, tasksOf } from "../tasks/tasks.ts";
import type { Reply, SpeechContext } from "./conversation.ts";
import { addLine, addReply } from "./conversation.ts";

// The planner hears each message as a task of kind `planner`, and so has runs, retries and a budget like any agent.

/** Someone is waiting at the other end. */
const PLANNING_PRIORITY = 1_000_000;
const TITLE_CHARS = 60;

/** What a person has said for the planner to read. */
export interface Speech {
  text: string;
  threadId?: string | null;
  context?: SpeechContext;
}

export function askPlanner(
  board: Board,
  actor: Actor,
  speech: Speech,
  origin: Origin,
  inputs: Input[],
  pace?: NewPlan["pace"],
): Task {
  return board.store.transaction(() => {
    const request = insertRequest(board, origin);
    for (const file of inputs) attachFile(board, actor, { requestId: request.id }, file);
    return insertPlanningTask(board, actor, request, speech, pace);
  });
}

/** An answer, an afterthought or a change to a draft stays in its request, which keeps its requester and its files. */
export function continueExchange(board: Board, actor: Actor, requestId: number, speech: Speech): Task {
  return board.store.transaction(() => {
    const plan = planOf(board, requestId);
    if (plan) checkMayManage(board, actor, requestId);
    if (plan) checkRewritable(board, plan);
    const earlier = planningTasksOf(board, requestId);
    for (const task of earlier.filter(isOpen)) closePlanning(board, actor, task, "cancelled");
    const pace = plan ? undefined : earlier.at(-1)?.options.pace;
    return insertPlanningTask(board, actor, getRequest(board, requestId), speech, pace);
  });
}

/** `text` takes the place of the planner's reply. */
export function dropExchange(board: Board, actor: Actor, requestId: number, text: string): void {
  board.store.transaction(() => {
    checkMayManage(board, actor, requestId);
    const last = planningTasksOf(board, requestId).at(-1) as Task;
    closePlanning(board, actor, last, isOpen(last) ? "cancelled" : "done", { kind: "answer", text });
  });
}

function insertPlanningTask(board: Board, actor: Actor, request: Request, speech: Speech, pace: NewPlan["pace"]): Task {
  checkLength(board, speech.text);
  // A series of their own leaves no gaps in the numbers that people see.
  const id = (board.store.value<number>("SELECT max(id) FROM tasks WHERE id < 0") ?? FIRST_PLANNING_ID - 1) + 1;
  const spec = { id, kind: "planner", title: oneLine(speech.text, TITLE_CHARS), assignee: PLANNER } as const;
  const task = insertTask(board, actor, request, { ...spec, priority: PLANNING_PRIORITY, options: { pace } });
  const { threadId = null, ...said } = speech;
  addLine(board, { ...said, chatId: request.chatId, threadId, taskId: task.id, kind: "said", person: actor.id });
  return task;
}

export function replyAsPlanner(board: Board, actor: Actor, runId: number, reply: Reply): void {
  asRun(board, runId, (_run, task) => closePlanning(board, actor, task, "done", reply));
}

/** With no reply, the words are left for the request's next planner task. */
export function closePlanning(
  board: Board,
  actor: Actor,
  task: Task,
  status: "done" | "cancelled",
  reply?: Reply,
): void {
  endRun(board, task, status === "done" ? "completed" : "superseded");
  if (reply) addReply(board, task.id, reply);
  changeTask(board, actor, task, { status, dueAt: null }, "planned");
}

export const PLAN_TASKS = "(SELECT id FROM tasks WHERE request_id = ? AND kind = 'work')";

/** Replanning replaces every task, so none may be closed, or be waited for by other work. */
export function checkRewritable(board: Board, plan: Plan): void {
  const { requestId } = plan;
  expectPlanStatus(plan, "draft");
  const followed = `SELECT 1 FROM links WHERE parent_id IN ${PLAN_TASKS} AND child_id NOT IN ${PLAN_TASKS}`;
  if (
    tasksOf(board, requestId).some(({ status }) => status !== "triage") ||
    board.store.value(followed, requestId, requestId)
  )
    throw new Refusal("draft_has_work", { plan: planRef(plan.id) });
}
