import { oneLine, shorten } from "../../../base/text/shorten.ts";
import { type Actor, SYSTEM } from "../../../board/board.ts";
import type { PlanBlocker } from "../../../board/requests.ts";
import type { Block } from "../../../board/tasks/tasks.ts";
import { FINAL_REVIEW } from "./contract.ts";
import type { Pen } from "./journal-writer.ts";

// DWP holds one blocker a plan, and the board one a task. The oldest is raised; the others wait their turn.

export const WHOLE_PLAN = "plan";
export type WaitKind = Block["kind"] | PlanBlocker["kind"];

const CLASSES: Record<WaitKind, string> = {
  manual: "C1",
  question: "C3",
  failures: "C4",
  rejections: "C4",
  folder: "C5",
};

export function addWait(pen: Pen, actor: Actor, owner: string, kind: WaitKind, text: string): void {
  const needs = oneLine(pen.say(`needs.${kind}`), 500);
  const reason = shorten(text.trim() || needs, 1000);
  pen.state.waits.push({ owner, reason, needs, class: CLASSES[kind] });
  raiseOldest(pen, actor);
  if (!pen.state.waits.at(-1)?.raisedOn) pen.observe(actor, `BLOCKED ${owner}`, reason);
}

export function endWait(pen: Pen, actor: Actor, owner: string, note?: string): void {
  const wait = pen.state.waits.find((wait) => wait.owner === owner);
  if (!wait) return;
  pen.state.waits = pen.state.waits.filter((other) => other.owner !== owner);
  if (wait.raisedOn) pen.append(actor, { type: "blocker", task: wait.raisedOn, action: "resolved", note });
  else pen.observe(actor, `UNBLOCKED ${owner}`, note);
  raiseOldest(pen, SYSTEM);
}

function raiseOldest(pen: Pen, actor: Actor): void {
  const [oldest] = pen.state.waits;
  if (!oldest || oldest.raisedOn) return;
  const { owner, reason, needs } = oldest;
  // A completed task may hold no blocker. Work that was handed in and then stopped is stopped in the review.
  const atWork = Object.keys(pen.state.passes).filter((task) => !pen.state.closed.includes(task));
  const task = [...(owner === WHOLE_PLAN ? atWork : [owner]), FINAL_REVIEW].find((id) => !pen.isComplete(id));
  if (!task) return;
  oldest.raisedOn = task;
  pen.append(actor, { type: "blocker", task, action: "raised", reason, needs, class: oldest.class, resolver: "human" });
}
