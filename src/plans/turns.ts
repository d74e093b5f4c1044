import { getPlan } from "../board/plans/plan-life.ts";
import type { TurnResult } from "../board/plans/turns.ts";
import { plansDueForTurn, setNextTurn, startNextTask, unpacedPlans } from "../board/plans/turns.ts";
import { nextTime, type Recurrence } from "../calendar/index.ts";
import type { Runtime } from "../runtime.ts";
import { checkPlanFolder, projectPlan } from "./folder/index.ts";
import { calendarOf } from "./pace.ts";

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
      setNextTurn(board, planId, next ?? null);
    }
    if (plan.blocker) return { kind: "blocked" };
    const result = startNextTask(board, plan);
    projectPlan(runtime, planId);
    return result;
  });
}

/** A paced plan whose time has come gets one turn, however many it has missed. */
export function takePacedTurns(runtime: Runtime, onError: (error: unknown) => void): void {
  for (const id of plansDueForTurn(runtime.board)) guarded(onError, () => takeTurn(runtime, id));
}

/** Every open plan's turn. For one that moves by events and has dropped nothing, that is only a look at its folder. */
export function sweepPlans(runtime: Runtime, onError: (error: unknown) => void): void {
  for (const { id, isDropped } of unpacedPlans(runtime.board))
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
