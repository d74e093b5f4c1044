import { Refusal } from "../../base/refusal.ts";
import type { Actor, Board } from "../board.ts";
import { inChat } from "../chats.ts";
import { logEvent } from "../events.ts";
import { scheduleRef } from "../ids.ts";
import { checkMayChangeReview, checkMayManageOwn } from "../permissions.ts";
import { awaitedOf } from "../planner/exchange.ts";
import { isOpen, isUnderWay, planningTasksOf, tasksOf } from "../tasks/tasks.ts";

/** A command that repeats. The board keeps its recurrence and its message without reading them. */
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

const MAX_SCHEDULES = 20;

export function createSchedule(
  board: Board,
  actor: Actor,
  spec: Pick<Schedule, "chatId" | "recurrence" | "phrase" | "message" | "nextAt">,
): number {
  return board.store.transaction(() => {
    if (schedulesOf(board, spec.chatId).length >= MAX_SCHEDULES)
      throw new Refusal("too_many_schedules", { limit: MAX_SCHEDULES });
    const { chatId, recurrence, phrase, message, nextAt } = spec;
    const id = board.store.insert("schedules", { chatId, owner: actor.id, recurrence, phrase, message, nextAt });
    logEvent(board, actor, "schedule_changed", {}, { schedule: scheduleRef(id), phrase });
    return id;
  });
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
): void {
  checkMayManageOwn(board, actor, schedule.chatId, schedule.owner, scheduleRef(schedule.id));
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

export function lastOccurrence(board: Board, scheduleId: number): number | undefined {
  return board.store.value("SELECT max(id) FROM requests WHERE schedule_id = ?", scheduleId);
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
