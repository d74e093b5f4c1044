import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../base/refusal.ts";
import type { Actor, Board } from "../board.ts";
import { inChat } from "../chats.ts";
import { logEvent } from "../events.ts";
import { scheduleRef } from "../ids.ts";
import { checkMayChangeReview, checkMayManageOwn } from "../permissions.ts";
import { awaitedOf } from "../planner/exchange.ts";
import { hadNothingNew, isFinished, isOpen, isUnderWay, planningTasksOf, tasksOf } from "../tasks/tasks.ts";

/** A command that repeats, or waits for one time. The board keeps its recurrence and its message without reading them. */
export interface Schedule<Recurrence = unknown, Message = unknown> {
  id: number;
  chatId: string;
  owner: string;
  recurrence: Recurrence;
  phrase: string;
  message: Message;
  isReviewOff: boolean;
  /** `null` while paused. */
  nextAt: number | null;
}

/** Added to the names of the last occurrence's files. */
export const LAST_TIME = " (last time)";

const MAX_SCHEDULES = 20;
const MAX_ONE_OFFS = 50;

type Spec = Pick<Schedule<{ kind: string }>, "recurrence" | "phrase" | "message" | "nextAt">;

export function createSchedule(board: Board, actor: Actor, spec: Spec & { chatId: string }): number {
  return board.store.transaction(() => {
    checkRoom(board, spec.chatId, spec);
    const { chatId, recurrence, phrase, message, nextAt } = spec;
    const id = board.store.insert("schedules", { chatId, owner: actor.id, recurrence, phrase, message, nextAt });
    logEvent(board, actor, "schedule_changed", {}, { schedule: scheduleRef(id), phrase });
    return id;
  });
}

/** Also brings back a one-off that has fired. Review was switched off for the old words, so new ones switch it on. */
export function changeSchedule(
  board: Board,
  actor: Actor,
  schedule: Schedule,
  spec: Spec,
  hasOtherRight?: () => boolean,
): void {
  const { id, chatId, owner } = schedule;
  const { recurrence, phrase, message, nextAt } = spec;
  checkMayManageOwn(board, actor, chatId, owner, scheduleRef(id), hasOtherRight);
  const isSameWork = isDeepStrictEqual(message, schedule.message);
  // The words are run in their owner's name, so nobody else may put new ones in their mouth.
  if (!isSameWork && actor.id !== owner) throw new Refusal("schedule_not_yours", { ref: scheduleRef(id) });
  board.store.transaction(() => {
    checkRoom(board, chatId, spec, id);
    const isReviewOff = schedule.isReviewOff && isSameWork;
    board.store.update("schedules", id, { recurrence, phrase, message, nextAt, isReviewOff, removedAt: null });
    logEvent(board, actor, "schedule_changed", {}, { schedule: scheduleRef(id), phrase, next_at: nextAt });
  });
}

function checkRoom(board: Board, chatId: string, { recurrence }: Spec, ownId?: number): void {
  const isOnce = recurrence.kind === "once";
  const alike = schedulesOf<Spec["recurrence"], unknown>(board, chatId).filter(
    (other) => other.id !== ownId && (other.recurrence.kind === "once") === isOnce,
  );
  const limit = isOnce ? MAX_ONE_OFFS : MAX_SCHEDULES;
  if (alike.length >= limit) throw new Refusal(isOnce ? "too_many_one_offs" : "too_many_schedules", { limit });
}

/** A one-off that has fired or was removed, which can still be given a new time. */
export function spentOneOff<Row extends Schedule>(board: Board, chatId: string, id: number): Row | undefined {
  const sql = "SELECT * FROM schedules WHERE id = ? AND chat_id = ? AND recurrence_json ->> 'kind' = 'once'";
  return board.store.get(sql, id, chatId);
}

export function schedulesOf<Recurrence, Message>(board: Board, chatId: string): Schedule<Recurrence, Message>[] {
  return board.store.all("SELECT * FROM schedules WHERE chat_id = ? AND removed_at IS NULL ORDER BY id", chatId);
}

/** The schedules of one chat or (`null`) of all, soonest first and paused ones last. */
export function soonestSchedules<Row extends Schedule>(board: Board, chatId: string | null, limit: number): Row[] {
  const sql = `SELECT * FROM schedules WHERE removed_at IS NULL AND ${inChat(chatId)} ORDER BY next_at NULLS LAST, id LIMIT ?`;
  return board.store.all(sql, chatId, limit);
}

export function dueSchedules<Recurrence, Message>(board: Board, appId: string): Schedule<Recurrence, Message>[] {
  return board.store.all(
    "SELECT schedules.* FROM schedules JOIN chats ON chats.id = chat_id WHERE next_at <= ? AND app_id = ?",
    board.now(),
    appId,
  );
}

/** `null` pauses it. */
export function moveSchedule(
  board: Board,
  actor: Actor,
  schedule: Schedule,
  nextAt: number | null,
  isRemoved: boolean = false,
  hasOtherRight?: () => boolean,
): void {
  checkMayManageOwn(board, actor, schedule.chatId, schedule.owner, scheduleRef(schedule.id), hasOtherRight);
  board.store.transaction(() => {
    board.store.update("schedules", schedule.id, { next_at: nextAt, removed_at: isRemoved ? board.now() : undefined });
    const payload = { schedule: scheduleRef(schedule.id), next_at: nextAt, removed: isRemoved };
    if (actor.kind !== "system") logEvent(board, actor, "schedule_changed", {}, payload);
  });
}

export function switchScheduleReview(
  board: Board,
  actor: Actor,
  schedule: Schedule,
  isReviewOff: boolean,
  confirmedOwner: () => string | undefined,
): void {
  board.store.transaction(() => {
    checkMayChangeReview(board, actor, confirmedOwner);
    board.store.update("schedules", schedule.id, { is_review_off: isReviewOff });
    logEvent(board, actor, "schedule_changed", {}, { schedule: scheduleRef(schedule.id), review_off: isReviewOff });
  });
}

/** Review was switched off for the schedule's own words, not for whatever someone has told the planner since. */
export function isUnreviewedOccurrence(board: Board, requestId: number): boolean {
  return (
    planningTasksOf(board, requestId).length <= 1 &&
    board.store.value(
      "SELECT is_review_off FROM requests JOIN schedules ON schedules.id = schedule_id WHERE requests.id = ?",
      requestId,
    ) === 1
  );
}

/** Whether an occurrence is unfinished. Waiting for a turn, a start or an answer counts; waiting for people's review does not. */
export function isStillRunning(board: Board, requestId: number): boolean {
  const planning = planningTasksOf(board, requestId);
  if (awaitedOf(board, requestId) === "question") return true;
  const open = [...planning, ...tasksOf(board, requestId)].filter(isOpen);
  return open.some(isUnderWay) || (open.length > 0 && !open.some(({ status }) => status === "review"));
}

export function lastOccurrence(
  board: Board,
  scheduleId: number,
  before: number = Number.MAX_SAFE_INTEGER,
): number | undefined {
  return board.store.value("SELECT max(id) FROM requests WHERE schedule_id = ? AND id < ?", scheduleId, before);
}

/** The latest round of any occurrence before the given request. An occurrence that was cancelled has no result. */
export function lastResult(
  board: Board,
  scheduleId: number,
  before: number = Number.MAX_SAFE_INTEGER,
): number | undefined {
  const sql = `SELECT rounds.id FROM requests JOIN rounds ON request_id = requests.id
               WHERE schedule_id = ? AND requests.id < ? AND task_id IS NULL AND EXISTS (
                 SELECT 1 FROM tasks WHERE tasks.request_id = requests.id AND is_final
                 AND (completed_at IS NOT NULL OR status NOT IN ('cancelled', 'archived')))
               ORDER BY requests.id DESC, rounds.id DESC LIMIT 1`;
  return board.store.value(sql, scheduleId, before);
}

/** Whether the request is an occurrence of a schedule that repeats. */
export function isRepeated(board: Board, requestId: number): boolean {
  const sql = `SELECT 1 FROM requests JOIN schedules ON schedules.id = schedule_id
               WHERE requests.id = ? AND recurrence_json ->> 'kind' <> 'once'`;
  return board.store.value(sql, requestId) === 1;
}

/** Whether the request has ended with nothing to deliver, because there was nothing new. */
export function endedQuietly(board: Board, requestId: number): boolean {
  const tasks = tasksOf(board, requestId);
  return tasks.some(hadNothingNew) && tasks.every((task) => isFinished(task) && !task.isFinal);
}
