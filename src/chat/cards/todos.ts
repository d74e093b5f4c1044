import { oneLine } from "../../base/text/shorten.ts";
import { taskRef } from "../../board/ids.ts";
import { getTask, isAbandoned, isOpen, type Task } from "../../board/tasks/tasks.ts";
import { isLate } from "../../board/todos/deadlines.ts";
import { vagueDayIn } from "../../calendar/read/moment.ts";
import { dueText } from "../../plans/due-dates.ts";
import type { ChatText } from "../chat-text.ts";
import { beside, button, type Card, card, type Element, footnote, markdown } from "./elements.ts";
import { coloured, escapeMarkdown } from "./escape.ts";

/** In the order that a card shows them. */
const REASONS = ["late", "soon", "given", "moved", "reopened", "which", "listed"] as const;

/** Why a task is on a card, and whom that notifies. */
export interface Call {
  taskId: number;
  reason: (typeof REASONS)[number];
  person?: string;
  /** Called as well, where `person` is the requester. */
  owner?: string;
}

/** Feishu takes 200 elements, and each line has six. */
export const TODOS_PER_CARD = 20;
const TITLE_CHARS = 60;

/** The one card for to-dos and deadlines: when they are given, moved, nearly due, late or listed. */
export function todosCard(chatText: ChatText, calls: Call[], view: string): Card {
  const { board } = chatText;
  const tasks = calls.map(({ taskId }) => getTask(board, taskId));
  const reasons = REASONS.filter((reason) => calls.some((call) => call.reason === reason));
  const sections = reasons.flatMap((reason) => {
    const own = calls.filter((call) => call.reason === reason);
    const people = [...new Set(own.flatMap(({ owner, person }) => [owner ?? [], person ?? []].flat()))];
    const lines = own.map(({ taskId }) => lineOf(chatText, getTask(board, taskId), view, calls.length === 1));
    return reason === "listed"
      ? lines
      : [markdown(chatText.calling(`todo.call.${reason}`, { people }).trim()), ...lines];
  });
  const [first] = tasks as [Task];
  const open = tasks.filter(isOpen);
  const next = open.find(({ isTodo }) => isTodo);
  const title = chatText.text(reasons[0] === "late" || reasons[0] === "soon" ? "todo.title.due" : "todo.title");
  const colour =
    open.length === 0
      ? tasks.every(isAbandoned)
        ? "grey"
        : "green"
      : open.some((task) => isLate(board, task))
        ? "red"
        : reasons[0] === "soon"
          ? "orange"
          : "blue";
  const shown = card({ title, colour }, [
    ...sections,
    next && footnote(chatText.text(tasks.length === 1 ? "todo.hint" : "todo.hint_several", { ref: taskRef(next.id) })),
  ]);
  // A notification shows only this.
  shown.config.summary.content = `${title} · ${oneLine(first.title, 30)}${tasks.length > 1 ? " …" : ""}`;
  return shown;
}

function lineOf(chatText: ChatText, task: Task, view: string, isAlone: boolean): Element {
  const value = isOpen(task) && !task.deadline && vagueDayIn(task.title);
  const question = value ? `\n${chatText.rich("todo.which_day", { value })}` : "";
  const line = markdown(todoLine(chatText, task, isAlone ? chatText.board.limits.title_chars : TITLE_CHARS) + question);
  if (!task.isTodo || !isOpen(task)) return line;
  const action = { action: "done", view, item: task.id } as const;
  return beside(line, button(chatText.text("button.done"), action, isAlone ? "primary_filled" : "default"));
}

/** Its id and title, over its owner and its date or how it ended. */
function todoLine(chatText: ChatText, task: Task, titleChars: number): string {
  const state = isOpen(task)
    ? (dueMark(chatText, task) ?? coloured("grey", chatText.rich("due.none")))
    : coloured(isAbandoned(task) ? "grey" : "green", chatText.rich(`status.${task.status}`));
  const title = escapeMarkdown(oneLine(task.title, titleChars));
  return `**${taskRef(task.id)}** ${title}\n${chatText.who(task.assignee)} ${state}`;
}

/** Open to-dos under their owners' names, in the order given. */
export function linesByOwner(chatText: ChatText, tasks: Task[]): string[] {
  const line = (task: Task): string =>
    `**${taskRef(task.id)}** ${escapeMarkdown(oneLine(task.title, 30))} ${dueMark(chatText, task) ?? ""}`.trim();
  return [...new Set(tasks.map(({ assignee }) => assignee))].flatMap((owner) => [
    chatText.who(owner),
    ...tasks.filter(({ assignee }) => assignee === owner).map((task) => `　${line(task)}`),
  ]);
}

/** When an open task is due, in red once it is late. */
export function dueMark({ board, services, locale }: ChatText, task: Task): string | undefined {
  const text = dueText(board, task, services.config.timezone, locale);
  return text && coloured(isLate(board, task) ? "red" : "grey", escapeMarkdown(text));
}
