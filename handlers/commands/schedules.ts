import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { formatTime } from "../../src/base/time.ts";
import { scheduleRef } from "../../src/board/ids.ts";
import { createSchedule, moveSchedule, schedulesOf, switchScheduleReview } from "../../src/board/plans/recurring.ts";
import { latestRequestId, planOf } from "../../src/board/requests.ts";
import { isOpen, tasksOf } from "../../src/board/tasks/tasks.ts";
import { nextTime, type Recurrence } from "../../src/calendar/index.ts";
import type { About, MessageContext } from "../../src/chat/context.ts";
import type { Command, ScheduleInSight } from "../../src/chat/language/command.ts";
import { withNames } from "../../src/chat/language/mentions.ts";
import { withoutFullStop } from "../../src/chat/language/normalise.ts";
import { parseCommand, trimSeparators } from "../../src/chat/language/parse.ts";
import type { Message } from "../../src/chat/message.ts";
import { type ChatSchedule, yearWithoutHolidays } from "../../src/chat/notices/recurring.ts";
import { requestsInContext } from "../../src/chat/situation/subjects.ts";
import { calendarOf, readRecurrence } from "../../src/plans/pace.ts";
import { planCommand } from "./planner.ts";
import { confirmedOwner } from "./settings.ts";
import { workCommands } from "./work.ts";

const TIMES_SHOWN = 3;
const ACTIONS = {
  pause: /^(pause|stop|暂停|停[止掉用]?)$/,
  resume: /^(resume|继续|恢复|启用)$/,
  remove: /^(remove|delete|rm|cancel|删[除掉]?|移除|取消)$/,
  review_off: /^(review off|免审|关闭审核)$/,
  review_on: /^(review on|要审|开启审核|恢复审核)$/,
};

type Action = keyof typeof ACTIONS;

interface ScheduleMemo {
  scheduleId?: number;
}

export const everyCommand: Command = {
  name: "every",
  aliases: ["定时"],
  guide:
    "WHEN /COMMAND: repeats /write, /research, /design, /analyze, /code, /review or /flow, as in /every 工作日 9:00 /research 竞品动态. S1 pause|resume|remove|review off|review on manages one",
  // With no id, the quoted schedule may be meant.
  inWords: (args) => (/^re(move|view)/.test(orderIn(args, { id: 0, hasWork: false })?.action ?? "") ? "offer" : "run"),
  // `S1 暂停`, `/cancel S1`, `/show S1`, or `暂停` in reply to what we said of a schedule.
  phrase(text, schedule) {
    const words = text.replace(/^[/／]/, "");
    if (/^(?:show|查看)\s*s-?\d+$/i.test(words)) return "list";
    const order = orderIn(words, schedule);
    return order && `S${order.id} ${order.action.replace("_", " ")}`;
  },
  run(ctx, typed) {
    const args = withoutFullStop(typed);
    const order = orderIn(args, scheduleInSight(ctx));
    if (order) manage(ctx, order.id, order.action);
    // The list ends with how to manage a schedule, which answers all of these.
    else if (/^(?:list|列表|help|帮助)?$|^s-?\d+\b/i.test(args) || actionIn(args)) list(ctx);
    else add(ctx, typed);
  },
};

function orderIn(typed: string, inSight?: ScheduleInSight): { id: number; action: Action } | undefined {
  const words = withoutFullStop(typed.slice(0, 60)).normalize("NFKC").toLowerCase();
  const [, before = words, named, after = ""] = /^(\D{0,20}?)\s*\bs-?(\d+)\s*(\D{0,12})$/.exec(words) ?? [];
  const action = actionIn(`${before}${after}`);
  const id = named ? Number(named) : action === "remove" && inSight?.hasWork ? undefined : inSight?.id;
  return action && id !== undefined ? { id, action } : undefined;
}

/** In a schedule's thread, an open plan of its own comes first. */
export function scheduleInSight(ctx: MessageContext): ScheduleInSight | undefined {
  const { board, chat, message } = ctx;
  const noted = (ctx.quoted()?.memo as ScheduleMemo | null)?.scheduleId;
  if (noted !== undefined) return { id: noted, hasWork: false };
  if (message.quotedId === null) return undefined;
  const [only, another] = schedulesOf<Recurrence, Message>(board, chat.id).filter(
    ({ message: { id, threadId } }) => id === message.quotedId || (threadId !== null && threadId === message.threadId),
  );
  if (!only || another) return undefined;
  const requests = requestsInContext(ctx);
  const hasOpenPlan = requests.some((id) => planOf(board, id) && tasksOf(board, id).some(isOpen));
  return hasOpenPlan ? undefined : { id: only.id, hasWork: requests.length > 0 };
}

function actionIn(words: string): Action | undefined {
  const bare = words.replace(/定时(?:任务)?|\bschedule\b/i, "").trim();
  return (Object.keys(ACTIONS) as Action[]).find((name) => ACTIONS[name].test(bare));
}

function about(scheduleId: number): About {
  return { memo: { scheduleId } satisfies ScheduleMemo };
}

function add(ctx: MessageContext, args: string): void {
  const { board, actor, chat, message, services, chatText } = ctx;
  const { rest, ...asked } = readRecurrence(services, args);
  const typed = trimSeparators(rest);
  const parsed = parseCommand(typed, [...workCommands, planCommand]);
  if (typed === "" || parsed.kind === "unknown") throw new Refusal("schedule_needs_work");
  const work = parsed.kind === "command" ? parsed : { command: planCommand, args: typed };
  tryOut(ctx, work.command, work.args);
  const repeated: Message = { ...message, text: `/${work.command.name} ${work.args}`, act: undefined };
  const standing = sameSchedule(ctx, asked.phrase, repeated);
  const id = standing?.id ?? createSchedule(board, actor, { ...asked, chatId: chat.id, message: repeated });
  const { recurrence, phrase } = standing ?? asked;
  const nextAt = standing?.nextAt ?? asked.nextAt;

  const times = [nextAt];
  for (
    let next = nextAfter(ctx, recurrence, nextAt);
    next && times.length < TIMES_SHOWN;
    next = nextAfter(ctx, recurrence, next)
  )
    times.push(next);
  const { timezone } = services.config;
  const year = yearWithoutHolidays(services, recurrence, times.at(-1) ?? null);
  const made = chatText.text("schedule.made", {
    ref: scheduleRef(id),
    phrase,
    zone: timezone,
    times: times.map((time) => formatTime(time, timezone)).join("\n"),
  });
  const warnings = [
    work.command === planCommand && chatText.text("schedule.needs_starting"),
    year && chatText.text("schedule.no_holiday_data", { year }),
  ];
  ctx.tell([made, ...warnings].filter(Boolean).join("\n"), about(id));
}

/** Someone who says it again, having missed the answer, does not want the work twice a day for good. */
function sameSchedule(
  { board, chat, actor }: MessageContext,
  phrase: string,
  message: Message,
): ChatSchedule | undefined {
  const workOf = ({ text, mentions, quotedId, threadId, resources }: Message): unknown[] => [
    withNames(text, mentions),
    quotedId,
    threadId,
    resources,
  ];
  return schedulesOf<Recurrence, Message>(board, chat.id).find(
    (one) =>
      one.nextAt !== null &&
      one.owner === actor.id &&
      one.phrase === phrase &&
      isDeepStrictEqual(workOf(one.message), workOf(message)),
  );
}

/** So that a mistake in the command is refused now, and not at nine tomorrow. */
function tryOut(ctx: MessageContext, command: Command, args: string): void {
  const before = latestRequestId(ctx.board);
  ctx.dryRun(() => {
    command.run(ctx, args);
    if (latestRequestId(ctx.board) === before) throw new Refusal("schedule_needs_work");
  });
}

function nextAfter({ services }: MessageContext, recurrence: Recurrence, time: number): number | undefined {
  return nextTime(recurrence, time, calendarOf(services.config));
}

function list(ctx: MessageContext): void {
  const { chatText, board, chat, services } = ctx;
  const lines = schedulesOf<Recurrence, Message>(board, chat.id).map(({ id, phrase, message, nextAt, isReviewOff }) => {
    const state =
      nextAt === null
        ? chatText.text("schedule.is_paused")
        : chatText.text("schedule.next", { time: formatTime(nextAt, services.config.timezone) });
    return `${scheduleRef(id)} ${phrase} ${oneLine(withNames(message.text, message.mentions), 50)}\n　${state}${isReviewOff ? chatText.text("schedule.is_unreviewed") : ""}`;
  });
  ctx.tell([...lines, chatText.text(lines.length > 0 ? "schedule.hint" : "schedule.none")].join("\n"));
}

function manage(ctx: MessageContext, id: number, action: Action): void {
  const { board, actor, chat } = ctx;
  const ref = scheduleRef(id);
  const schedule: ChatSchedule | undefined = schedulesOf<Recurrence, Message>(board, chat.id).find(
    (one) => one.id === id,
  );
  if (!schedule) throw new Refusal("unknown_schedule", { ref });
  if (action === "review_off" || action === "review_on")
    switchScheduleReview(board, actor, schedule, action === "review_off", () => confirmedOwner(ctx));
  else if (action === "resume")
    moveSchedule(board, actor, schedule, nextAfter(ctx, schedule.recurrence, board.now()) ?? null);
  else moveSchedule(board, actor, schedule, null, action === "remove");
  const answers = {
    pause: "paused",
    resume: "resumed",
    remove: "removed",
    review_off: "review_off",
    review_on: "review_on",
  } as const;
  ctx.answer(`schedule.${answers[action]}`, { ref }, about(id));
}
