import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../src/base/refusal.ts";
import { phraseOf } from "../../src/base/text/locale.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { formatDate } from "../../src/base/time.ts";
import { scheduleRef } from "../../src/board/ids.ts";
import {
  changeSchedule,
  createSchedule,
  moveSchedule,
  schedulesOf,
  spentOneOff,
  switchScheduleReview,
} from "../../src/board/plans/recurring.ts";
import { isWorkedWeekend } from "../../src/calendar/holidays.ts";
import { nextTime, type Recurrence, readMoment, showMoment } from "../../src/calendar/index.ts";
import type { About, MessageContext } from "../../src/chat/context.ts";
import { withNames } from "../../src/chat/language/mentions.ts";
import { type ChatSchedule, REMIND, type Scheduled, yearWithoutHolidays } from "../../src/chat/notices/recurring.ts";
import { calendarOf, checkAhead } from "../../src/plans/pace.ts";
import { confirmedOwner } from "../commands/settings.ts";
import { flowRunBy } from "../teaching/flows.ts";
import type { Action } from "./orders.ts";
import { boundIn, onceAt, type Timing } from "./timing.ts";

// Making, changing and stopping a schedule, whether it starts work or only reminds.

const TIMES_SHOWN = 3;
const ANSWERS = {
  pause: "paused",
  resume: "resumed",
  remove: "removed",
  review_off: "review_off",
  review_on: "review_on",
} as const;

export interface ScheduleMemo {
  scheduleId?: number;
}

export function schedulesHere({ board, chat }: MessageContext): ChatSchedule[] {
  return schedulesOf<Recurrence, Scheduled>(board, chat.id);
}

/** Someone who says it again, having missed the answer, does not want it twice a day for good. */
export function keep(ctx: MessageContext, timing: Timing, message: Scheduled): void {
  const { board, actor, chat } = ctx;
  const standing = schedulesHere(ctx).find(
    (one) =>
      one.owner === actor.id &&
      (one.phrase === timing.phrase || isDeepStrictEqual(one.recurrence, timing.recurrence)) &&
      isDeepStrictEqual(gistOf(one.message), gistOf(message)),
  );
  if (!standing) {
    confirm(ctx, "made", createSchedule(board, actor, { ...timing, chatId: chat.id, message }), timing, message);
    return;
  }
  const nextAt = standing.nextAt ?? resumedAt(ctx, standing);
  if (standing.nextAt === null) moveSchedule(board, actor, standing, nextAt);
  confirm(ctx, standing.nextAt === null ? "made_again" : "made", standing.id, { ...standing, nextAt }, message);
}

function gistOf({ text, mentions, quotedId, threadId, resources, pings }: Scheduled): unknown[] {
  return [withNames(text, mentions), quotedId, threadId, resources, pings];
}

/** A reminder that has been sent can be given a new time too. */
export function changeable(ctx: MessageContext, id: number): ChatSchedule {
  const schedule =
    schedulesHere(ctx).find((one) => one.id === id) ?? spentOneOff<ChatSchedule>(ctx.board, ctx.chat.id, id);
  if (!schedule) throw new Refusal("unknown_schedule", { ref: scheduleRef(id) });
  return schedule;
}

export function change(
  ctx: MessageContext,
  old: ChatSchedule,
  timing?: Timing,
  message: Scheduled = old.message,
): void {
  const next = timing ?? { recurrence: old.recurrence, phrase: old.phrase, nextAt: old.nextAt ?? resumedAt(ctx, old) };
  changeSchedule(ctx.board, ctx.actor, old, { ...next, message }, () => hasOtherRight(ctx, old));
  confirm(ctx, "changed", old.id, next, message);
  if (old.isReviewOff && !changeable(ctx, old.id).isReviewOff)
    ctx.answer("schedule.review_on", { ref: scheduleRef(old.id) }, about(old.id));
}

export function postpone(ctx: MessageContext, schedule: ChatSchedule, length: string): void {
  if (schedule.recurrence.kind !== "once") throw new Refusal("schedule_repeats", { ref: scheduleRef(schedule.id) });
  const from = Math.max(schedule.recurrence.at, ctx.board.now());
  const { at, hasTime } = readMoment(
    `+${length.replace(/^(?:by|for)\s+/i, "")}`,
    from,
    calendarOf(ctx.services.config),
  );
  if (!hasTime) throw new Refusal("moment_no_time", { value: length });
  change(ctx, schedule, onceAt(ctx, at));
}

/** Besides its maker, the reviewers and admins: the one person whom a reminder is for, and the group's owner. */
function hasOtherRight(ctx: MessageContext, { message }: ChatSchedule): boolean {
  return isDeepStrictEqual(message.pings, [ctx.actor.id]) || confirmedOwner(ctx) === ctx.actor.id;
}

/** All of them or none. */
export function manage(ctx: MessageContext, ids: number[], action: Action): void {
  const { chatText } = ctx;
  const ref = ids.map(scheduleRef);
  try {
    const managed = ids.map((id) => manageOne(ctx, id, action));
    // Someone who asked in words may not know the ids.
    const named = ctx.message.act ? managed.map((one) => headOf(ctx, one)) : [];
    const lines = [chatText.text(`schedule.${ANSWERS[action]}`, { ref }), ...named];
    ctx.tell(lines.join("\n"), ids.length === 1 ? about(ids[0]) : undefined);
  } catch (error) {
    if (!(error instanceof Refusal) || ids.length === 1) throw error;
    const { key, params } = phraseOf(error);
    throw new Refusal("schedules_unchanged", { reason: chatText.text(key, params), ref });
  }
}

function manageOne(ctx: MessageContext, id: number, action: Action): ChatSchedule {
  const { board, actor } = ctx;
  const schedule = schedulesHere(ctx).find((one) => one.id === id);
  if (!schedule) throw new Refusal("unknown_schedule", { ref: scheduleRef(id) });
  if (action === "review_off" || action === "review_on")
    switchScheduleReview(board, actor, schedule, action === "review_off", () => confirmedOwner(ctx));
  else {
    const nextAt = action === "resume" ? resumedAt(ctx, schedule) : null;
    moveSchedule(board, actor, schedule, nextAt, action === "remove", () => hasOtherRight(ctx, schedule));
  }
  return schedule;
}

export function headOf(ctx: MessageContext, { id, recurrence, phrase, message }: ChatSchedule): string {
  return [scheduleRef(id), recurrence.kind !== "once" && phrase, workOf(ctx, message, 50)].filter(Boolean).join(" ");
}

function resumedAt(ctx: MessageContext, { recurrence }: ChatSchedule): number {
  if (recurrence.kind === "once") checkAhead(ctx.services, recurrence.at);
  const at = nextTime(recurrence, ctx.board.now(), calendarOf(ctx.services.config));
  if (at === undefined) throw new Refusal("when_never");
  return at;
}

/** What a schedule does, in a line. */
function workOf({ chatText }: MessageContext, message: Scheduled, chars: number): string {
  const { pings, isDirect } = message;
  const text = withNames(message.text, message.mentions);
  if (!pings) return oneLine(text, chars);
  const words = oneLine(text.slice(REMIND.length), chars) || chatText.text("remind.no_words");
  const isOnlyOwner = isDirect || (pings.length === 1 && pings[0] === message.senderId);
  if (isOnlyOwner) return chatText.text("remind.own", { words });
  return chatText.text("remind.what", {
    words,
    people: pings.includes("all") ? chatText.text("chat.everyone") : pings,
  });
}

function confirm(
  ctx: MessageContext,
  how: "made" | "made_again" | "changed",
  id: number,
  { recurrence, phrase, nextAt, assumed }: Timing,
  message: Scheduled,
): void {
  const { services, chatText } = ctx;
  const { timezone } = services.config;
  const times: number[] = [];
  for (let at: number | undefined = nextAt; at && times.length < TIMES_SHOWN; ) {
    times.push(at);
    at = nextTime(recurrence, at, calendarOf(services.config));
  }
  const [ref, work, isOnce] = [scheduleRef(id), workOf(ctx, message, 80), recurrence.kind === "once"];
  const year = yearWithoutHolidays(services, recurrence, times.at(-1) ?? null);
  const show = (time: number): string => {
    const isMakeUp = isWorkedWeekend(formatDate(time, timezone), calendarOf(services.config));
    return showMoment(time, timezone, chatText.locale.language) + (isMakeUp ? chatText.text("schedule.worked") : "");
  };
  const isReviewed = !message.pings && !ctx.chat.isReviewOff && !changeable(ctx, id).isReviewOff;
  const bound = !isOnce && boundIn(message.text);
  const lines = [
    chatText.text(`schedule.${isOnce && how !== "made_again" ? (`${how}_once` as const) : how}`, {
      ref,
      phrase: isOnce ? work : `${phrase} ${work}`,
      zone: timezone,
      times: times.map(show).join("\n"),
    }),
    assumed && chatText.text(`schedule.${assumed}`, { ref }),
    bound && chatText.text("schedule.no_bounds", { ref, words: bound }),
    message.text.startsWith("/plan ") && !isOnce && chatText.text("schedule.needs_starting"),
    services.config.search.provider === "" && isResearch(ctx, message) && chatText.text("schedule.no_search"),
    isReviewed && !isOnce && chatText.text("schedule.needs_approval", { ref }),
    year && chatText.text("schedule.no_holiday_data", { year }),
  ];
  ctx.tell(lines.filter(Boolean).join("\n"), about(id));
}

function isResearch(ctx: MessageContext, { text }: Scheduled): boolean {
  const steps = flowRunBy(ctx, text)?.tasks ?? [];
  return text.startsWith("/research ") || steps.some(({ assignee }) => assignee === "researcher");
}

function about(scheduleId: number | undefined): About {
  return { memo: { scheduleId } satisfies ScheduleMemo };
}
