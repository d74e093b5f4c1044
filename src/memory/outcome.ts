import { oneLine } from "../base/text/shorten.ts";
import type { Board } from "../board/board.ts";
import { eventsOf } from "../board/events.ts";
import { currentVersion } from "../board/review/versions.ts";
import { standingComments } from "../board/review/withdrawn.ts";
import { type RunOutcome, runsOf } from "../board/runs/runs.ts";
import { type Comment, commentsOf } from "../board/tasks/comments.ts";
import { getTask, isFinished, type Task } from "../board/tasks/tasks.ts";

/** What a task's history teaches. Every part is bounded. */
export interface Outcome {
  tried: string[];
  failed: string[];
  /** Empty unless the work stands as done. */
  worked: string;
  /** People's reasons, then their tweaks, before the reviewer agent's, and the newest first. */
  rejections: string[];
  isRejectedByPerson: boolean;
}

const MAX_ITEMS = 5;
const ITEM_CHARS = 200;
const REASON_CHARS = 300;
/** The length of each of a statement's four parts, so that a long one cannot crowd out the rest. */
const PART_CHARS = 230;
/** An outage or a restart says nothing about the work. */
const OWN_FAILURES: readonly (RunOutcome | null)[] = ["failed", "timed_out"];

export function outcomeStatement(board: Board, taskId: number): string {
  const task = getTask(board, taskId);
  const { tried, failed, worked, rejections } = outcomeOf(board, task);
  const parts = Object.entries({ Tried: tried, Failed: failed, Worked: worked ? [worked] : [], Rejected: rejections })
    .filter(([, items]) => items.length > 0)
    .map(([label, items]) => `${label}: ${oneLine(items.join("; "), PART_CHARS)}`);
  return parts.join(" | ") || `Nothing was tried: ${oneLine(task.title, PART_CHARS)}`;
}

export function outcomeOf(board: Board, task: Task): Outcome {
  const version = currentVersion(board, task);
  const runs = runsOf(board, task.id).filter((run) => !run.isReview);
  const comments = commentsOf(board, task.id).reverse();
  const latest = lessonsIn(task.options.handoff?.metadata ?? version?.metadata);
  // A rework seldom repeats what the drafts before it learned.
  const lessons = [latest, ...runs.toReversed().map((run) => lessonsIn(run.metadata))];

  const drafts = comments.filter(({ kind }) => kind === "handoff").map(({ body }) => body);
  const told = lessons.flatMap(({ tried }) => tried);
  const errors = runs.filter((run) => OWN_FAILURES.includes(run.outcome)).map((run) => run.error || `${run.outcome}`);
  const summary = task.options.handoff?.summary ?? version?.summary ?? task.options.result ?? "";
  const worked = isFinished(task) ? oneLine(latest.worked || summary, REASON_CHARS) : "";
  const rejections = comments.filter(({ kind }) => kind === "rejection");
  const tweaks = standingComments(board, task)
    .filter(({ kind }) => kind === "tweak")
    .reverse();
  const reasons = [
    ...rejections.filter(isByPerson),
    ...tweaks,
    ...rejections.filter((comment) => !isByPerson(comment)),
  ];
  return {
    tried: fit(told.length > 0 ? told : drafts.filter((draft) => oneLine(draft, REASON_CHARS) !== worked)),
    failed: fit([...cancellation(board, task), ...lessons.flatMap(({ failed }) => failed), ...errors.reverse()]),
    worked,
    rejections: fit(
      reasons.map(({ body }) => body),
      REASON_CHARS,
    ),
    isRejectedByPerson: rejections.some(isByPerson) || tweaks.length > 0,
  };
}

/** Metadata is free-form, and the CLI lets anyone write it. */
function lessonsIn(metadata: Record<string, unknown> | null | undefined): Pick<Outcome, "tried" | "failed" | "worked"> {
  const { tried, failed, worked } = (metadata?.outcome ?? {}) as Record<string, unknown>;
  const texts = (value: unknown): string[] =>
    [value].flat().filter((item): item is string => typeof item === "string" && item.trim() !== "");
  return { tried: texts(tried), failed: texts(failed), worked: texts(worked).join("; ") };
}

function cancellation(board: Board, task: Task): string[] {
  if (isFinished(task)) return [];
  const last = eventsOf(board, task.id).findLast(({ kind }) => kind === "cancelled" || kind === "reopened");
  return last?.kind === "cancelled" && last.payload.reason ? [last.payload.reason] : [];
}

function isByPerson({ authorKind }: Comment): boolean {
  return authorKind === "person" || authorKind === "host";
}

function fit(items: string[], limit: number = ITEM_CHARS): string[] {
  return [...new Set(items.map((item) => oneLine(item, limit)).filter(Boolean))].slice(0, MAX_ITEMS);
}
