import type { Board } from "../board.ts";
import type { EventKind } from "../events.ts";
import type { Hold } from "../runs/holds.ts";
import type { Task } from "./tasks.ts";
import type { Status } from "./transitions.ts";
import { TRANSITIONS } from "./transitions.ts";
import type { Wait } from "./waiting.ts";
import { waitingFor } from "./waiting.ts";

interface Reason {
  /** Neither time nor an agent will end the wait. */
  needsPerson: boolean;
  /** Events of the whole request with which the wait begins anew. */
  since?: EventKind[];
}

const PERSON: Reason = { needsPerson: true };
const PASSES: Reason = { needsPerson: false };

/** Every reason for which an open task may wait. The card, the web board and MCP all read it here. */
const REASONS: Record<Exclude<Wait["kind"], "hold"> | Hold["kind"] | "parked", Reason> = {
  start: PERSON,
  assignee: PERSON,
  person: PERSON,
  blocked: PERSON,
  parked: PERSON,
  budget: PERSON,
  abandoned_parents: PERSON,
  approval: { ...PERSON, since: ["round_opened", "round_signed", "delegated"] },
  plan_pause: { ...PERSON, since: ["plan_paused"] },
  plan_blocker: { ...PERSON, since: ["plan_blocked"] },
  no_model: PERSON,
  bad_key: PERSON,
  no_balance: PERSON,
  unknown_model: PERSON,
  no_worker: PERSON,
  no_queue: PERSON,
  outage: PASSES,
  parents: PASSES,
  siblings: PASSES,
  time: PASSES,
  turn: PASSES,
  slot: { ...PASSES, since: ["plan_resumed"] },
  retry: PASSES,
  author: PASSES,
  reviewer: PASSES,
};

function reasonOf(wait: Wait): Reason {
  if (wait.kind === "hold") return REASONS[wait.hold.kind];
  return REASONS[wait.kind === "time" && wait.at === null ? "parked" : wait.kind];
}

export function needsPerson(wait: Wait | undefined): boolean {
  return wait !== undefined && reasonOf(wait).needsPerson;
}

/** What gives a task something new to wait for: any event that can move it. A comment or a new title does not. */
const MOVES = [...TRANSITIONS.map(([event]) => event), "changes_requested" as const];

export function waitingSince(board: Board, task: Task, wait: Wait): number {
  const latest = (column: string, id: number, kinds: EventKind[]): number =>
    board.store.value<number>(
      `SELECT created_at FROM events WHERE ${column} = ? AND kind IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT 1`,
      id,
      JSON.stringify(kinds),
    ) ?? task.createdAt;
  const shared = reasonOf(wait).since;
  return Math.max(latest("task_id", task.id, MOVES), shared ? latest("request_id", task.requestId, shared) : 0);
}

/** A run that cannot go on without a person, as with a bad key, is shown with the blocked tasks. */
export function shownStatus(board: Board, task: Task): Status {
  return task.status === "running" && needsPerson(waitingFor(board, task)) ? "blocked" : task.status;
}
