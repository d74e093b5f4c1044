import { formatDate } from "../../base/time.ts";
import { SYSTEM } from "../../board/board.ts";
import { getChat } from "../../board/chats.ts";
import { scheduleRef } from "../../board/ids.ts";
import {
  dueSchedules,
  isStillRunning,
  lastOccurrence,
  moveSchedule,
  type Schedule,
} from "../../board/plans/recurring.ts";
import { headingOf } from "../../board/requests.ts";
import { dependsOnHolidays, hasHolidayData, nextTime, type Recurrence } from "../../calendar/index.ts";
import { calendarOf } from "../../plans/pace.ts";
import { liveView } from "../cards/live.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import { storeEvent } from "../inbound/inbox.ts";
import type { Message } from "../message.ts";
import { enqueue, findView } from "../outbound/outbox.ts";

export type ChatSchedule = Schedule<Recurrence, Message>;

/**
 * An occurrence is its command put in the inbox again, in the transaction that moves the schedule on.
 * So it fires once whenever the process dies, and those missed during downtime fire as one.
 */
export function fireSchedules(services: ChatServices): void {
  const { board, config, bot } = services;
  if (dueSchedules(board, bot.appId).length === 0) return;
  board.store.transaction(() => {
    for (const schedule of dueSchedules<Recurrence, Message>(board, bot.appId)) {
      const last = lastOccurrence(board, schedule.id);
      const nextAt = nextTime(schedule.recurrence, board.now(), calendarOf(config)) ?? null;
      // A chat that the bot can no longer write to would pay for work that it never sees.
      const isCutOff =
        last !== undefined &&
        findView(board, liveView(last))?.state === "failed" &&
        !findView(board, `cut_off:${last}`);
      moveSchedule(board, SYSTEM, schedule, isCutOff ? null : nextAt);
      const chatText = new ChatText(services, getChat(board, schedule.chatId));
      const ref = scheduleRef(schedule.id);
      if (isCutOff) noteOnce(chatText, schedule, `cut_off:${last}`, chatText.text("schedule.paused", { ref }));
      else if (last !== undefined && isStillRunning(board, last)) {
        noteOnce(
          chatText,
          schedule,
          `skipped:${last}`,
          chatText.text("schedule.skipped", { ref, last: headingOf(board, last).ref }),
        );
      } else {
        const message = { ...schedule.message, writtenAt: board.now(), scheduleId: schedule.id };
        storeEvent(board, bot.appId, message, `schedule:${schedule.id}:${schedule.nextAt}`, null);
      }
      const year = yearWithoutHolidays(services, schedule.recurrence, nextAt);
      if (year)
        noteOnce(
          chatText,
          schedule,
          `holidays:${schedule.chatId}:${year}`,
          chatText.text("schedule.no_holiday_data", { year }),
        );
    }
  });
}

/** The year of that time, if working days in it can only be guessed. */
export function yearWithoutHolidays(
  { config }: ChatServices,
  recurrence: Recurrence,
  time: number | null,
): string | undefined {
  if (time === null || !dependsOnHolidays(recurrence)) return undefined;
  const year = formatDate(time, config.timezone).slice(0, 4);
  return hasHolidayData(Number(year)) || config.calendar.holidays.some((date) => date.startsWith(year))
    ? undefined
    : year;
}

function noteOnce({ board }: ChatText, { chatId, message }: ChatSchedule, view: string, text: string): void {
  if (!findView(board, view))
    enqueue(board, { chatId, purpose: "answer", replyTo: message.id, view }, { type: "text", text });
}
