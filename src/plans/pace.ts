import { Refusal } from "../base/refusal.ts";
import type { NewPlan } from "../board/plans/plans.ts";
import { type Calendar, nextTime, type Parsed, parseRecurrence } from "../calendar/index.ts";
import type { Config } from "../config/schema.ts";
import type { Runtime } from "../runtime.ts";

export function calendarOf({ timezone, calendar }: Config): Calendar {
  return { timeZone: timezone, ...calendar };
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
