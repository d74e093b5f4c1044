import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, SYSTEM } from "../board.ts";
import type { EventPayloads } from "../event-payloads.ts";
import { type EventKind, logEvent } from "../events.ts";
import { planRef } from "../ids.ts";
import { checkMayManage } from "../permissions.ts";
import { findPlan, type Plan, type PlanBlocker } from "../requests.ts";
import { stopRun } from "../runs/failures.ts";
import { getRun, LOCAL_OWNER } from "../runs/runs.ts";
import { unblockTask } from "../tasks/blocks.ts";
import { addComment } from "../tasks/comments.ts";
import { holdUntilStart } from "../tasks/create.ts";
import { resumedStatus } from "../tasks/graph.ts";
import { changeTask, isOpen, planningTasksOf, type TaskOptions, tasksOf } from "../tasks/tasks.ts";
import { haltWithPlan } from "./plan-status.ts";

// A plan's own life: started, paused, stopped by a blocker, resumed.

export function getPlan(board: Board, id: number): Plan {
  const plan = findPlan(board, id);
  if (!plan) throw new Refusal("unknown_plan", { plan: planRef(id) });
  return plan;
}

export function expectPlanStatus(plan: Plan, ...expected: Plan["status"][]): void {
  if (!expected.includes(plan.status)) throw new Refusal(`plan_is_${plan.status}`, { plan: planRef(plan.id) });
}

type PlanEvent = Extract<EventKind, `plan_${string}`>;

export function changePlan<Kind extends PlanEvent>(
  board: Board,
  actor: Actor,
  plan: Plan,
  patch: Partial<Omit<Plan, "id" | "requestId">>,
  kind: Kind,
  details?: Omit<EventPayloads[Kind], "plan">,
): Plan {
  board.store.update("plans", plan.id, patch);
  logEvent<PlanEvent>(board, actor, kind, { requestId: plan.requestId }, { plan: planRef(plan.id), ...details });
  const changed = getPlan(board, plan.id);
  const isHalted = haltWithPlan(board, changed);
  // A local run keeps its steps and later goes on from them. A script that holds a claim is left to finish.
  for (const { runId } of isHalted ? tasksOf(board, plan.requestId) : []) {
    if (runId !== null && getRun(board, runId).owner === LOCAL_OWNER) stopRun(board, runId, "interrupted", "");
  }
  return changed;
}

/** `revision` is the draft that the person saw; a later one is not started on their word. */
export function startPlan(board: Board, actor: Actor, planId: number, revision?: number): Plan {
  return board.store.transaction(() => {
    const plan = getPlan(board, planId);
    if (actor.kind === "agent") throw new Refusal("person_only", { task: planRef(planId) });
    checkMayManage(board, actor, plan.requestId);
    expectPlanStatus(plan, "draft");
    const drafts = tasksOf(board, plan.requestId).filter(isOpen);
    if (planningTasksOf(board, plan.requestId).some(isOpen))
      throw new Refusal("draft_being_revised", { plan: planRef(planId) });
    if ((revision ?? plan.revision) !== plan.revision) throw new Refusal("draft_changed", { plan: planRef(planId) });
    const started = changePlan(board, actor, plan, { status: "active" }, "plan_started");
    for (const task of drafts.filter(({ status }) => status === "triage")) {
      if (!holdUntilStart(board, actor, task))
        changeTask(board, actor, task, { status: resumedStatus(board, task) }, "promoted");
    }
    return started;
  });
}

/** Makes a draft one that will move by turns alone. */
export function pacePlan(
  board: Board,
  actor: Actor,
  planId: number,
  { nextTurnAt, ...pace }: NonNullable<TaskOptions["pace"]>,
): void {
  board.store.transaction(() => {
    const plan = getPlan(board, planId);
    checkMayManage(board, actor, plan.requestId);
    expectPlanStatus(plan, "draft");
    changePlan(board, actor, plan, { pace, nextTurnAt }, "plan_paced", { pace: pace.phrase });
  });
}

export function pausePlan(board: Board, actor: Actor, planId: number): Plan {
  return board.store.transaction(() => {
    const plan = getPlan(board, planId);
    checkMayManage(board, actor, plan.requestId);
    expectPlanStatus(plan, "active");
    return changePlan(board, actor, plan, { status: "paused" }, "plan_paused");
  });
}

/** Lifts a pause, and resolves the plan's own blocker. If it has none, an answer is for its first blocked task. */
export function resumePlan(board: Board, actor: Actor, planId: number, answer: string = ""): Plan {
  return board.store.transaction(() => {
    let plan = getPlan(board, planId);
    checkMayManage(board, actor, plan.requestId);
    if (!plan.blocker) expectPlanStatus(plan, "active", "paused");
    const told = answer.trim() === "" ? [] : tasksOf(board, plan.requestId).filter(isOpen);
    const blocked = plan.blocker ? undefined : told.find(({ block }) => block);
    if (blocked) unblockTask(board, actor, blocked.id, answer);
    else for (const { id } of told) addComment(board, actor, id, answer, "answer");
    if (plan.blocker) plan = changePlan(board, actor, plan, { blocker: null }, "plan_unblocked", { answer });
    return plan.status === "paused" ? changePlan(board, actor, plan, { status: "active" }, "plan_resumed") : plan;
  });
}

/** Stops the whole plan until a person answers. A plan that is already stopped keeps its first blocker. */
export function blockPlan(board: Board, planId: number, blocker: PlanBlocker): void {
  board.store.transaction(() => {
    const plan = getPlan(board, planId);
    if (!plan.blocker) changePlan(board, SYSTEM, plan, { blocker }, "plan_blocked", blocker);
  });
}
