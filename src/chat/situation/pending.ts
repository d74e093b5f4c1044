import type { Board } from "../../board/board.ts";
import { taskRef } from "../../board/ids.ts";
import { awaitedOf } from "../../board/planner/exchange.ts";
import { getRequest, headingOf, planOf } from "../../board/requests.ts";
import { getRound, roundHeading } from "../../board/review/rounds.ts";
import { peopleDue } from "../../board/review/stages.ts";
import { getTask, isOpen, tasksOf } from "../../board/tasks/tasks.ts";
import { type Awaited, kindOf } from "../cards/kinds.ts";
import { isOpenBlocker } from "../notices/plans.ts";
import { isOpenTaskPrompt, peopleToAsk } from "../notices/task-prompts.ts";
import type { Outgoing } from "../outbound/outbox.ts";
import { unownedOn } from "../todos/offers.ts";

/** What one of the bot's messages still waits on a person for. */
export interface Pending {
  kind:
    | "review"
    /** The reason for a bare 驳回. */
    | "reason"
    /** Which of several reviews a verdict was for. */
    | "choice"
    /** An agent's question. */
    | "question"
    /** What becomes of a task that keeps failing, or keeps being sent back. */
    | "failures"
    | "rejections"
    | "assignment"
    | "blocker"
    | "draft"
    /** Whether a yes to a draft meant "start it". */
    | "start"
    /** Whose an offered to-do is. */
    | "todo_owner"
    | "planner_question";
  /** The id by which people know the work. */
  ref: string;
  requestId: number | null;
  /** Whom it asks. With nobody named, anyone in the chat. */
  people: string[];
  /** Its plan is paused. */
  isPaused: boolean;
}

type Found = Pick<Pending, "kind" | "ref" | "people"> | undefined;

const FINDERS: Record<Awaited, (board: Board, row: Outgoing) => Found> = {
  review: (board, row) => onOpenRound(board, row, "review"),
  reason: (board, row) => onOpenRound(board, row, "reason"),
  choice: (_board, { addressee }) => (addressee ? { kind: "choice", ref: "", people: [addressee] } : undefined),
  task(board, row) {
    if (row.taskId === null || !isOpenTaskPrompt(board, row)) return undefined;
    const task = getTask(board, row.taskId);
    const kind = task.block && task.block.kind !== "manual" ? task.block.kind : "assignment";
    return { kind, ref: taskRef(task.id), people: peopleToAsk(board, task) };
  },
  blocker: (board, row) =>
    onRequest(board, row, (id) => isOpenBlocker(board, row) && tasksOf(board, id).some(isOpen) && "blocker"),
  planner: (board, row) =>
    onRequest(board, row, (id) => {
      const awaited = awaitedOf(board, id);
      return awaited === "question" ? "planner_question" : awaited;
    }),
  todo_owner: (board, row) =>
    unownedOn(board, row) && { kind: "todo_owner", ref: "", people: [row.addressee ?? []].flat() },
  start: (board, row) => onRequest(board, row, (id) => awaitedOf(board, id) === "draft" && "start"),
};

export function pendingOn(board: Board, row: Outgoing): Pending | undefined {
  const { awaits } = kindOf(row.purpose);
  const found = awaits && FINDERS[awaits](board, row);
  const { requestId } = row;
  return (
    found && { ...found, requestId, isPaused: requestId !== null && planOf(board, requestId)?.status === "paused" }
  );
}

function onOpenRound(board: Board, { roundId, addressee }: Outgoing, kind: "review" | "reason"): Found {
  const round = roundId === null ? undefined : getRound(board, roundId);
  if (round?.state !== "open") return undefined;
  const people = kind === "review" ? peopleDue(board, round) : [addressee ?? []].flat();
  return { kind, ref: roundHeading(board, round).ref, people };
}

function onRequest(
  board: Board,
  { requestId }: Outgoing,
  kindFor: (requestId: number) => Pending["kind"] | false | undefined,
): Found {
  const kind = requestId !== null && kindFor(requestId);
  if (!kind) return undefined;
  const { requester } = getRequest(board, requestId);
  return { kind, ref: headingOf(board, requestId).ref, people: [requester ?? []].flat() };
}
