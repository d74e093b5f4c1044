import { oneLine, shorten } from "../../base/text/shorten.ts";
import { DAY_MS, formatMoment, formatTime } from "../../base/time.ts";
import { personAssigned, planRef, scheduleRef, taskRef } from "../../board/ids.ts";
import type { Act } from "../../board/planner/acts.ts";
import { actsOf } from "../../board/planner/acts.ts";
import type { Line, SpeechContext } from "../../board/planner/conversation.ts";
import { recentLines, saidIn } from "../../board/planner/conversation.ts";
import { commentsOnDraft } from "../../board/planner/proposals.ts";
import { laterStartOf } from "../../board/plans/plans.ts";
import { schedulesOf } from "../../board/plans/recurring.ts";
import { columnOf } from "../../board/reports/listing.ts";
import { getRequest, headingOf, planOf } from "../../board/requests.ts";
import { attachmentsOf } from "../../board/tasks/attachments.ts";
import { parentsOf } from "../../board/tasks/graph.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { getTask, tasksOf } from "../../board/tasks/tasks.ts";
import type { Status } from "../../board/tasks/transitions.ts";
import { OPEN_STATUSES } from "../../board/tasks/transitions.ts";
import { waitPhrase } from "../../board/tasks/wait-phrase.ts";
import { waitingFor } from "../../board/tasks/waiting.ts";
import { inLanguage } from "../../config/flows.ts";
import { dueText } from "../../plans/due-dates.ts";
import type { Runtime } from "../../runtime.ts";
import type { Section } from "./surroundings.ts";
import { openTodos, speakerName } from "./surroundings.ts";

// What the planner is told of the situation, beyond what any role's brief holds.

const TASKS_PER_STATUS = 8;
const LINES_RECALLED = 12;

const QUOTED: Record<string, string> = {
  live: "the progress card",
  review: "the review card",
  review_file: "a file under review",
  delivery: "the delivery",
  question: "the question card",
  assignment: "the assignment card",
  todos: "the to-do card",
  todo_offer: "the offer of to-dos",
  budget: "the spent-budget card",
  request: "the original request",
};

const ASKED: Record<string, (ref: string) => string> = {
  review: (ref) => `${ref} waits for review. A change to it is /revise ${ref}; doing it again is /reject ${ref}`,
  reason: (ref) => `They rejected ${ref} without a reason and were asked for one. If this is it: /reject ${ref} REASON`,
  choice: () => "They gave a verdict, and were asked which review it was for",
  question: (ref) => `${ref}'s agent asked a question (below). If this answers it: /answer ${ref} TEXT`,
  failures: (ref) => `${ref} keeps failing, and they were asked whether to /retry or /cancel it`,
  rejections: (ref) => `${ref} keeps being sent back, and they were asked whether to /retry, /accept or /cancel it`,
  assignment: (ref) =>
    `${ref} is a person's task. If its assignee has done it: /submit ${ref} TEXT. If they cannot, or will be late: /comment ${ref} TEXT, which tells the requester`,
  blocker: (ref) => `${ref} has stopped, and they were asked whether it may go on: /answer ${ref} TEXT`,
  draft: (ref) =>
    `The draft ${ref} waits to be started. Unless it is written out below, a change to it is /revise ${ref} TEXT`,
  start: (ref) => `They were asked whether to start the draft ${ref}`,
  todo_owner: () => "They were asked whose an offered to-do is. If this says: /todo is @NAME",
  planner_question: () =>
    "You asked a question, and the last part of the message came after it. If that part is a new request instead of the answer, act /plan with it, word for word, and it comes back to you by itself",
};

/** `talk` is unset where the chat's talk was not read. */
export function plannerSections(runtime: Runtime, task: Task, talk?: string[]): Section[] {
  const { board } = runtime;
  const said = saidIn(board, task.id);
  const { chatId } = task;
  const column = (status: Status): Task[] =>
    chatId === null ? [] : columnOf(board, chatId, status, TASKS_PER_STATUS).tasks;
  const earlier = said ? recentLines(board, said, board.now() - DAY_MS, LINES_RECALLED + 1) : [];
  const schedules = chatId === null ? [] : schedulesOf<unknown, { text: string }>(board, chatId);
  return [
    [
      "What it may be about; it may as well be something new",
      [...situationLines(said?.context), ...lastQuestion(said, earlier)],
    ],
    [
      "The draft that this message is about. To change it, call propose_plan with the whole plan",
      draftLines(runtime, task),
    ],
    ["You have already done this for the message", actsOf(board, task.id).flatMap(actLine)],
    [
      "Your conversation here so far",
      paired(earlier.filter(({ taskId }) => taskId !== task.id)).flatMap((line) => conversationLine(runtime, line)),
    ],
    [
      "The latest talk here; read_chat has more",
      chatId === null ? [] : (talk ?? ["Not shown. If the message needs it, call read_chat."]),
    ],
    [
      "Open work in this chat, and what each task waits for",
      OPEN_STATUSES.flatMap(column).map((one) => workLine(runtime, one)),
    ],
    ["Open to-dos", openTodos(runtime, task).map((one) => workLine(runtime, one))],
    ["Finished lately", column("done").map((one) => workLine(runtime, one))],
    [
      "Flows",
      runtime.flows.map(
        ({ id, names, description }) => `- ${[id, ...names].join(" / ")}: ${inLanguage(description, "en")}`,
      ),
    ],
    [
      "Schedules",
      schedules.map(
        ({ id, phrase, message, nextAt }) =>
          `- ${scheduleRef(id)} ${phrase}: ${oneLine(message.text, 80)}${nextAt === null ? " (paused)" : ""}`,
      ),
    ],
  ];
}

function situationLines(context: SpeechContext | null | undefined): string[] {
  const { quoted, asked = [] } = context ?? {};
  const purpose = quoted?.purpose === "live" && !quoted.ref ? "" : (quoted?.purpose ?? "");
  const what = quoted && `${QUOTED[purpose] ?? "a message of yours"}${quoted.ref ? ` of ${quoted.ref}` : ""}`;
  return [
    ...(quoted ? [`- It ${quoted.isThread ? "is in a thread on" : "quotes"} ${what}`] : []),
    ...asked.map(({ kind, ref }) => `- ${ASKED[kind]?.(ref)}`),
  ];
}

/** A command may ask too, as in 「月底前」是几点？, and then no request waits for the answer. */
function lastQuestion(said: Line | undefined, earlier: Line[]): string[] {
  const last = said && paired(earlier).findLast(({ id, person }) => id < said.id && person === said.person);
  return last?.kind === "answer" && /[?？]/.test(last.text) && !said?.context?.quoted
    ? [`- The last thing that you asked them: ${oneLine(last.text, 200)}`]
    : [];
}

function draftLines({ board, config }: Runtime, task: Task): string[] {
  const plan = planOf(board, task.requestId);
  if (!plan) return [];
  const tasks = tasksOf(board, task.requestId).map((step) => ({
    key: step.options.key,
    title: step.title,
    body: step.body,
    assignee: step.assignee,
    acceptance: step.acceptance,
    inputs: [...new Set(attachmentsOf(board, step).map(({ name, source }) => source ?? name))],
    parents: parentsOf(board, step.id).map((parent) => parent.options.key),
  }));
  const startAt = laterStartOf(board, task.requestId);
  const comments = commentsOnDraft(board, task.requestId);
  return [
    JSON.stringify({
      id: planRef(plan.id),
      title: plan.title,
      goal: plan.goal,
      start_at: startAt && formatTime(startAt, config.timezone),
      pace: plan.pace?.phrase,
      tasks,
      comments,
    }),
  ];
}

function actLine({ origin, command, state, result }: Act): string[] {
  return origin === "planner" || state === "done"
    ? [`- [${state}] ${oneLine(command, 200)} ${oneLine(result, 300)}`]
    : [];
}

/** Puts each reply under the message that it answers, since several people may be heard at once. */
function paired(lines: Line[]): Line[] {
  const place = (line: Line): number => lines.find(({ taskId }) => taskId && taskId === line.taskId)?.id ?? line.id;
  return lines.toSorted((a, b) => place(a) - place(b));
}

function conversationLine({ board, config }: Runtime, { kind, taskId, person, text, createdAt }: Line): string[] {
  if (kind === "said")
    return [`- ${formatMoment(createdAt, config.timezone)} ${speakerName(board, person)}: ${shorten(text, 2000)}`];
  const requestId = taskId === null ? undefined : getTask(board, taskId).requestId;
  const words =
    kind === "proposal" && requestId ? `(proposed ${headingOf(board, requestId).ref})` : shorten(text, 1500);
  const acts = taskId === null ? [] : actsOf(board, taskId).flatMap(actLine);
  return [`  You: ${kind === "failure" ? "(failed to answer)" : words}`, ...acts.map((line) => `  ${line}`)];
}

function workLine({ board, locales, config }: Runtime, task: Task): string {
  const wait = waitingFor(board, task);
  const person = (id: string): string => speakerName(board, id);
  const phrase = wait && waitPhrase(wait, { role: String, language: "en", timeZone: config.timezone });
  const state = phrase ? locales.get("en").say(phrase, { escape: String, person }) : "done";
  const plan = planOf(board, task.requestId);
  const of = plan ? ` of ${planRef(plan.id)} “${oneLine(plan.title, 30)}”` : "";
  const { requester } = getRequest(board, task.requestId);
  const assigned = personAssigned(task.assignee);
  const asker = requester ? `. Asked for by ${person(requester)}` : "";
  const due = dueText(board, task, config.timezone, locales.get("en"));
  const question =
    task.block?.kind === "question" && task.block.text.length > 120
      ? `\n  In full: ${oneLine(task.block.text, 1000)}`
      : "";
  return `- ${taskRef(task.id)}${of} ${oneLine(task.title, 60)} (${assigned ? person(assigned) : task.assignee}): ${state}${due ? `. ${due}` : ""}${asker}${question}`;
}
