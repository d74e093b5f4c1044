import { oneLine } from "../../base/text/shorten.ts";
import { taskRef } from "../../board/ids.ts";
import { headingOf, planOf } from "../../board/requests.ts";
import { type Delivery, findDelivery } from "../../board/review/deliveries.ts";
import { seriesOf } from "../../board/review/rounds.ts";
import {
  hadNothingNew,
  isFinished,
  isOpen,
  planningTasksOf,
  type Status,
  type Task,
  tasksOf,
} from "../../board/tasks/tasks.ts";
import { needsPerson } from "../../board/tasks/wait-reasons.ts";
import { waitingFor } from "../../board/tasks/waiting.ts";
import type { ChatText } from "../chat-text.ts";
import { spendNote } from "./budget.ts";
import { draftCard } from "./draft.ts";
import { type Card, type Colour, card, footnote, markdown } from "./elements.ts";
import { coloured, escapeMarkdown } from "./escape.ts";
import { wireBytes } from "./markdown.ts";
import { titleOf } from "./parts.ts";
import { plannerCard, provenance } from "./planner.ts";
import { dueMark } from "./todos.ts";

const LIST_BYTES = 24_000;

const ICONS: Record<Status, string> = {
  triage: "📝",
  todo: "⏳",
  scheduled: "🕘",
  ready: "⏳",
  running: "✍️",
  review: "🔍",
  blocked: "🙋",
  done: "✅",
  cancelled: "🚫",
  archived: "📦",
};

type LiveState =
  | "working"
  | "scheduled"
  | "paused"
  | "needs_person"
  | "delivering"
  | "delivered"
  | "undelivered"
  | "done"
  | "nothing_new"
  | "cancelled";
const COLOURS: Record<LiveState, Colour> = {
  working: "blue",
  scheduled: "grey",
  paused: "grey",
  needs_person: "orange",
  delivering: "blue",
  delivered: "green",
  undelivered: "red",
  done: "green",
  nothing_new: "grey",
  cancelled: "grey",
};

export function liveView(requestId: number): string {
  return `live:${requestId}`;
}

/** The one card that follows a request from start to finish. */
export function liveCard(chatText: ChatText, requestId: number): Card {
  const { board } = chatText;
  const tasks = tasksOf(board, requestId);
  const plan = planOf(board, requestId);
  if (plan?.status === "draft") return draftCard(chatText, plan, liveView(requestId));
  const exchange = tasks.length === 0 && planningTasksOf(board, requestId).at(-1);
  if (exchange) return plannerCard(chatText, exchange, liveView(requestId));
  const heading = headingOf(board, requestId);
  const round = seriesOf(board, { requestId, taskId: null }).at(-1);
  const delivery = round && findDelivery(board, round.id);
  const state = plan?.status === "paused" ? "paused" : liveStateOf(chatText, tasks, delivery);
  const only = plan ? undefined : tasks[0];
  return card({ title: titleOf(heading), subtitle: chatText.text(`live.${state}`), colour: COLOURS[state] }, [
    only && state !== "cancelled" && state !== "nothing_new" && markdown(progress(chatText, only, state)),
    only ? markdown(stateLine(chatText, only)) : markdown(taskList(chatText, tasks)),
    state === "undelivered" &&
      markdown(chatText.rich("live.send_failed", { ref: heading.ref, error: delivery?.error ?? "" })),
    ...provenance(chatText, requestId, liveView(requestId)),
    spendNote(chatText, requestId),
    footnote(chatText.text(tasks.some(isOpen) ? "live.hint" : "live.hint_closed", { ref: heading.ref })),
  ]);
}

/** Whether the change says no more than that the work is moving, so that nobody is misled without it. */
export function isProgress(chatText: ChatText, before: Card, after: Card): boolean {
  return (
    isAt(chatText, after, "delivering") ||
    [before, after].every((one) => isAt(chatText, one, "working") || isAt(chatText, one, "scheduled"))
  );
}

export function isAt(chatText: ChatText, { config }: Card, state: LiveState): boolean {
  return config.summary.content.endsWith(` · ${chatText.text(`live.${state}`)}`);
}

function liveStateOf(chatText: ChatText, tasks: Task[], delivery: Delivery | undefined): LiveState {
  const open = tasks.filter(isOpen);
  if (open.some((task) => needsPerson(waitingFor(chatText.board, task)))) return "needs_person";
  const next = open.filter(({ status }) => status !== "todo");
  if (next.length > 0 && next.every(({ status }) => status === "scheduled")) return "scheduled";
  if (open.length > 0) return "working";
  if (!tasks.some(isFinished) || (!delivery && !tasks.every(isFinished))) return "cancelled";
  if (!delivery && tasks.some(hadNothingNew)) return "nothing_new";
  if (!delivery || delivery.state === "void") return "done";
  return delivery.state === "sent" ? "delivered" : delivery.state === "failed" ? "undelivered" : "delivering";
}

function progress(chatText: ChatText, task: Task, state: LiveState): string {
  const steps = ["live.step.work", "live.step.check", "live.step.confirm", "live.step.deliver"] as const;
  const shown = task.isFinal === false ? steps.slice(0, task.isCheckpoint ? 3 : 1) : steps;
  const inPhase = ["author", "agent_review", "human_review"].indexOf(task.phase);
  const current = isOpen(task) ? inPhase : state === "delivered" || state === "done" ? steps.length : 3;
  const drawn = shown.map((step, at) => {
    if (at === current) return coloured("blue", `● ${chatText.rich(step)}`);
    return at < current ? coloured("green", `✓ ${chatText.rich(step)}`) : coloured("grey", `○ ${chatText.rich(step)}`);
  });
  return drawn.join(coloured("grey", " › "));
}

export function stateLine(chatText: ChatText, task: Task): string {
  return `${ICONS[task.status]} ${stateAndDue(chatText, task)}`;
}

function stateAndDue(chatText: ChatText, task: Task): string {
  const { key, params } = chatText.stateOf(task);
  return [chatText.rich(key, params), dueMark(chatText, task)].filter(Boolean).join(" · ");
}

/** One task in a list: its id, title and assignee, and what it waits for. */
export function taskLine(chatText: ChatText, task: Task): string {
  const head = `${ICONS[task.status]} **${taskRef(task.id)}** ${escapeMarkdown(oneLine(task.title, 30))}`;
  return `${head} · ${chatText.who(task.assignee)}${isOpen(task) ? `\n　　${stateAndDue(chatText, task)}` : ""}`;
}

function taskList(chatText: ChatText, tasks: Task[]): string {
  const full = tasks.map((task) => taskLine(chatText, task)).join("\n");
  if (wireBytes(full) <= LIST_BYTES) return full;
  return tasks.map((task) => `${ICONS[task.status]} ${taskRef(task.id)}`).join("　");
}
