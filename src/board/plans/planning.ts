import { Refusal } from "../../base/refusal.ts";
import type { StoredFile } from "../../store/files.ts";
import { type Actor, type Board, PLANNER } from "../board.ts";
import { FIRST_PLANNING_ID, planRef } from "../ids.ts";
import { checkMayManage } from "../permissions.ts";
import { getRequest, insertRequest, type Origin, type Plan, planOf, type Request } from "../requests.ts";
import { asRun, endRun } from "../runs/runs.ts";
import { attachFile } from "../tasks/attachments.ts";
import { commentsOf } from "../tasks/comments.ts";
import { insertTask } from "../tasks/create.ts";
import { changeTask, isOpen, planningTasksOf, type Task, type TaskOptions, tasksOf } from "../tasks/tasks.ts";
import { changePlan, expectPlanStatus, getPlan } from "./plan-life.ts";
import { insertPlan, insertPlanTasks, type NewPlan, type PlanTask, parentsFirst } from "./plans.ts";

// The planner works on a task like any agent, and so has runs, retries and a budget. But that task is no step of
// the work: its id is below zero, where no list shows it and nobody can name it.

/** Above any work, because a person is waiting for the planner's reply. */
const PLANNING_PRIORITY = 1_000_000;
const PLAN_TASKS = "(SELECT id FROM tasks WHERE request_id = ? AND id > 0)";

export function askPlanner(
  board: Board,
  actor: Actor,
  words: string,
  origin: Origin,
  inputs: StoredFile[],
  pace?: NewPlan["pace"],
): Task {
  return board.store.transaction(() => {
    const request = insertRequest(board, origin);
    for (const file of inputs) attachFile(board, actor, { requestId: request.id }, file);
    return insertPlanningTask(board, actor, request, words, { pace });
  });
}

/** A second change asked for while the first is being made joins it. */
export function askToRevise(board: Board, actor: Actor, planId: number, words: string): Task {
  return board.store.transaction(() => {
    const plan = getPlan(board, planId);
    checkMayManage(board, actor, plan.requestId);
    checkRewritable(board, plan);
    const pending = planningTasksOf(board, plan.requestId).filter(isOpen);
    for (const task of pending) closePlanning(board, actor, task, "cancelled");
    const all = [...pending.map(wordsOf), words].join("\n");
    return insertPlanningTask(board, actor, getRequest(board, plan.requestId), all, {});
  });
}

/** What a request waits for from its requester before any work starts. */
export function awaitedOf(board: Board, requestId: number): "draft" | "question" | undefined {
  const last = planningTasksOf(board, requestId).at(-1);
  const plan = planOf(board, requestId);
  if (last && isOpen(last)) return undefined;
  if (plan) return plan.status === "draft" ? "draft" : undefined;
  return last?.options.reply?.isQuestion ? "question" : undefined;
}

/** What was said and answered so far, for the planner to go on from. */
export function exchangeOf(task: Task): string {
  return task.options.reply ? `${wordsOf(task)}\n\n> ${task.options.reply.text}` : wordsOf(task);
}

/** An answer or an afterthought stays in its request, which so keeps its requester, files and schedule. */
export function continueExchange(board: Board, actor: Actor, last: Task, words: string): Task {
  return board.store.transaction(() => {
    if (isOpen(last)) closePlanning(board, actor, last, "cancelled");
    const request = getRequest(board, last.requestId);
    return insertPlanningTask(board, actor, request, `${exchangeOf(last)}\n\n${words}`, { pace: last.options.pace });
  });
}

/** `text` takes the place of the planner's reply. */
export function dropExchange(board: Board, actor: Actor, last: Task, text: string): void {
  board.store.transaction(() => {
    checkMayManage(board, actor, last.requestId);
    closePlanning(board, actor, last, isOpen(last) ? "cancelled" : "done", { text, isQuestion: false });
  });
}

function insertPlanningTask(board: Board, actor: Actor, request: Request, words: string, options: TaskOptions): Task {
  const id = (board.store.value<number>("SELECT max(id) FROM tasks WHERE id < 0") ?? FIRST_PLANNING_ID - 1) + 1;
  const draft = {
    id,
    title: words,
    assignee: PLANNER,
    priority: PLANNING_PRIORITY,
    options: { ...options, isPlanning: true },
  };
  return insertTask(board, actor, request, draft);
}

/** All that the person said. */
export function wordsOf(task: Task): string {
  return task.body || task.title;
}

/** The planner answers, or asks, in words. */
export function replyAsPlanner(board: Board, actor: Actor, runId: number, text: string, isQuestion: boolean): void {
  asRun(board, runId, (_run, task) => closePlanning(board, actor, task, "done", { text, isQuestion }));
}

export function closePlanning(
  board: Board,
  actor: Actor,
  task: Task,
  status: "done" | "cancelled",
  reply?: TaskOptions["reply"],
): void {
  endRun(board, task, status === "done" ? "completed" : "superseded", { summary: reply?.text });
  changeTask(board, actor, task, { status, dueAt: null, options: { ...task.options, reply } }, "planned");
}

/** Makes a draft, or replaces the one being revised. A single task needs no plan, and starts at once. */
export function proposePlan(board: Board, actor: Actor, runId: number, title: string, steps: PlanTask[]): void {
  asRun(board, runId, (_run, task) => {
    const request = getRequest(board, task.requestId);
    const [only, second] = parentsFirst(steps);
    const draft = planOf(board, request.id);
    const { pace } = task.options;
    if (draft) {
      checkRewritable(board, draft);
      // The goal is in every brief, so comments outlive the tasks that they were made on.
      const goal = [draft.goal, ...commentsOnDraft(board, request.id), wordsOf(task)].join("\n\n");
      removePlanTasks(board, request.id);
      insertPlanTasks(board, actor, request, steps, true);
      const patch = { title, goal, revision: draft.revision + 1, revisedAt: board.now() };
      changePlan(board, actor, draft, patch, "plan_revised");
    } else if (only && !second && !pace) {
      // With no plan to hold the goal, the person's own words go with the task.
      insertTask(board, actor, request, {
        ...only,
        parents: [],
        body: [wordsOf(task), only.body].filter(Boolean).join("\n\n"),
      });
    } else {
      insertPlan(board, actor, request, { title, goal: wordsOf(task), isDraft: true, pace });
      insertPlanTasks(board, actor, request, steps, true);
    }
    closePlanning(board, actor, task, "done");
  });
}

/** A comment that is on only some of the draft's tasks starts with their titles. */
export function commentsOnDraft(board: Board, requestId: number): string[] {
  const steps = tasksOf(board, requestId);
  const titles = new Map<string, Set<string>>();
  for (const { id, title } of steps)
    for (const { body } of commentsOf(board, id)) titles.set(body, (titles.get(body) ?? new Set()).add(title));
  return [...titles].map(([body, on]) =>
    steps.every(({ title }) => on.has(title)) ? body : `[${[...on].join(", ")}] ${body}`,
  );
}

/** Replanning replaces every task, so none may be closed, or be waited for by other work. */
function checkRewritable(board: Board, plan: Plan): void {
  const { requestId } = plan;
  expectPlanStatus(plan, "draft");
  const followed = `SELECT 1 FROM links WHERE parent_id IN ${PLAN_TASKS} AND child_id NOT IN ${PLAN_TASKS}`;
  if (
    tasksOf(board, requestId).some(({ status }) => status !== "triage") ||
    board.store.value(followed, requestId, requestId)
  )
    throw new Refusal("draft_has_work", { plan: planRef(plan.id) });
}

/** Tasks that never ran leave nothing to keep but their events. */
function removePlanTasks({ store }: Board, requestId: number): void {
  store.run(`DELETE FROM links WHERE child_id IN ${PLAN_TASKS}`, requestId);
  store.run(`DELETE FROM comments WHERE task_id IN ${PLAN_TASKS}`, requestId);
  store.run(`DELETE FROM notes WHERE to_task IN ${PLAN_TASKS}`, requestId);
  for (const table of ["attachments", "events"])
    store.run(
      `UPDATE ${table} SET task_id = NULL WHERE request_id = ? AND task_id IN ${PLAN_TASKS}`,
      requestId,
      requestId,
    );
  store.run("DELETE FROM tasks WHERE request_id = ? AND id > 0", requestId);
}

/** The chat's latest exchanges with the planner, newest first. */
export function recentPlanning(board: Board, chatId: string | null, since: number, limit: number): Task[] {
  const sql = "SELECT * FROM tasks WHERE chat_id IS ? AND status = 'done' AND id < 0 ORDER BY id DESC LIMIT ?";
  return board.store.all<Task>(sql, chatId, limit).filter(({ createdAt }) => createdAt >= since);
}
