import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, REVIEWER } from "../board.ts";
import { taskRef } from "../ids.ts";
import { checkMayJudge, checkMayManage, isAdmin } from "../permissions.ts";
import { addComment, type Comment, commentsOf, sinceHandoff } from "../tasks/comments.ts";
import { ancestorsOf, descendantsOf, parentsOf } from "../tasks/graph.ts";
import { getTask, type Task } from "../tasks/tasks.ts";
import { acceptRound } from "./gate.ts";
import { reopenTasks } from "./reopen.ts";
import { closeRound } from "./round-life.ts";
import {
  getRound,
  insertVerdict,
  lastVerdictOnRound,
  logRoundEvent,
  type Round,
  roundHeading,
  roundsHolding,
  seriesOf,
  type Verdict,
  versionsIn,
} from "./rounds.ts";
import { holdersOf, noteAwaited, type Signing, signingOf } from "./stages.ts";
import { standingComments } from "./withdrawn.ts";

// People's verdicts on a round.

export interface Rejection {
  reason: string;
  /** The tasks to redo. Without any, the round's own. */
  taskIds?: number[];
  /** The person has seen the delivery. Without this, a rejection that finds the round approved has lost a race. */
  isAfterDelivery?: boolean;
}

/** Signs for the stage that is due. A signature for the last stage, or one from a shell, approves the round. */
export function approveRound(board: Board, actor: Actor, roundId: number, comment: string = ""): Round {
  return board.store.transaction(() => {
    const round = getRound(board, roundId);
    checkVerdict(board, actor, round);
    const progress = signingOf(board, round);
    const { seat, isOverrule } = seatToSign(board, actor, round, progress);
    insertVerdict(board, actor, { round_id: roundId }, { decision: "approve", reason: comment, isOverrule, seat });
    for (const version of versionsIn(board, roundId)) addComment(board, actor, version.taskId, comment, "approval");
    if (progress.later.length === 0 || actor.kind === "host")
      acceptRound(board, actor, round, { overrule: isOverrule });
    else {
      noteAwaited(board, round);
      logRoundEvent(board, actor, round, "round_signed", {
        stage: progress.signatures.length + 1,
        overrule: isOverrule,
      });
    }
    return getRound(board, roundId);
  });
}

function seatToSign(
  board: Board,
  actor: Actor,
  round: Round,
  { due, signatures }: Signing,
): Pick<Verdict, "seat" | "isOverrule"> {
  const own = actor.kind === "person" ? due.find(({ holder }) => holder === actor.id) : undefined;
  if (actor.kind === "host") return { seat: null, isOverrule: round.chatId !== null };
  if (own || due.length === 0) return { seat: own?.seat ?? null, isOverrule: false };
  const details = { ref: roundHeading(board, round).ref, version: round.number, people: holdersOf(due) };
  // An admin who taps twice must not sign for the next stage as well.
  if (signatures.some(({ author }) => author === actor.id)) throw new Refusal("already_signed", details);
  if (!isAdmin(board, actor.id)) throw new Refusal("not_your_turn", details);
  return { seat: due[0]?.seat ?? null, isOverrule: true };
}

/** Returns the tasks that were sent back. */
export function rejectRound(board: Board, actor: Actor, roundId: number, rejection: Rejection): number[] {
  return board.store.transaction(() => {
    const round = getRound(board, roundId);
    const { isOverrule } = checkVerdict(board, actor, round, rejection.isAfterDelivery);
    const reason = rejection.reason.trim();
    if (reason === "") throw new Refusal("reason_required", { ref: roundHeading(board, round).ref });
    const taskIds = tasksToRedo(board, actor, round, rejection.taskIds ?? []);
    insertVerdict(board, actor, { round_id: roundId }, { decision: "reject", reason, isOverrule });
    closeRound(board, actor, round, round.state === "open" ? "rejected" : "reopened", { overrule: isOverrule });
    reopenTasks(board, actor, taskIds, reason);
    return taskIds;
  });
}

/** Throws why this actor cannot judge this round now. */
export function checkVerdict(
  board: Board,
  actor: Actor,
  round: Round,
  mayReopen: boolean = false,
): { isOverrule: boolean } {
  const standing = checkMayJudge(board, actor, round.requestId);
  const details = { ref: roundHeading(board, round).ref, version: round.number };
  const latest = seriesOf(board, round).length;
  // A round that is still approved had its later ones cancelled.
  if (latest > round.number && round.state !== "approved") throw new Refusal("older_version", { ...details, latest });
  if (round.state === "open" || (round.state === "approved" && mayReopen)) return standing;
  const verdict = lastVerdictOnRound(board, round.id, round.state === "approved" ? "approve" : undefined);
  const people = verdict?.authorKind === "person" ? [verdict.author] : [];
  if (round.state === "approved") {
    throw new Refusal(people.length > 0 ? "already_approved_by" : "already_approved", { ...details, people });
  }
  if (verdict?.decision !== "reject") throw new Refusal("round_withdrawn", details);
  if (verdict.isTweak) throw new Refusal("being_tweaked", details);
  throw new Refusal(people.length > 0 ? "already_rejected_by" : "already_rejected", { ...details, people });
}

/** The round's tasks and those that fed them: what a rejection may name. */
export function tasksBehind(board: Board, round: Round): Task[] {
  const own = versionsIn(board, round.id).map((version) => version.taskId);
  const upstream = ancestorsOf(board, own).filter((task) => !own.includes(task.id));
  return [...upstream, ...own.map((id) => getTask(board, id))].sort((a, b) => a.id - b.id);
}

/** What people asked to have changed between the round before this one and this one, oldest first. */
export function requestsBefore(board: Board, round: Round): Comment[] {
  const before = seriesOf(board, round)[round.number - 2];
  const all = before ? tasksBehind(board, round).flatMap((task) => standingComments(board, task, round.openedAt)) : [];
  const asked = all.filter(
    ({ kind, authorKind, createdAt }) =>
      (kind === "rejection" || kind === "tweak") &&
      authorKind !== "agent" &&
      createdAt >= (before?.closedAt ?? 0) &&
      createdAt <= round.openedAt,
  );
  return [...new Map(asked.sort((a, b) => a.id - b.id).map((comment) => [comment.body, comment])).values()];
}

/** People's notes on the round's work that no author has seen, oldest first. One left on several steps counts once. */
export function notesOn(board: Board, round: Round): Comment[] {
  const notes = tasksBehind(board, round)
    .filter(({ requestId }) => requestId === round.requestId)
    .flatMap(({ id }) => sinceHandoff(commentsOf(board, id)))
    .filter(({ kind, authorKind }) => kind === "note" && authorKind !== "agent")
    .sort((a, b) => a.id - b.id);
  return [...new Map(notes.map((note) => [`${note.author} ${note.body}`, note])).values()];
}

/** The steps that a rejection or a tweak of the round was addressed to. */
export function tasksSentBack(board: Board, round: Round, { reason, createdAt }: Verdict): Task[] {
  const until = seriesOf(board, round)[round.number]?.openedAt ?? Number.POSITIVE_INFINITY;
  const isIt = (comment: Comment): boolean =>
    comment.kind !== "note" && comment.body === reason && comment.createdAt >= createdAt && comment.createdAt <= until;
  return tasksBehind(board, round).filter(({ id }) => commentsOf(board, id).some(isIt));
}

export function tasksToRedo(board: Board, actor: Actor, round: Round, named: number[]): number[] {
  const taskIds = namedOrAuthors(board, round, named);
  // Anyone may build on delivered work, and that gives them no say over it.
  const hasOwnReview = (task: Task): boolean =>
    task.requestId !== round.requestId && roundsHolding(board, task.id).length > 0;
  for (const task of taskIds.map((id) => getTask(board, id))) {
    if (task.requestId !== round.requestId && [task, ...descendantsOf(board, [task.id])].some(hasOwnReview))
      checkMayManage(board, actor, task.requestId);
  }
  return taskIds;
}

function namedOrAuthors(board: Board, round: Round, named: number[]): number[] {
  if (named.length > 0) {
    const behind = tasksBehind(board, round).map((task) => task.id);
    const stranger = named.find((id) => !behind.includes(id));
    if (stranger) throw new Refusal("not_in_review", { task: taskRef(stranger), choices: behind.map(taskRef) });
    return named;
  }
  // A final reviewer task only passed on its parents' work, so that is what the person is rejecting.
  const authors = versionsIn(board, round.id).flatMap(({ taskId }) => {
    const parents = getTask(board, taskId).assignee === REVIEWER ? parentsOf(board, taskId) : [];
    return parents.length > 0 ? parents.map((parent) => parent.id) : taskId;
  });
  return [...new Set(authors)];
}
