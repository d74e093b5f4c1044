import { shorten } from "../../base/text/shorten.ts";
import { type Board, REVIEWER } from "../../board/board.ts";
import { roundsHolding, versionsIn } from "../../board/review/rounds.ts";
import { verbatimInReview } from "../../board/review/versions.ts";
import { standingComments } from "../../board/review/withdrawn.ts";
import { type Comment, commentsOf } from "../../board/tasks/comments.ts";
import { ancestorsOf } from "../../board/tasks/graph.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { changedFiles } from "../../documents/compare/compare.ts";
import { isSmallComparison, unifiedDiff } from "../hand-in/diff.job.ts";
import type { LaidFile } from "../workspace/layout.ts";

// What a brief says when the work is a tweak or a person's own version.

const DIFF_CHARS = 8000;

export const TWEAK_FOR_AUTHOR =
  "These are tweaks. People have accepted the rest, so edit the files that you have, change only what is asked, and leave every other word as it is. Make again any file that is made from one that you edit. Your summary is shown with the delivery, so say what the whole work is, and then what changed.";

const TWEAK_FOR_REVIEWER =
  "People have read the last version and asked only for the tweaks below. Check that each was made and that nothing else changed. Do not review, or mend, the rest. If the summary tells only of the tweak, replace it with one of the whole work.";

const TWEAK_WITHOUT_AUTHOR =
  "This work has no other author, so make the tweaks below yourself, leave the rest as it is, and then approve.";

const VERBATIM =
  "A person wrote this version, and it goes to the signers exactly as it is: you cannot edit it or send it back. Read it and give your opinion with kanban_approve, or with kanban_request_changes if the signers should know of a real fault.";

export function reviewScope(board: Board, task: Task, laid: readonly LaidFile[]): string {
  if (verbatimInReview(board, task)) return VERBATIM;
  const rounds = roundsHolding(board, task.id);
  // Where a change to delivered work was cancelled, the work goes on from what was delivered.
  const restored = commentsOf(board, task.id).findLast(({ kind }) => kind === "restored");
  const isReverted = restored !== undefined && rounds.every(({ openedAt }) => openedAt < restored.createdAt);
  const last = isReverted ? rounds.findLast(({ number }) => `v${number}` === restored.body) : rounds.at(-1);
  if (!last) return "";
  const isAsked = ({ kind, authorKind, createdAt }: Comment): boolean =>
    (kind === "rejection" || kind === "tweak") && authorKind !== "agent" && createdAt >= last.openedAt;
  const earlier = ancestorsOf(board, [task.id]);
  const asked = [...earlier, task].flatMap((one) => standingComments(board, one)).filter(isAsked);
  if (asked.length === 0 || asked.some(({ kind }) => kind !== "tweak")) return "";
  const tweaks = [...new Set(asked.map(({ body }) => `- ${shorten(body, DIFF_CHARS)}`))].join("\n");
  if (task.assignee === REVIEWER && earlier.length === 0) return `## Only a tweak\n${TWEAK_WITHOUT_AUTHOR}\n${tweaks}`;
  const seen = versionsIn(board, last.id).flatMap(({ taskId, files }) => (taskId === task.id ? files : []));
  const pairs = changedFiles(
    seen,
    laid.filter(({ isWork }) => isWork),
  );
  const names = pairs.flatMap(({ old, now }) => {
    if (!old || !now) return now ? `New file: ${now.name}\n` : `Removed: ${old?.name}\n`;
    return old.name === now.name ? [] : `${now.name} takes the place of ${old.name}\n`;
  });
  const changed = pairs.flatMap(({ old, now }) =>
    old && now && old.hash !== now.hash ? { before: old, after: now } : [],
  );
  const comparison = { objects: board.files.root, changes: changed, chars: DIFF_CHARS };
  // A brief is written on the main thread, so large files get only a moment.
  const changes =
    shorten(names.join(""), DIFF_CHARS) +
    unifiedDiff({ ...comparison, withinMs: isSmallComparison(comparison) ? undefined : 50 });
  return `## Only a tweak\n${TWEAK_FOR_REVIEWER}\n${tweaks}\n\nWhat differs from that version:\n${changes || "None of its files."}`;
}
