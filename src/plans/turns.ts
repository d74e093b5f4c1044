import { type Board, SYSTEM } from "../board/board.ts";
import { getPlan } from "../board/plans/plan-life.ts";
import type { Plan } from "../board/requests.ts";
import { settleRequest } from "../board/review/gate.ts";
import { resumedStatus } from "../board/tasks/graph.ts";
import { changeTask, isUnderWay, type Task, tasksOf } from "../board/tasks/tasks.ts";
import { nextTime, type Recurrence } from "../calendar/index.ts";
import type { Runtime } from "../runtime.ts";
import { checkPlanFolder, projectPlan } from "./folder/index.ts";
import { calendarOf } from "./pace.ts";

export type TurnResult =
  | { kind: "started"; task: Task }
  /** `task` is unset when the blocker is the plan's own. */
  | { kind: "blocked"; task?: Task }
  | { kind: "busy" | "waiting" };

/** Checks the plan, stops if it is blocked, starts at most one task, projects its state, and yields. */
export function takeTurn(runtime: Runtime, planId: number): TurnResult {
  const { board, config } = runtime;
  // One transaction, so two turns can never overlap, even from two processes.
  return board.store.transaction(() => {
    checkPlanFolder(runtime, planId);
    const plan = getPlan(board, planId);
    // Whatever set it off, this turn stands for all that are overdue.
    if (plan.nextTurnAt !== null && plan.nextTurnAt <= board.now()) {
      const next = nextTime(plan.pace?.recurrence as Recurrence, board.now(), calendarOf(config));
      board.store.update("plans", planId, { next_turn_at: next ?? null });
    }
    if (plan.blocker) return { kind: "blocked" };
    const result = startOne(board, plan);
    projectPlan(runtime, planId);
    return result;
  });
}

function startOne(board: Board, plan: Plan): TurnResult {
  const tasks = tasksOf(board, plan.requestId);
  const blocked = tasks.find(({ block }) => block);
  // A plan that moves by events has other branches that a question does not stop.
  if (blocked && plan.pace) return { kind: "blocked", task: blocked };
  const isBusy = tasks.some(isUnderWay);
  if (isBusy && plan.pace) return { kind: "busy" };
  const awaitsTurn = ({ status, dueAt, options }: Task): boolean =>
    status === "todo" || (status === "scheduled" && dueAt === null && !options.isParked);
  const free = tasks.filter(
    (task) => awaitsTurn(task) && resumedStatus(board, { ...task, isReleased: true }) === "ready",
  );
  const [next] = free.sort((a, b) => b.priority - a.priority || a.id - b.id);
  if (next)
    return {
      kind: "started",
      task: changeTask(board, SYSTEM, next, { status: "ready", isReleased: true }, "promoted", { turn: true }),
    };
  settleRequest(board, plan.requestId);
  return blocked ? { kind: "blocked", task: blocked } : { kind: isBusy ? "busy" : "waiting" };
}

/** A paced plan whose time has come gets one turn, however many it has missed. */
export function takePacedTurns(runtime: Runtime, onError: (error: unknown) => void): void {
  const { board } = runtime;
  const sql = "SELECT id FROM plans WHERE status = 'active' AND next_turn_at <= ?";
  for (const id of board.store.values<number>(sql, board.now())) guarded(onError, () => takeTurn(runtime, id));
}

/** Every open plan's turn. For one that moves by events and has dropped nothing, that is only a look at its folder. */
export function sweepPlans(runtime: Runtime, onError: (error: unknown) => void): void {
  const plans = runtime.board.store.all<{ id: number; isDropped: boolean }>(
    `SELECT id, EXISTS (
       SELECT 1 FROM tasks AS child WHERE request_id = plans.request_id AND status = 'todo' AND NOT EXISTS (
         SELECT 1 FROM links JOIN tasks AS parent ON parent.id = parent_id WHERE child_id = child.id AND parent.completed_at IS NULL)
     ) AS is_dropped FROM plans WHERE status = 'active' AND pace_json IS NULL`,
  );
  for (const { id, isDropped } of plans)
    guarded(onError, () => (isDropped ? takeTurn(runtime, id) : checkPlanFolder(runtime, id)));
  takePacedTurns(runtime, onError);
}

/** One plan's trouble stops no other's turn. */
function guarded(onError: (error: unknown) => void, work: () => unknown): void {
  try {
    work();
  } catch (error) {
    onError(error);
  }
}
