import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { scheduleRef } from "../../src/board/ids.ts";
import { endedQuietly, lastOccurrence } from "../../src/board/plans/recurring.ts";
import { getRequest, headingOf, latestRequestId, planOf } from "../../src/board/requests.ts";
import { currentVersion } from "../../src/board/review/versions.ts";
import { hadNothingNew, isOpen, type Task, tasksOf } from "../../src/board/tasks/tasks.ts";
import { showMoment } from "../../src/calendar/index.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command, InWords, ScheduleInSight } from "../../src/chat/language/command.ts";
import { withoutFullStop } from "../../src/chat/language/normalise.ts";
import { parseCommand, trimSeparators } from "../../src/chat/language/parse.ts";
import { type ChatSchedule, REMIND } from "../../src/chat/notices/recurring.ts";
import { requestsInContext } from "../../src/chat/situation/subjects.ts";
import {
  change,
  changeable,
  headOf,
  keep,
  manage,
  postpone,
  type ScheduleMemo,
  schedulesHere,
} from "../schedules/keeping.ts";
import { actionIn, orderIn } from "../schedules/orders.ts";
import { changedTiming, leadingTiming } from "../schedules/timing.ts";
import { commandsOfRoles } from "../teaching/roles.ts";
import { planCommand } from "./planner.ts";
import { workCommands } from "./work.ts";

export const everyCommand: Command = {
  name: "every",
  aliases: ["定时"],
  guide:
    "WHEN /COMMAND: repeats /write, /research, /design, /analyze, /code, /review or /flow, as in /every 工作日 9:00 /research 竞品动态. S1 [S2] pause|resume|remove|review off|review on manages them; S1 change to WHEN or /COMMAND",
  inWords: orderInWords,
  // `S1 暂停`, `S1 改成 10:00`, `/cancel S1`, `/show S1`, or `暂停` in reply to what we said of a schedule.
  phrase(text, schedule) {
    const words = text.replace(/^[/／]/, "");
    if (/^(?:show|查看)\s*s-?\d+$/i.test(words)) return "list";
    const order = orderIn(words, schedule);
    // With no id, 改成… may be about the work's result, and 全部取消 about anything.
    if (!order || "to" in order) return orderIn(words) && words;
    return order.ids === "all"
      ? undefined
      : `${order.ids.map(scheduleRef).join(" ")} ${order.action.replace("_", " ")}`;
  },
  run(ctx, typed) {
    if (obey(ctx, typed, schedulesHere(ctx), "schedule")) return;
    const { rest, ...timing } = leadingTiming(ctx, typed);
    keep(ctx, timing, { ...ctx.message, text: workIn(ctx, rest), act: undefined });
  },
};

/** With no id, the quoted schedule may be meant. */
export function orderInWords(args: string): InWords {
  return /^re(move|view)/.test(orderIn(args, { id: 0, hasWork: false })?.action ?? "") ? "offer" : "run";
}

/** Lists or manages schedules, if that is what the words ask. `listed` are those that "all" means. */
export function obey(ctx: MessageContext, typed: string, listed: ChatSchedule[], kind: "schedule" | "remind"): boolean {
  const args = withoutFullStop(typed);
  const order = orderIn(typed, scheduleInSight(ctx));
  if (order && "to" in order) {
    (order.action === "change" ? changeTo : postpone)(ctx, changeable(ctx, order.id), withoutFullStop(order.to));
  } else if (order && (order.ids !== "all" || listed.length > 0)) {
    manage(ctx, order.ids === "all" ? listed.map(({ id }) => id) : order.ids, order.action);
  } else if (order || /^(?:list|列表|help|帮助)?$|^s-?\d+\b/i.test(args) || actionIn(args)) {
    // The list ends with how to manage a schedule, which answers all of these.
    const hints =
      kind === "schedule" ? (["schedule.hint", "schedule.change_hint"] as const) : (["remind.hint"] as const);
    const closing = listed.length > 0 ? hints : [`${kind}.none` as const];
    ctx.tell([...listed.map((one) => lineOf(ctx, one)), ...closing.map((key) => ctx.chatText.text(key))].join("\n"));
  } else return false;
  return true;
}

/** In a schedule's thread, an open plan of its own comes first. */
export function scheduleInSight(ctx: MessageContext): ScheduleInSight | undefined {
  const { board, message } = ctx;
  const noted = (ctx.quoted()?.memo as ScheduleMemo | null)?.scheduleId;
  if (noted !== undefined) return { id: noted, hasWork: false };
  if (message.quotedId === null) return undefined;
  const [only, another] = schedulesHere(ctx).filter(
    ({ message: { id, threadId } }) => id === message.quotedId || (threadId !== null && threadId === message.threadId),
  );
  if (!only || another) return undefined;
  const requests = requestsInContext(ctx);
  const hasOpenPlan = requests.some((id) => planOf(board, id) && tasksOf(board, id).some(isOpen));
  return hasOpenPlan ? undefined : { id: only.id, hasWork: requests.length > 0 };
}

function changeTo(ctx: MessageContext, schedule: ChatSchedule, text: string): void {
  const timing = changedTiming(ctx, schedule, text);
  const words = trimSeparators(timing?.rest ?? text).replace(/^[吧了啊]$/, "");
  const { message } = schedule;
  // Only a command is surely new work. Other words may be a time that was not understood.
  if (words !== "" && !message.pings && !/^[/／]/.test(words)) throw new Refusal("when_unreadable");
  const said = words && (message.pings ? REMIND + words : workIn(ctx, words));
  change(ctx, schedule, timing, said ? { ...message, text: said, mentions: ctx.message.mentions } : message);
}

/** The command that the words stand for. It is tried, so that a mistake is refused now and not at nine tomorrow. */
function workIn(ctx: MessageContext, words: string): string {
  const typed = trimSeparators(words);
  const parsed = parseCommand(typed, [...workCommands, planCommand, ...commandsOfRoles(ctx)]);
  if (typed === "" || parsed.kind === "unknown") throw new Refusal("schedule_needs_work");
  const { command, args } = parsed.kind === "command" ? parsed : { command: planCommand, args: typed };
  const before = latestRequestId(ctx.board);
  ctx.dryRun(() => {
    command.run(ctx, args);
    if (latestRequestId(ctx.board) === before) throw new Refusal("schedule_needs_work");
  });
  return `/${command.name} ${args}`;
}

function lineOf(ctx: MessageContext, schedule: ChatSchedule): string {
  const { id, recurrence, nextAt, isReviewOff } = schedule;
  const { chatText, services } = ctx;
  const time = nextAt && showMoment(nextAt, services.config.timezone, chatText.locale.language);
  const state = time
    ? chatText.text(recurrence.kind === "once" ? "schedule.once" : "schedule.next", { time })
    : chatText.text("schedule.is_paused");
  return `${headOf(ctx, schedule)}\n　${state}${isReviewOff ? chatText.text("schedule.is_unreviewed") : ""}${quietLine(ctx, id)}`;
}

/** The chat heard nothing of such an occurrence, so this is where people see that it ran. */
function quietLine({ board, chatText, services }: MessageContext, scheduleId: number): string {
  const last = lastOccurrence(board, scheduleId);
  if (last === undefined || !endedQuietly(board, last)) return "";
  const task = tasksOf(board, last).find(hadNothingNew) as Task;
  return `\n　${chatText.text("schedule.quiet", {
    time: showMoment(getRequest(board, last).createdAt, services.config.timezone, chatText.locale.language),
    ref: headingOf(board, last).ref,
    summary: oneLine(currentVersion(board, task)?.summary ?? "", 80),
  })}`;
}
