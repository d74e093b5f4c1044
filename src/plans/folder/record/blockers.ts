import { oneLine, shorten } from "../../../base/text/shorten.ts";
import { type Actor, SYSTEM } from "../../../board/board.ts";
import type { PlanBlocker } from "../../../board/requests.ts";
import type { Block } from "../../../board/tasks/tasks.ts";
import { FINAL_REVIEW } from "./contract.ts";
import type { JournalWriter } from "./journal-writer.ts";

// DWP holds one blocker a plan, and the board one a task. The oldest is raised; the others queue behind it.

export const WHOLE_PLAN = "plan";
export type WaitKind = Block["kind"] | PlanBlocker["kind"];

const CLASSES: Record<WaitKind, string> = {
  manual: "C1",
  question: "C3",
  failures: "C4",
  rejections: "C4",
  folder: "C5",
};

export function addWait(journal: JournalWriter, actor: Actor, owner: string, kind: WaitKind, text: string): void {
  const needs = oneLine(journal.say(`needs.${kind}`), 500);
  const reason = shorten(text.trim() || needs, 1000);
  journal.state.waits.push({ owner, reason, needs, class: CLASSES[kind] });
  raiseOldest(journal, actor);
  if (!journal.state.waits.at(-1)?.raisedOn) journal.observe(actor, `BLOCKED ${owner}`, reason);
}

export function endWait(journal: JournalWriter, actor: Actor, owner: string, note?: string): void {
  const wait = journal.state.waits.find((wait) => wait.owner === owner);
  if (!wait) return;
  journal.state.waits = journal.state.waits.filter((other) => other.owner !== owner);
  if (wait.raisedOn) journal.append(actor, { type: "blocker", task: wait.raisedOn, action: "resolved", note });
  else journal.observe(actor, `UNBLOCKED ${owner}`, note);
  raiseOldest(journal, SYSTEM);
}

function raiseOldest(journal: JournalWriter, actor: Actor): void {
  const [oldest] = journal.state.waits;
  if (!oldest || oldest.raisedOn) return;
  const { owner, reason, needs } = oldest;
  // A completed task may hold no blocker. A block on work that was handed in is therefore raised on the Final Review.
  const atWork = Object.keys(journal.state.passes).filter((task) => !journal.state.closed.includes(task));
  const task = [...(owner === WHOLE_PLAN ? atWork : [owner]), FINAL_REVIEW].find((id) => !journal.isComplete(id));
  if (!task) return;
  oldest.raisedOn = task;
  journal.append(actor, {
    type: "blocker",
    task,
    action: "raised",
    reason,
    needs,
    class: oldest.class,
    resolver: "human",
  });
}
