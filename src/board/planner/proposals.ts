import type { Actor, Board } from "../board.ts";
import { PLANNER } from "../board.ts";
import { changePlan } from "../plans/plan-life.ts";
import type { NewPlan, PlanTask } from "../plans/plans.ts";
import { insertPlan, insertPlanTasks, laterStartOf, parentsFirst, startingAt } from "../plans/plans.ts";
import { getRequest, planOf } from "../requests.ts";
import { asRun } from "../runs/runs.ts";
import { commentsOf } from "../tasks/comments.ts";
import { insertTask } from "../tasks/create.ts";
import { tasksOf } from "../tasks/tasks.ts";
import { wordsOf } from "./exchange.ts";
import { checkRewritable, closePlanning, PLAN_TASKS } from "./planning.ts";

export interface Proposal {
  title: string;
  steps: PlanTask[];
  /** `null` takes a draft's pace away. Left out, it stays as it was asked for. */
  pace?: NewPlan["pace"] | null;
  /** Likewise, the time at which the work is to start. */
  startAt?: number | null;
}

/** Makes a draft, or replaces the one being revised. A single task needs no plan, and nobody to start it. */
export function proposePlan(board: Board, actor: Actor, runId: number, { title, ...proposal }: Proposal): void {
  asRun(board, runId, (_run, task) => {
    const request = getRequest(board, task.requestId);
    const startAt = proposal.startAt === undefined ? laterStartOf(board, request.id) : proposal.startAt;
    const steps = startingAt(proposal.steps, startAt ?? undefined);
    const [only, second] = parentsFirst(steps);
    const draft = planOf(board, request.id);
    const words = wordsOf(board, task);
    const pace = proposal.pace === undefined ? task.options.pace : proposal.pace;
    if (draft) {
      checkRewritable(board, draft);
      // The goal is in every brief, so comments outlive the steps that they were made on.
      const goal = [draft.goal, ...commentsOnDraft(board, request.id), words].join("\n\n");
      removePlanTasks(board, request.id);
      insertPlanTasks(board, actor, request, steps, true);
      const paced =
        pace === undefined
          ? {}
          : {
              pace: pace && { phrase: pace.phrase, recurrence: pace.recurrence },
              nextTurnAt: pace?.nextTurnAt ?? null,
            };
      changePlan(
        board,
        actor,
        draft,
        { title, goal, ...paced, revision: draft.revision + 1, revisedAt: board.now() },
        "plan_revised",
      );
    } else if (only && !second && !pace) {
      // With no plan to hold the goal, the person's own words go with the task.
      insertTask(board, actor, request, {
        ...only,
        parents: [],
        body: [words, only.body].filter(Boolean).join("\n\n"),
      });
    } else {
      insertPlan(board, actor, request, { title, goal: words, isDraft: true, pace: pace ?? undefined });
      insertPlanTasks(board, actor, request, steps, true);
    }
    closePlanning(board, actor, task, "done", { kind: "proposal", text: "" });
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

/** Tasks that never ran leave nothing to keep but their events. */
function removePlanTasks({ store }: Board, requestId: number): void {
  store.run(`DELETE FROM links WHERE child_id IN ${PLAN_TASKS}`, requestId);
  store.run(`DELETE FROM comments WHERE task_id IN ${PLAN_TASKS}`, requestId);
  store.run(`DELETE FROM notes WHERE to_task IN ${PLAN_TASKS}`, requestId);
  // The new steps name their own inputs. What a person gave a step is kept for them all.
  store.run(
    `DELETE FROM attachments WHERE request_id = ? AND task_id IN ${PLAN_TASKS} AND added_by = ?`,
    requestId,
    requestId,
    PLANNER,
  );
  for (const table of ["attachments", "events"])
    store.run(
      `UPDATE ${table} SET task_id = NULL WHERE request_id = ? AND task_id IN ${PLAN_TASKS}`,
      requestId,
      requestId,
    );
  store.run("DELETE FROM tasks WHERE request_id = ? AND kind = 'work'", requestId);
}
