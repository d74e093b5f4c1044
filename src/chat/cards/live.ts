import type { MessageKey } from "../../base/text/locale.ts";
import { oneLine } from "../../base/text/shorten.ts";
import { taskRef } from "../../board/ids.ts";
import { headingOf, planOf } from "../../board/requests.ts";
import { type Delivery, findDelivery } from "../../board/review/deliveries.ts";
import { seriesOf } from "../../board/review/rounds.ts";
import { isFinished, isOpen, planningTasksOf, type Status, type Task, tasksOf } from "../../board/tasks/tasks.ts";
import type { Voice } from "../chat-text.ts";
import { spendNote } from "./budget.ts";
import { draftCard, plannerCard } from "./draft.ts";
import { type Card, type Colour, card, footnote, markdown } from "./elements.ts";
import { coloured, escapeMarkdown } from "./escape.ts";
import { wireBytes } from "./markdown.ts";
import { titleOf } from "./parts.ts";

const LIST_BYTES = 24_000;

export const ICONS: Record<Status, string> = {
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

type Stage = "working" | "paused" | "needs_person" | "delivering" | "delivered" | "undelivered" | "done" | "cancelled";
const COLOURS: Record<Stage, Colour> = {
  working: "blue",
  paused: "grey",
  needs_person: "orange",
  delivering: "blue",
  delivered: "green",
  undelivered: "red",
  done: "green",
  cancelled: "grey",
};

export function liveView(requestId: number): string {
  return `live:${requestId}`;
}

/** The one card that follows a request from start to finish. */
export function liveCard(voice: Voice, requestId: number): Card {
  const { board } = voice;
  const tasks = tasksOf(board, requestId);
  const plan = planOf(board, requestId);
  if (plan?.status === "draft") return draftCard(voice, plan, liveView(requestId));
  const exchange = tasks.length === 0 && planningTasksOf(board, requestId).at(-1);
  if (exchange) return plannerCard(voice, exchange);
  const heading = headingOf(board, requestId);
  const round = seriesOf(board, { requestId, taskId: null }).at(-1);
  const delivery = round && findDelivery(board, round.id);
  const stage = plan?.status === "paused" ? "paused" : stageOf(voice, tasks, delivery);
  const only = plan ? undefined : tasks[0];
  return card({ title: titleOf(heading), subtitle: voice.text(`live.${stage}`), colour: COLOURS[stage] }, [
    only && stage !== "cancelled" && markdown(progress(voice, only, stage)),
    only ? markdown(stateLine(voice, only)) : markdown(taskList(voice, tasks)),
    stage === "undelivered" &&
      markdown(voice.rich("live.send_failed", { ref: heading.ref, error: delivery?.error ?? "" })),
    spendNote(voice, requestId),
    footnote(voice.text(tasks.some(isOpen) ? "live.hint" : "live.hint_closed", { ref: heading.ref })),
  ]);
}

/** Whether the change says no more than that the work is moving, so that nobody is misled without it. */
export function isProgress(voice: Voice, before: Card, after: Card): boolean {
  const isAt = ({ config }: Card, stage: Stage): boolean =>
    config.summary.content.endsWith(` · ${voice.text(`live.${stage}`)}`);
  return isAt(after, "delivering") || (isAt(before, "working") && isAt(after, "working"));
}

function stageOf(voice: Voice, tasks: Task[], delivery: Delivery | undefined): Stage {
  const open = tasks.filter(isOpen);
  const personWaits: MessageKey[] = [
    "wait.approval",
    "wait.approval_anyone",
    "wait.person",
    "wait.start",
    "wait.abandoned_parents",
    "wait.budget_request",
    "wait.budget_chat",
    "wait.budget_all",
    "wait.plan_blocker",
  ];
  if (open.some((task) => task.block || personWaits.includes(voice.stateOf(task).key))) return "needs_person";
  if (open.length > 0) return "working";
  if (!tasks.some(isFinished) || (!delivery && !tasks.every(isFinished))) return "cancelled";
  if (!delivery || delivery.state === "void") return "done";
  return delivery.state === "sent" ? "delivered" : delivery.state === "failed" ? "undelivered" : "delivering";
}

function progress(voice: Voice, task: Task, stage: Stage): string {
  const steps = ["live.step.work", "live.step.check", "live.step.confirm", "live.step.deliver"] as const;
  const shown = task.isFinal === false ? steps.slice(0, task.isCheckpoint ? 3 : 1) : steps;
  const inPhase = ["author", "agent_review", "human_review"].indexOf(task.phase);
  const current = isOpen(task) ? inPhase : stage === "delivered" || stage === "done" ? steps.length : 3;
  const drawn = shown.map((step, at) => {
    if (at === current) return coloured("blue", `● ${voice.rich(step)}`);
    return at < current ? coloured("green", `✓ ${voice.rich(step)}`) : coloured("grey", `○ ${voice.rich(step)}`);
  });
  return drawn.join(coloured("grey", " › "));
}

function stateLine(voice: Voice, task: Task): string {
  const { key, params } = voice.stateOf(task);
  return `${ICONS[task.status]} ${voice.rich(key, params)}`;
}

/** One task in a list: its id, title and assignee, and what it waits for. */
export function taskLine(voice: Voice, task: Task): string {
  const { key, params } = voice.stateOf(task);
  const head = `${ICONS[task.status]} **${taskRef(task.id)}** ${escapeMarkdown(oneLine(task.title, 30))}`;
  return `${head} · ${voice.who(task.assignee)}${isOpen(task) ? `\n　　${voice.rich(key, params)}` : ""}`;
}

function taskList(voice: Voice, tasks: Task[]): string {
  const full = tasks.map((task) => taskLine(voice, task)).join("\n");
  if (wireBytes(full) <= LIST_BYTES) return full;
  return tasks.map((task) => `${ICONS[task.status]} ${taskRef(task.id)}`).join("　");
}
