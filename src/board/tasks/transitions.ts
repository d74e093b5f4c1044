import type { EventKind } from "../event-payloads.ts";

export const OPEN_STATUSES = ["triage", "todo", "scheduled", "ready", "running", "review", "blocked"] as const;
export const STATUSES = [...OPEN_STATUSES, "done", "cancelled", "archived"] as const;
export type Status = (typeof STATUSES)[number];

/** Which of these a task gets depends on its parents and its plan's pace. */
const IN_LINE = ["todo", "scheduled", "ready"] as const;
const UNSTARTED = ["triage", ...IN_LINE] as const;

/** Every way in which a task's status may change, by the event that records it. */
export const TRANSITIONS: [event: EventKind, from: readonly Status[], to: readonly Status[]][] = [
  ["promoted", ["triage", "todo", "scheduled"], IN_LINE],
  ["linked", ["ready"], ["todo"]],
  ["scheduled", [...UNSTARTED, "running", "blocked"], ["scheduled"]],
  ["claimed", ["ready"], ["running"]],
  ["run_stopped", ["running"], IN_LINE],
  ["assigned", ["running"], IN_LINE],
  ["blocked", [...IN_LINE, "running", "review"], ["blocked"]],
  ["unblocked", ["triage", "scheduled", "blocked"], [...IN_LINE, "review"]],
  // Work that a person supplies, restores or adopts moves on without a run.
  ["review_requested", [...UNSTARTED, "running"], ["review"]],
  ["restored", OPEN_STATUSES, ["review"]],
  ["completed", [...UNSTARTED, "running", "review"], ["done"]],
  ["review_passed", ["running", "blocked"], ["review"]],
  ["reopened", STATUSES, ["todo"]],
  // A task revived in a plan that was never started is a draft again.
  ["reopened", IN_LINE, ["triage"]],
  ["cancelled", OPEN_STATUSES, ["cancelled"]],
  ["archived", STATUSES, ["archived"]],
  ["planned", [...OPEN_STATUSES, "cancelled"], ["done", "cancelled"]],
];

export function isLegalMove(event: EventKind | undefined, from: Status, to: Status): boolean {
  return from === to || TRANSITIONS.some((row) => row[0] === event && row[1].includes(from) && row[2].includes(to));
}
