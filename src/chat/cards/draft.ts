import { oneLine } from "../../base/text/shorten.ts";
import { taskRef } from "../../board/ids.ts";
import { laterStartOf } from "../../board/plans/plans.ts";
import { headingOf, type Plan } from "../../board/requests.ts";
import { parentsOf } from "../../board/tasks/graph.ts";
import { isOpen, planningTasksOf, type Task, tasksOf } from "../../board/tasks/tasks.ts";
import { showMoment } from "../../calendar/index.ts";
import type { ChatText } from "../chat-text.ts";
import { type Action, button, type Card, card, type Element, footnote, markdown, row } from "./elements.ts";
import { coloured, escapeMarkdown } from "./escape.ts";
import type { ButtonOf } from "./kinds.ts";
import { fitPlain, wireBytes } from "./markdown.ts";
import { section, titleOf } from "./parts.ts";
import { provenance, thinkingLine } from "./planner.ts";

// A plan's card while it is a draft, and the card of a plan that has stopped.

const STEPS_BYTES = 16_000;
const COMMANDS_BYTES = 8000;

export function draftCard(chatText: ChatText, plan: Plan, view: string): Card {
  const { board } = chatText;
  const heading = headingOf(board, plan.requestId);
  const tasks = tasksOf(board, plan.requestId);
  const planning = planningTasksOf(board, plan.requestId).find(isOpen);
  const commands = commandsOf(tasks);
  const startAt = laterStartOf(board, plan.requestId);
  const time = startAt ? showMoment(startAt, chatText.services.config.timezone, chatText.locale.language) : undefined;
  const action = (name: ButtonOf<"live">): Action => ({ action: name, view, revision: plan.revision });
  // What cannot be shown whole cannot be confirmed from here.
  const canStart = !planning && (commands?.isWhole ?? true);
  const controls: Element[] = [
    row(
      button(chatText.text("button.start"), action("start"), "primary_filled"),
      button(chatText.text("button.discard"), action("discard")),
    ),
    footnote(chatText.text("draft.hint", { ref: heading.ref })),
  ];
  return card(
    {
      title: titleOf(heading),
      subtitle: chatText.text(planning ? "draft.revising" : "draft.subtitle"),
      colour: "orange",
    },
    [
      markdown(stepList(chatText, tasks)),
      commands && section(chatText.text("draft.commands"), commands.markdown),
      time !== undefined && markdown(chatText.rich("draft.starts", { time })),
      plan.pace !== null && markdown(chatText.rich("draft.pace", { phrase: plan.pace.phrase })),
      ...provenance(chatText, plan.requestId, view),
      planning && thinkingLine(chatText, planning),
      !planning && !canStart && footnote(chatText.text("draft.too_long", { ref: heading.ref })),
      ...(canStart ? controls : []),
    ],
  );
}

function commandsOf(tasks: Task[]): ReturnType<typeof fitPlain> | undefined {
  const lines = tasks
    .filter(isOpen)
    .flatMap(({ id, options }) => (options.verify ? `${taskRef(id)}  $ ${options.verify}` : []));
  return lines.length > 0 ? fitPlain(lines.join("\n"), { bytes: COMMANDS_BYTES, tables: 0 }) : undefined;
}

function stepList(chatText: ChatText, tasks: Task[]): string {
  const line = (task: Task, titleChars: number, hasDetail: boolean): string => {
    const after = parentsOf(chatText.board, task.id).map(({ id }) => taskRef(id));
    const order = isOpen(task)
      ? chatText.rich(after.length > 0 ? "draft.after" : "draft.first", { tasks: after })
      : chatText.rich(`status.${task.status}`);
    const head = `**${taskRef(task.id)}** ${escapeMarkdown(oneLine(task.title, titleChars))} · ${chatText.who(task.assignee)} · ${order}`;
    const detail = hasDetail && escapeMarkdown(oneLine(task.acceptance || task.body, 80));
    return detail ? `${head}\n${coloured("grey", detail)}` : head;
  };
  const forms = [tasks.map((task) => line(task, 40, true)), tasks.map((task) => line(task, 12, false))].map((lines) =>
    lines.join("\n"),
  );
  const brief = tasks.map((task) => `${taskRef(task.id)} ${oneLine(task.title, 8)}`).join("\n");
  return (
    forms.find((form) => wireBytes(form) <= STEPS_BYTES) ?? fitPlain(brief, { bytes: STEPS_BYTES, tables: 0 }).markdown
  );
}

export function blockerCard(chatText: ChatText, plan: Plan, people: string[], view: string): Card {
  const heading = headingOf(chatText.board, plan.requestId);
  return card({ title: titleOf(heading), subtitle: chatText.text("question.subtitle"), colour: "red" }, [
    markdown(chatText.calling("plan.blocker", { people }).trim()),
    markdown(fitPlain(plan.blocker?.text ?? "", { bytes: COMMANDS_BYTES, tables: 0 }).markdown),
    button(chatText.text("button.go_on"), { action: "go_on", view }, "primary_filled"),
    footnote(chatText.text("plan.blocker_hint")),
  ]);
}
