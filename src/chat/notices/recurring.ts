import { formatDate, MINUTE_MS } from "../../base/time.ts";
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
import { dependsOnHolidays, hasHolidayData, nextTime, type Recurrence, showMoment } from "../../calendar/index.ts";
import { calendarOf } from "../../plans/pace.ts";
import { liveView } from "../cards/live.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import { accessRefusal } from "../inbound/access.ts";
import { storeEvent } from "../inbound/inbox.ts";
import { withNames } from "../language/mentions.ts";
import type { Message } from "../message.ts";
import { enqueue, findView } from "../outbound/outbox.ts";

/** With `pings` it is a reminder, whose text is `/remind` and the words to say. They are open ids, or `all`. */
export type Scheduled = Message & { pings?: string[] };
export type ChatSchedule = Schedule<Recurrence, Scheduled>;

export const REMIND = "/remind ";
/** Schedules are looked at once a minute, so this much later means that the bot was down. */
const LATE_MS = 3 * MINUTE_MS;

/**
 * An occurrence is its command put in the inbox again, in the transaction that moves the schedule on.
 * So it fires once whenever the process dies, and those missed during downtime fire as one.
 */
export function fireSchedules(services: ChatServices): void {
  const { board, config, bot } = services;
  if (dueSchedules(board, bot.appId).length === 0) return;
  board.store.transaction(() => {
    for (const schedule of dueSchedules<Recurrence, Scheduled>(board, bot.appId)) {
      const last = lastOccurrence(board, schedule.id);
      const nextAt = nextTime(schedule.recurrence, board.now(), calendarOf(config)) ?? null;
      // A chat that the bot can no longer write to would pay for work that it never sees.
      const isCutOff =
        last !== undefined &&
        findView(board, liveView(last))?.state === "failed" &&
        !findView(board, `cut_off:${last}`);
      moveSchedule(board, SYSTEM, schedule, isCutOff ? null : nextAt, schedule.recurrence.kind === "once");
      const chatText = new ChatText(services, getChat(board, schedule.chatId));
      const ref = scheduleRef(schedule.id);
      if (isCutOff) noteOnce(chatText, schedule, `cut_off:${last}`, chatText.text("schedule.paused", { ref }));
      // The inbox turns away someone who has lost access, as it does their other schedules.
      else if (schedule.message.pings && !accessRefusal(services, schedule.message)) remind(chatText, schedule);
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

function remind(chatText: ChatText, { id, chatId, message, nextAt }: ChatSchedule): void {
  const { board, services, locale } = chatText;
  const words = withNames(message.text.slice(REMIND.length), message.mentions) || chatText.text("remind.no_words");
  const time = showMoment(nextAt as number, services.config.timezone, locale.language);
  const lines = [
    chatText.text("remind.ping", { words, ref: scheduleRef(id) }),
    board.now() - (nextAt as number) > LATE_MS && chatText.text("remind.late", { time }),
  ];
  enqueue(
    board,
    { chatId, purpose: "answer", replyTo: message.id, memo: { scheduleId: id } },
    { type: "text", text: lines.filter(Boolean).join("\n"), mentions: message.isDirect ? [] : message.pings },
  );
}

/** The year of that time, if working days in it can only be guessed. */
export function yearWithoutHolidays(
  { config }: ChatServices,
  recurrence: Recurrence,
  time: number | null,
): string | undefined {
  if (time === null || !dependsOnHolidays(recurrence)) return undefined;
  const year = formatDate(time, config.timezone).slice(0, 4);
  return hasHolidayData(Number(year), calendarOf(config)) ? undefined : year;
}

function noteOnce({ board }: ChatText, { chatId, message }: ChatSchedule, view: string, text: string): void {
  if (!findView(board, view))
    enqueue(board, { chatId, purpose: "answer", replyTo: message.id, view }, { type: "text", text });
}
