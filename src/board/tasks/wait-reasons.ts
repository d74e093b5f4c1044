import type { Board } from "../board.ts";
import type { Hold } from "../runs/holds.ts";
import type { Task } from "./tasks.ts";
import type { Status } from "./transitions.ts";
import type { Wait } from "./waiting.ts";
import { waitingFor } from "./waiting.ts";

/** Every reason for which an open task may wait, and whether neither time nor an agent will end the wait. */
const NEEDS_PERSON: Record<Exclude<Wait["kind"], "hold"> | Hold["kind"] | "parked", boolean> = {
  start: true,
  assignee: true,
  person: true,
  blocked: true,
  parked: true,
  other_app: true,
  budget: true,
  abandoned_parents: true,
  approval: true,
  plan_pause: true,
  plan_blocker: true,
  no_model: true,
  bad_key: true,
  no_balance: true,
  unknown_model: true,
  no_worker: true,
  no_queue: true,
  outage: false,
  parents: false,
  siblings: false,
  time: false,
  turn: false,
  slot: false,
  retry: false,
  author: false,
  reviewer: false,
};

export function needsPerson(wait: Wait | undefined): boolean {
  if (!wait) return false;
  if (wait.kind === "hold") return NEEDS_PERSON[wait.hold.kind];
  return NEEDS_PERSON[wait.kind === "time" && wait.at === null ? "parked" : wait.kind];
}

/** A to-do that waits for its owner is `ready`, but is in no queue, so it is shown apart. */
export type ShownStatus = Status | "todos";

/** A run that cannot go on without a person, as with a bad key, is shown with the blocked tasks. */
export function shownStatus(board: Board, task: Task): ShownStatus {
  if (task.isTodo && task.status === "ready") return "todos";
  return task.status === "running" && needsPerson(waitingFor(board, task)) ? "blocked" : task.status;
}
