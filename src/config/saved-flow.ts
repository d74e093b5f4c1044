import { TABLE_FILE } from "../base/file-types.ts";
import { Refusal } from "../base/refusal.ts";
import type { Locale } from "../base/text/locale.ts";
import { oneLine } from "../base/text/shorten.ts";
import type { Board } from "../board/board.ts";
import { taskRef } from "../board/ids.ts";
import { replyIn } from "../board/planner/conversation.ts";
import { wordsOf } from "../board/planner/exchange.ts";
import { getRequest, headingOf, planOf } from "../board/requests.ts";
import { standingComments } from "../board/review/withdrawn.ts";
import { attachmentsOfRequest } from "../board/tasks/attachments.ts";
import { parentsOf } from "../board/tasks/graph.ts";
import { isFinished, isOpen, planningTasksOf, type Task, tasksOf } from "../board/tasks/tasks.ts";
import { type Flow, type FlowStep, inLanguage, planFrom, SHEET_INPUT, TALK_INPUT, type Wording } from "./flows.ts";
import type { Roles } from "./roles.ts";

// Finished work, turned into a flow.

interface Crew {
  board: Board;
  roles: Roles;
  flows: Flow[];
}

/** `changes` are what people asked to have changed, which are now among the steps' acceptance criteria. */
export function flowFromWork(
  crew: Crew,
  locale: Locale,
  requestId: number,
): { flow: Omit<Flow, "id">; changes: string[] } {
  const { board } = crew;
  const { ref, title: heading } = headingOf(board, requestId);
  // An occurrence's title begins with its day.
  const title = getRequest(board, requestId).scheduleId ? heading.replace(/^.{4,6} · /, "") : heading;
  const all = tasksOf(board, requestId);
  if (all.some(isOpen) || !all.some((task) => task.isFinal && isFinished(task)))
    throw new Refusal("flow_unfinished", { ref });
  // An agent that split its work will split it again as the next goal needs.
  const kept = all.filter((task) => isFinished(task) && !task.options.madeBy);
  const plan = planOf(board, requestId);
  const source = crew.flows.find(({ id }) => id === plan?.flow);
  const isOneTask = all.filter(({ options }) => !options.madeBy).length === 1 && !plan?.flow;

  const tasks = kept.map((task): FlowStep => {
    const role = crew.roles.find(task.assignee ?? "");
    if (!role) throw new Refusal("flow_step_needs_role", { task: taskRef(task.id) });
    const name = crew.roles.displayName(role.id, locale.language);
    const wording = (source && plan && unchangedWording(source, plan.goal, task, locale)) || {
      title: isOneTask ? "{goal}" : locale.text("flow.step_title", { role: name, goal: "{goal}" }),
      body: locale.text("flow.step_body", { ref, text: asked(task, locale) }),
      acceptance: task.acceptance || undefined,
    };
    const parents = parentsOf(board, task.id).filter(({ id }) => kept.some((other) => other.id === id));
    const step = {
      key: keyOf(task),
      assignee: role.id,
      ...wording,
      parents: parents.map(keyOf),
      skills: task.options.skills ?? [],
      review: task.isCheckpoint,
      carry: task.options.carry ?? false,
    };
    return withDemands(step, changesAsked(board, all, task), locale);
  });

  const proposals = planningTasksOf(board, requestId).filter(({ id }) => replyIn(board, id)?.kind === "proposal");
  const revisions = proposals.slice(1).map((revision) => wordsOf(board, revision));
  const goal = withoutQuote(plan?.goal ?? title, locale) || title;
  const flow = { names: [], description: oneLine(title, 60), goal, inputs: inputsOf(board, requestId, kept), tasks };
  return {
    flow: withFinalDemands(flow, revisions, locale),
    changes: [...new Set([...revisions, ...kept.flatMap((task) => changesAsked(board, all, task))])],
  };
}

/** The reviewer agent reads the criteria of the steps that nothing follows, so demands on the whole go there. */
export function withFinalDemands<Some extends Pick<Flow, "tasks">>(
  flow: Some,
  demands: string[],
  locale: Locale,
): Some {
  const isFinal = ({ key }: FlowStep): boolean => !flow.tasks.some(({ parents }) => parents.includes(key));
  return { ...flow, tasks: flow.tasks.map((step) => (isFinal(step) ? withDemands(step, demands, locale) : step)) };
}

function withDemands(step: FlowStep, demands: string[], locale: Locale): FlowStep {
  if (demands.length === 0) return step;
  const [before, heading] = [inLanguage(step.acceptance, locale.language).trim(), locale.text("flow.demands")];
  const lines = [before, before.includes(heading) ? "" : heading, ...demands.map((demand) => `- ${demand}`)];
  return { ...step, acceptance: lines.filter(Boolean).join("\n") };
}

function keyOf({ id, options }: Task): string {
  return options.key ?? taskRef(id);
}

/** The flow's own wording, with its `{goal}`, for a task that came from a flow and that nobody has edited. */
function unchangedWording(
  flow: Flow,
  goal: string,
  task: Task,
  { language }: Locale,
): { title: Wording; body?: Wording; acceptance?: Wording } | undefined {
  const filled = planFrom(flow, goal, language).steps.find(({ key }) => key === task.options.key);
  const step = flow.tasks.find(({ key }) => key === task.options.key);
  const isSame = (["title", "body", "acceptance"] as const).every((field) => filled?.[field] === task[field]);
  return step && isSame ? { title: step.title, body: step.body, acceptance: step.acceptance } : undefined;
}

function asked({ title, body }: Task, locale: Locale): string {
  const rest = withoutQuote(body, locale);
  return rest.startsWith(title) ? rest : `${title}\n${rest}`.trim();
}

/** A quoted message was that time's material, and is no part of how the work is done. */
function withoutQuote(text: string, locale: Locale): string {
  return (text.split(locale.text("task.quoted", { text: "" }), 1)[0] ?? "").trim();
}

/** Of the task and of those that its agent made, less what people took back. The files that came with them are not kept. */
function changesAsked(board: Board, all: Task[], task: Task): string[] {
  const own = standingComments(board, task)
    .filter(({ kind, authorKind }) => (kind === "rejection" || kind === "tweak") && authorKind !== "agent")
    .map(({ body }) => body.replace(/^📎 .*$/gmu, "").trim());
  const made = all.filter(({ options }) => options.madeBy === task.id).flatMap((one) => changesAsked(board, all, one));
  return [...new Set([...own, ...made])].filter(Boolean);
}

/** Work that was done from the talk or from a person's sheet is next done from the newest. */
function inputsOf(board: Board, requestId: number, tasks: Task[]): string[] {
  const used = attachmentsOfRequest(board, requestId).flatMap(({ name, source }) =>
    source === TALK_INPUT ? TALK_INPUT : !source && TABLE_FILE.test(name) ? SHEET_INPUT : [],
  );
  const named = tasks.flatMap(({ options }) => options.inputs ?? []);
  return [...new Set(named.length > 0 ? named : used)];
}
