import { Refusal } from "../../base/refusal.ts";
import type { StoredFile } from "../../store/files.ts";
import { type Actor, type Board, checkLength } from "../board.ts";
import { logEvent } from "../events.ts";
import { planRef, taskRef } from "../ids.ts";
import { getRequest, insertRequest, type Origin, type Plan, planOf, type Request } from "../requests.ts";
import { insertVersion } from "../review/versions.ts";
import { asRun } from "../runs/runs.ts";
import { attachFile } from "../tasks/attachments.ts";
import { fitTitle, insertTask, type NewTask } from "../tasks/create.ts";
import type { TaskPatch } from "../tasks/tasks.ts";
import { changeTask, isAbandoned, type Task, type TaskOptions, tasksOf } from "../tasks/tasks.ts";

export interface Linked {
  key: string;
  /** The keys of other tasks of the plan. */
  parents: string[];
}

export type PlanTask = Omit<NewTask, "parents"> &
  Linked & {
    /** Set for a task that was done before the plan was adopted. */
    finished?: { summary: string };
  };

export interface NewPlan {
  title?: string;
  goal: string;
  flow?: string;
  steps: PlanTask[];
  /** A draft runs nothing until a person starts it. */
  isDraft?: boolean;
  pace?: TaskOptions["pace"];
}

/** Makes the whole plan or nothing. The inputs go to every task. */
export function createPlan(board: Board, actor: Actor, spec: NewPlan, origin: Origin, inputs: StoredFile[] = []): Plan {
  return board.store.transaction(() => {
    const request = insertRequest(board, origin);
    const plan = insertPlan(board, actor, request, spec);
    insertPlanTasks(board, actor, request, spec.steps, spec.isDraft ?? false);
    for (const file of inputs) attachFile(board, actor, { requestId: request.id }, file);
    if (!spec.isDraft) logEvent(board, actor, "plan_started", { requestId: request.id }, { plan: planRef(plan.id) });
    return plan;
  });
}

export function insertPlan(board: Board, actor: Actor, request: Request, spec: Omit<NewPlan, "steps">): Plan {
  checkLength(board, spec.goal);
  const { nextTurnAt, ...pace } = spec.pace ?? {};
  const id = board.store.insert("plans", {
    request_id: request.id,
    title: fitTitle(board, spec.title ?? spec.goal, "").title,
    goal: spec.goal,
    flow: spec.flow,
    status: spec.isDraft ? "draft" : "active",
    pace_json: spec.pace ? pace : null,
    next_turn_at: nextTurnAt,
  });
  logEvent(board, actor, "plan_created", { requestId: request.id }, { plan: planRef(id) });
  return planOf(board, request.id) as Plan;
}

export function insertPlanTasks(
  board: Board,
  actor: Actor,
  request: Request,
  steps: PlanTask[],
  isDraft: boolean,
): void {
  const limit = board.limits.plan_tasks;
  if (steps.length > limit) throw new Refusal("plan_too_large", { limit });
  const ids = new Map<string, number>();
  for (const { key, parents, finished, ...step } of parentsFirst(steps)) {
    const task = insertTask(board, actor, request, {
      ...step,
      inert: isDraft ? { status: "triage" } : undefined,
      parents: parents.map((parent) => ids.get(parent) as number),
      options: { ...step.options, key },
    });
    ids.set(key, task.id);
    if (!finished) continue;
    const work = { files: [], artifacts: null, message: null, metadata: null, ...finished };
    const versionId = insertVersion(board, actor, task, work);
    const patch: TaskPatch = { status: "done", isFinal: false, versionId, completedAt: board.now() };
    changeTask(board, actor, task, patch, "completed", { ...finished, adopted: true });
  }
}

/** The steps, with those that follow no other put off until the time. */
export function startingAt(steps: PlanTask[], startAt: number | undefined): PlanTask[] {
  return steps.map((step) => (step.parents.length > 0 ? step : { ...step, options: { ...step.options, startAt } }));
}

/** The time that a request was asked to wait for, if that is still to come. */
export function laterStartOf(board: Board, requestId: number): number | undefined {
  return tasksOf(board, requestId).find(({ options }) => (options.startAt ?? 0) > board.now())?.options.startAt;
}

/** The steps in their own order, except that each follows its parents. Refuses what cannot be so ordered. */
export function parentsFirst<Item extends Linked>(steps: Item[]): Item[] {
  if (steps.length === 0) throw new Refusal("plan_empty");
  const byKey = new Map<string, Item>();
  for (const step of steps) {
    if (byKey.has(step.key)) throw new Refusal("step_twice", { key: step.key });
    byKey.set(step.key, step);
  }
  const ordered = new Set<Item>();
  const visit = (step: Item, below: string[]): void => {
    if (below.includes(step.key))
      throw new Refusal("cycle", { path: [step.key, ...below.slice(0, below.indexOf(step.key) + 1)].join(" → ") });
    if (ordered.has(step)) return;
    for (const key of step.parents) {
      const parent = byKey.get(key);
      if (!parent) throw new Refusal("unknown_step", { key, choices: [...byKey.keys()] });
      visit(parent, [step.key, ...below]);
    }
    ordered.add(step);
  };
  for (const step of steps) visit(step, []);
  return [...ordered];
}

/** An agent splits its work. The new task joins its request, which thereby becomes a plan, and shares its budget and review. */
export function addSubtask(board: Board, actor: Actor, runId: number, spec: NewTask): Task {
  return asRun(board, runId, (_run, task) => {
    const tasks = tasksOf(board, task.requestId);
    const key = `${taskRef(task.id)}/${spec.title.trim()}`;
    // A run that is retried or sent back asks for the same tasks again.
    const existing = tasks.find((other) => other.options.key === key && !isAbandoned(other));
    if (existing) return existing;
    const { subtasks, plan_tasks } = board.limits;
    if (tasks.filter(({ options }) => options.madeBy).length >= subtasks)
      throw new Refusal("too_many_subtasks", { limit: subtasks });
    if (tasks.length >= plan_tasks) throw new Refusal("plan_too_large", { limit: plan_tasks });
    const stranger = spec.parents?.find((id) => !tasks.some((other) => other.id === id));
    if (stranger) throw new Refusal("parent_in_other_request", { task: taskRef(stranger) });
    const request = getRequest(board, task.requestId);
    if (!planOf(board, task.requestId)) {
      const plan = insertPlan(board, actor, request, { title: task.title, goal: task.body || task.title });
      logEvent(board, actor, "plan_started", { requestId: task.requestId }, { plan: planRef(plan.id) });
    }
    const site = task.options.site && { ...task.options.site, branch: undefined };
    const priority = Math.min(spec.priority ?? task.priority, task.priority);
    const options = { ...spec.options, key, site, madeBy: task.id };
    return insertTask(board, actor, request, { ...spec, priority, options });
  });
}
