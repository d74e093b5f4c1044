import type { JSX } from "hono/jsx/jsx-runtime";
import type { Task } from "../../board/tasks/tasks.ts";
import { isLate } from "../../board/todos/deadlines.ts";
import { dueText } from "../../plans/due-dates.ts";
import type { Viewer } from "../viewer.ts";

export function Due({ viewer, task }: { viewer: Viewer; task: Task }): JSX.Element | null {
  const { board, config } = viewer.runtime;
  const text = dueText(board, task, config.timezone, viewer.locale);
  const colour = isLate(board, task) ? "red" : undefined;
  return text ? (
    <p class="wait due" data-ink={colour} data-paper={colour}>
      {text}
    </p>
  ) : null;
}
