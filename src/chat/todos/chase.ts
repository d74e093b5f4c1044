import { getChat } from "../../board/chats.ts";
import { personAssigned } from "../../board/ids.ts";
import { getRequest } from "../../board/requests.ts";
import type { Chase, Deadline, Task } from "../../board/tasks/tasks.ts";
import { isLate, moveChase, tasksToChase } from "../../board/todos/deadlines.ts";
import { calendarOf } from "../../plans/pace.ts";
import type { Call } from "../cards/todos.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import { chaseStep } from "./hours.ts";
import { postTodos, redrawTodos } from "./posting.ts";

/** Tasks past this many wait for the next sweep. */
const AT_ONCE = 1000;

/**
 * Nudges owners before a deadline and tells them and the requesters after it, in one card for each chat.
 * The card is committed with the note that it was said, so each is said once whenever the process dies.
 */
export function chaseDeadlines(services: ChatServices): void {
  const { board, bot } = services;
  if (tasksToChase(board, bot.appId, 1).length === 0) return;
  board.store.transaction(() => {
    const byChat = new Map<string, Task[]>();
    for (const task of tasksToChase(board, bot.appId, AT_ONCE))
      byChat.set(task.chatId as string, [...(byChat.get(task.chatId as string) ?? []), task]);
    for (const [chatId, tasks] of byChat) {
      const chatText = new ChatText(services, getChat(board, chatId));
      const calls = tasks.flatMap((task) => chase(services, task) ?? []);
      for (const task of tasks) if (isLate(board, task)) redrawTodos(chatText, task.id);
      postTodos(chatText, { chatId }, calls);
    }
  });
}

function chase({ board, config }: ChatServices, task: Task): Call | undefined {
  const [deadline, state] = [task.deadline as Deadline, task.chase as Chase];
  const { say, next } = chaseStep(deadline.at, state, board.now(), { ...calendarOf(config), ...config.reminders });
  // Work that is in review is looked at again, since it may yet be sent back.
  if (say === "late" && isLate(board, task)) {
    moveChase(board, task.id, null);
    const person = getRequest(board, task.requestId).requester ?? undefined;
    return { taskId: task.id, reason: "late", person, owner: personAssigned(task.assignee) };
  }
  moveChase(board, task.id, { ...state, at: next, isNudged: state.isNudged || say === "soon" });
  const person = task.status === "ready" ? personAssigned(task.assignee) : undefined;
  return say === "soon" && person ? { taskId: task.id, reason: "soon", person } : undefined;
}
