import type { StoredFile } from "../../store/files.ts";
import type { Actor, Board } from "../board.ts";
import type { EventPayloads } from "../event-payloads.ts";
import { type EventKind, logEvent } from "../events.ts";
import { taskRef } from "../ids.ts";
import { type Heading, headingOf } from "../requests.ts";
import { getTask } from "../tasks/tasks.ts";
import type { Version } from "./versions.ts";

/** `name` is unique in the round and has no folder; `path` is where the author had the file. */
export interface RoundFile extends StoredFile {
  path: string;
  taskId: number;
  /** The hash of the Markdown that it was made from. */
  madeFrom?: string;
  /** Another file was made from it, and goes to the chat in its place. */
  isSource?: boolean;
}

/** The frozen text and files that people judge, and that a delivery then sends. */
export interface Round {
  id: number;
  requestId: number;
  chatId: string | null;
  /** Set on a checkpoint's own round. */
  taskId: number | null;
  /** The version number that people see. */
  number: number;
  /** `reopened` was approved, then sent back. `superseded` ended with no verdict. */
  state: "open" | "approved" | "rejected" | "reopened" | "superseded";
  text: string;
  files: RoundFile[];
  openedAt: number;
  closedAt: number | null;
}

export interface Verdict {
  decision: "approve" | "reject";
  author: string;
  authorKind: Actor["kind"];
  isOverrule: boolean;
  isTweak: boolean;
  seat: string | null;
  reason: string;
  createdAt: number;
}

/** SQL for the chat of a row's `round_id`, for modules that filter tables of their own by it. */
export const ROUND_CHAT = "(SELECT chat_id FROM rounds WHERE rounds.id = round_id)";

export function findRound(board: Board, id: number): Round | undefined {
  return board.store.get("SELECT * FROM rounds WHERE id = ?", id);
}

export function getRound(board: Board, id: number): Round {
  return findRound(board, id) as Round;
}

export function openRoundsInChats(board: Board): Round[] {
  return board.store.all("SELECT * FROM rounds WHERE state = 'open' AND chat_id NOT NULL");
}

export function roundsOf(board: Board, requestId: number): Round[] {
  return board.store.all("SELECT * FROM rounds WHERE request_id = ? ORDER BY id", requestId);
}

/** The same work's rounds, oldest first: this one, its forerunners and its successors. */
export function seriesOf(board: Board, round: Pick<Round, "requestId" | "taskId">): Round[] {
  return roundsOf(board, round.requestId).filter((other) => other.taskId === round.taskId);
}

export function roundsHolding(board: Board, taskId: number): Round[] {
  return board.store.all(
    "SELECT rounds.* FROM round_items JOIN rounds ON id = round_id WHERE round_items.task_id = ? ORDER BY id",
    taskId,
  );
}

/** Enough to tell one review from several: the oldest have surely been shown, and the newest are the likeliest meant. */
const ROUNDS_AT_EACH_END = 20;

/** The chat's rounds that are open, or were closed after the given time. Of very many, those at either end. */
export function roundsOpenSince(board: Board, chatId: string, time: number): Round[] {
  const some = (condition: string, order: string): string =>
    `SELECT * FROM (SELECT id FROM rounds INDEXED BY rounds_by_closing WHERE chat_id = ? AND closed_at ${condition}
     ORDER BY closed_at ${order}, id ${order} LIMIT ${ROUNDS_AT_EACH_END})`;
  const ends = [some("IS NULL", "ASC"), some("IS NULL", "DESC"), some("> ?", "ASC"), some("> ?", "DESC")];
  const sql = `SELECT * FROM rounds WHERE id IN (${ends.join(" UNION ")}) ORDER BY id`;
  return board.store.all(sql, chatId, chatId, chatId, time, chatId, time);
}

export function versionsIn(board: Board, roundId: number): Version[] {
  return board.store.all(
    "SELECT versions.* FROM round_items JOIN versions ON id = version_id WHERE round_id = ? ORDER BY versions.task_id",
    roundId,
  );
}

export function lastVerdictOnRound(board: Board, roundId: number, decision?: Verdict["decision"]): Verdict | undefined {
  const sql = "SELECT * FROM verdicts WHERE round_id = ? AND decision = coalesce(?, decision) ORDER BY id DESC LIMIT 1";
  return board.store.get(sql, roundId, decision ?? null);
}

export type AgentVerdict = Verdict & { taskId: number; versionId: number };

export function agentVerdictsUpTo(board: Board, requestId: number, time: number): AgentVerdict[] {
  const sql = `SELECT verdicts.*, task_id FROM tasks
    JOIN versions ON task_id = tasks.id JOIN verdicts ON verdicts.version_id = versions.id
    WHERE request_id = ? AND verdicts.created_at <= ? ORDER BY verdicts.id`;
  return board.store.all(sql, requestId, time);
}

export function lastVerdictOnVersion(board: Board, versionId: number): Verdict | undefined {
  return board.store.get("SELECT * FROM verdicts WHERE version_id = ? ORDER BY id DESC LIMIT 1", versionId);
}

export function roundHeading(board: Board, round: Round): Heading {
  if (round.taskId === null) return headingOf(board, round.requestId);
  return { ref: taskRef(round.taskId), title: getTask(board, round.taskId).title };
}

export function insertVerdict(
  board: Board,
  actor: Actor,
  on: { round_id: number } | { version_id: number },
  { decision, reason = "", isOverrule = false, isTweak, seat }: Pick<Verdict, "decision"> & Partial<Verdict>,
): void {
  const by = { author: actor.id, authorKind: actor.kind, createdAt: board.now() };
  board.store.insert("verdicts", { ...on, decision, isOverrule, isTweak, seat, reason, ...by });
}

type RoundEvent = Extract<EventKind, `${"round" | "delivery"}_${string}`>;

/** Logged on the round's first task, so that a task's history shows its reviews and deliveries. */
export function logRoundEvent<Kind extends RoundEvent>(
  board: Board,
  actor: Actor,
  round: Round,
  kind: Kind,
  payload?: Omit<EventPayloads[Kind], "round_id" | "version">,
): void {
  const taskId = board.store.value<number>("SELECT min(task_id) FROM round_items WHERE round_id = ?", round.id);
  const subject = { requestId: round.requestId, taskId };
  logEvent<RoundEvent>(board, actor, kind, subject, { round_id: round.id, version: round.number, ...payload });
}
