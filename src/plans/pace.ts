import { Refusal } from "../base/refusal.ts";
import type { Language, Phrase } from "../base/text/locale.ts";
import { formatTime } from "../base/time.ts";
import { planRef } from "../board/ids.ts";
import { laterStartOf, type NewPlan } from "../board/plans/plans.ts";
import type { Plan } from "../board/requests.ts";
import {
  type Calendar,
  nextTime,
  type Parsed,
  parseRecurrence,
  readMoment,
  showMoment,
  startOf,
} from "../calendar/index.ts";
import type { Config } from "../config/schema.ts";
import type { Runtime } from "../runtime.ts";

export function calendarOf({ timezone, calendar }: Config): Calendar {
  return { timeZone: timezone, ...calendar };
}

export function checkAhead({ board, config }: Runtime, at: number): void {
  if (at < board.now() - 1000)
    throw new Refusal("time_passed", { time: formatTime(at, config.timezone), zone: config.timezone });
}

/** When work that was put off until `typed` starts. */
export function startFrom(runtime: Runtime, typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  const { board, config } = runtime;
  const moment = readMoment(typed, board.now(), calendarOf(config));
  // Scripts that give only a date, in digits, mean its midnight.
  const at = /^\s*\d{4}[-/]/.test(typed.normalize("NFKC")) ? moment.at : startOf(moment, config.timezone);
  checkAhead(runtime, at);
  return at;
}

/** Reads the recurrence that a text starts with, or refuses with what is wrong with it. */
export function readRecurrence(
  { board, config }: Runtime,
  text: string,
): Extract<Parsed, { rest: string }> & { nextAt: number } {
  const parsed = parseRecurrence(text, board.now(), calendarOf(config));
  if ("problem" in parsed) throw new Refusal(`when_${parsed.problem}`);
  const nextAt = nextTime(parsed.recurrence, board.now(), calendarOf(config));
  if (nextAt === undefined) throw new Refusal("when_never");
  return { ...parsed, nextAt };
}

export function paceFrom(runtime: Runtime, typed: string | undefined): NewPlan["pace"] {
  if (typed === undefined) return undefined;
  const { recurrence, phrase, rest, nextAt } = readRecurrence(runtime, typed);
  if (rest.trim() !== "") throw new Refusal("when_unreadable");
  return { recurrence, phrase, nextTurnAt: nextAt };
}

/** What to tell whoever has just started a draft. */
export function startedPhrase({ board, config }: Runtime, plan: Plan, language: Language): Phrase {
  const startAt = laterStartOf(board, plan.requestId);
  const at = startAt ?? plan.nextTurnAt;
  const key = startAt ? "plan.started_later" : plan.pace ? "plan.started_paced" : "plan.started";
  return { key, params: { plan: planRef(plan.id), time: at ? showMoment(at, config.timezone, language) : "" } };
}
