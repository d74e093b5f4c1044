import type { StoredFile } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";
import { attachFile } from "./attachments.ts";
import { type Actor, type Board, checkLength } from "./board.ts";
import { fitTitle, insertTask, type NewTask } from "./create.ts";
import { insertRequest, type Origin, type Plan, planOf } from "./requests.ts";

export interface Linked {
  key: string;
  /** Keys of other steps. */
  parents: string[];
}

export type Step = Omit<NewTask, "parents"> & Linked;

export interface NewPlan {
  goal: string;
  flow?: string;
  steps: Step[];
}

/** Makes the whole plan or nothing. The inputs go to every task. */
export function createPlan(
  board: Board,
  actor: Actor,
  draft: NewPlan,
  origin: Origin,
  inputs: StoredFile[] = [],
): Plan {
  const limit = board.limits.plan_tasks;
  if (draft.steps.length > limit) throw new Refusal("plan_too_large", { limit });
  checkLength(board, draft.goal);
  const steps = parentsFirst(draft.steps);
  return board.store.transaction(() => {
    const request = insertRequest(board, origin);
    const { title } = fitTitle(board, draft.goal, "");
    board.store.insert("plans", {
      request_id: request.id,
      title,
      goal: draft.goal,
      flow: draft.flow,
      status: "active",
    });
    const ids = new Map<string, number>();
    for (const { key, parents, ...step } of steps) {
      const task = {
        ...step,
        parents: parents.map((parent) => ids.get(parent) as number),
        options: { ...step.options, key },
      };
      ids.set(key, insertTask(board, actor, request, task).id);
    }
    for (const file of inputs) attachFile(board, actor, { requestId: request.id }, file);
    return planOf(board, request.id) as Plan;
  });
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
