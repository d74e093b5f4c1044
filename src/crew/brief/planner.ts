import { oneLine, shorten } from "../../base/text/shorten.ts";
import { DAY_MS } from "../../base/time.ts";
import { type Board, PLANNER } from "../../board/board.ts";
import { taskRef } from "../../board/ids.ts";
import { commentsOnDraft, recentPlanning, wordsOf } from "../../board/plans/planning.ts";
import { columnOf } from "../../board/reports/listing.ts";
import { headingOf, planOf } from "../../board/requests.ts";
import { parentsOf } from "../../board/tasks/graph.ts";
import { OPEN_STATUSES, type Task, tasksOf } from "../../board/tasks/tasks.ts";
import { waitPhrase } from "../../board/tasks/wait-phrase.ts";
import { waitingFor } from "../../board/tasks/waiting.ts";
import type { Runtime } from "../../runtime.ts";

// What the planner's brief tells it beyond any other role's.

const TASKS_PER_STATUS = 8;
const EXCHANGES_RECALLED = 4;
const CONVERSATION_MS = DAY_MS;

export function plannerSections(runtime: Runtime, task: Task): [title: string, lines: string[]][] {
  const { board, roles } = runtime;
  const earlier = recentPlanning(board, task.chatId, board.now() - CONVERSATION_MS, EXCHANGES_RECALLED).reverse();
  const columns =
    task.chatId === null
      ? []
      : [...OPEN_STATUSES, "done" as const].flatMap(
          (status) => columnOf(board, task.chatId as string, status, TASKS_PER_STATUS).tasks,
        );
  return [
    ["The draft that this message is about", draftLines(board, task)],
    [
      "Said to you earlier in this chat, which the message may or may not continue",
      earlier.map((exchange) => exchangeLine(board, exchange, task)),
    ],
    [
      "Roles",
      roles.all
        .filter(({ id }) => id !== PLANNER)
        .map(({ id, names, description }) => `- ${id} (${names.join(", ")}): ${description}`),
    ],
    ["This chat's latest work", columns.map((other) => workLine(runtime, other))],
  ];
}

function draftLines(board: Board, task: Task): string[] {
  const plan = planOf(board, task.requestId);
  if (!plan) return [];
  const tasks = tasksOf(board, task.requestId).map(({ id, options, title, body, assignee, acceptance }) => {
    return {
      key: options.key,
      title,
      body,
      assignee,
      acceptance,
      parents: parentsOf(board, id).map((parent) => parent.options.key),
    };
  });
  return [
    JSON.stringify({ title: plan.title, goal: plan.goal, tasks, comments: commentsOnDraft(board, task.requestId) }),
  ];
}

function exchangeLine(board: Board, exchange: Task, current: Task): string {
  const who = exchange.createdBy === current.createdBy ? "The same person" : "Someone else";
  const answer = exchange.options.reply?.text ?? `(proposed ${headingOf(board, exchange.requestId).ref})`;
  return `- ${who}: ${shorten(wordsOf(exchange), 2000)}\n  You: ${shorten(answer, 1000)}`;
}

function workLine({ board, locales, config }: Runtime, task: Task): string {
  const wait = waitingFor(board, task);
  const english = { escape: (words: string): string => words, person: (): string => "a person" };
  const state = wait
    ? locales.get("en").say(waitPhrase(wait, { role: String, timeZone: config.timezone }), english)
    : "done";
  const plan = planOf(board, task.requestId) && ` of ${headingOf(board, task.requestId).ref}`;
  return `- ${taskRef(task.id)}${plan ?? ""} ${oneLine(task.title, 60)} (${task.assignee}): ${state}`;
}
