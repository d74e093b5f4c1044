import { Refusal } from "../base/refusal.ts";
import type { Locale } from "../base/text/locale.ts";
import { DAY_MS, MINUTE_MS } from "../base/time.ts";
import type { Board } from "../board/board.ts";
import { type Deadline, isOpen, type Task } from "../board/tasks/tasks.ts";
import { isLate } from "../board/todos/deadlines.ts";
import { deadlineOf, type Moment, showMoment } from "../calendar/index.ts";

/** A day with no time is due as work ends. Someone who names today after that means tonight. */
export function deadlineFor(moment: Moment, now: number, timeZone: string): Deadline {
  const at = deadlineOf(moment, timeZone);
  const isTonight = !moment.hasTime && at <= now && now < moment.at + DAY_MS;
  return { at: isTonight ? moment.at + DAY_MS - MINUTE_MS : at, hasTime: moment.hasTime };
}

export function checkAhead(deadline: Deadline, now: number, timeZone: string, { language }: Locale): Deadline {
  if (deadline.at <= now) throw new Refusal("due_passed", { time: showMoment(deadline, timeZone, language) });
  return deadline;
}

/** When an open task is due and whether it is late, the same in a chat, a terminal and a page. */
export function dueText(board: Board, task: Task, timeZone: string, locale: Locale): string | undefined {
  if (!task.deadline || !isOpen(task)) return undefined;
  const time = showMoment(task.deadline, timeZone, locale.language);
  return locale.text(isLate(board, task) ? "due.late" : "due.by", { time });
}
