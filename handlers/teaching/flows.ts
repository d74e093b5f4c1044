import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { definitionsOf } from "../../src/board/chat-definitions.ts";
import { headingOf } from "../../src/board/requests.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import { subjectInContext, subjectNamed } from "../../src/chat/situation/subjects.ts";
import { forChat } from "../../src/config/chat-crew.ts";
import { flowFileOf, readChatFlow } from "../../src/config/flow-files.ts";
import { type Flow, findFlow, inLanguage, namesOf, planFrom, SHEET_INPUT, TALK_INPUT } from "../../src/config/flows.ts";
import { flowFromWork, withFinalDemands } from "../../src/config/saved-flow.ts";
import {
  type Action,
  checkGuideLength,
  checkMayTeach,
  checkName,
  keep,
  readGuide,
  schedulesUsing,
  showTaught,
  takeAction,
  takeName,
} from "./lessons.ts";

const CHANGES_SHOWN = 8;

/** Splits the flow that the text begins with from the rest. Chinese needs no space after its name. */
export function takeFlow(ctx: MessageContext, text: string): { flow: Flow; rest: string } | undefined {
  const { flows } = forChat(ctx.services, ctx.chat.id);
  const head = text.slice(0, 100).normalize("NFKC").toLowerCase();
  const name = flows
    .flatMap(namesOf)
    .sort((a, b) => b.length - a.length)
    .find((known) => head.startsWith(known) && !/^[\w-]{2}/.test(head.slice(known.length - 1)));
  return name ? { flow: findFlow(flows, name), rest: text.slice(name.length).replace(/^[\s:：,，]+/, "") } : undefined;
}

export function flowRunBy(ctx: MessageContext, command: string): Flow | undefined {
  return takeFlow(ctx, /^\/flow (.*)/s.exec(command)?.[1] ?? "")?.flow;
}

/** What follows a flow's name is its goal, so only a lone 删除 or 查看 is an action there. */
export function actionOnFlow(args: string): { action?: Action; rest: string } {
  const { name, rest } = takeName(args);
  const after = takeAction(rest.replace(/[。.]$/, ""));
  const before = takeAction(args);
  const isLone = !before.action && after.rest === "" && (after.action === "remove" || after.action === "show");
  return isLone ? { action: after.action, rest: name } : before;
}

export function manageFlow(ctx: MessageContext, action: Action, args: string): void {
  const { name, rest } = takeName(ctx.spelled(args));
  if (action === "show") {
    const flow = findFlow(forChat(ctx.services, ctx.chat.id).flows, name);
    show(ctx, flow, ctx.chatText.text("flow.shown", { name: flow.id }), /^(?:file|yaml|文件)/i.test(rest));
  } else {
    checkMayTeach(ctx);
    if (action === "save") save(ctx, args);
    else if (action === "remove") remove(ctx, ownFlow(ctx, name));
    else change(ctx, name, rest);
  }
}

function findOwn({ board, chat }: MessageContext, name: string): Flow | undefined {
  return definitionsOf<Flow>(board, chat.id, "flow").find((flow) => namesOf(flow).includes(name.toLowerCase()));
}

function ownFlow(ctx: MessageContext, name: string): Flow {
  const flow = findOwn(ctx, name);
  if (!flow) throw new Refusal("no_own_flow", { name: oneLine(name, 30) });
  return flow;
}

/** Only its file can bring back a flow that was removed or replaced. */
function show(ctx: MessageContext, flow: Flow, heading: string, wantsFile: boolean = true): void {
  const { chatText } = ctx;
  const { language } = chatText.locale;
  const steps = planFrom(flow, chatText.text("flow.the_goal"), language).steps.flatMap((step, at) => [
    chatText.text("flow.step", { number: at + 1, role: chatText.role(step.assignee ?? null), title: step.title }),
    step.body,
    step.acceptance && chatText.text("flow.step_criteria", { text: step.acceptance }),
  ]);
  const words = [heading, ...defaultsOf(ctx, flow), ...steps].filter(Boolean).join("\n");
  showTaught(ctx, words, { name: `${flow.id}.yaml`, text: flowFileOf(flow, language) }, wantsFile);
}

function defaultsOf({ chatText }: MessageContext, flow: Pick<Flow, "goal" | "inputs">): (string | false)[] {
  const goal = inLanguage(flow.goal, chatText.locale.language);
  const inputs = flow.inputs.map((input) =>
    input === TALK_INPUT || input === SHEET_INPUT ? chatText.text(`flow.input_${input}`) : input,
  );
  return [
    inputs.length > 0 && chatText.text("flow.inputs", { inputs }),
    goal && chatText.text("flow.goal", { goal: oneLine(goal, 60) }),
  ];
}

function save(ctx: MessageContext, args: string): void {
  const { board, chat, chatText, services } = ctx;
  const { ref, rest } = takeRef(args);
  const subject = ref ? subjectNamed(ctx, ref) : subjectInContext(ctx);
  const { name, rest: more } = takeName(rest.replace(/^(?:as\s+|为\s*)/i, ""));
  if (!subject || name === "" || more !== "") throw new Refusal("flow_save_usage");
  const { flow, changes } = flowFromWork(forChat(services, chat.id), chatText.locale, subject.requestId);
  const lines = changes.slice(-CHANGES_SHOWN).map((change) => `- ${oneLine(change, 80)}`);
  store(ctx, name, { ...flow, names: findOwn(ctx, name)?.names ?? [] }, [
    chatText.text("flow.saved", { ref: headingOf(board, subject.requestId).ref, name }),
    ...(lines.length > 0 ? [chatText.text("flow.saved_changes", { count: changes.length }), ...lines] : []),
  ]);
}

/** The text of a flow file replaces the flow, or makes it. Any other is one more thing that its result must do. */
function change(ctx: MessageContext, name: string, typed: string): void {
  const { chat, chatText, services } = ctx;
  const guide = readGuide(ctx);
  const text = [typed, guide].filter(Boolean).join("\n\n");
  checkGuideLength(text);
  if (text === "") throw new Refusal("flow_edit_usage");
  const file = [typed, guide].find((part) => /^tasks\s*:/m.test(part));
  if (file) {
    const flow = readChatFlow(file, name, forChat(services, chat.id).roles, chatText.locale);
    store(ctx, name, flow, [chatText.text("flow.changed", { name })]);
    return;
  }
  const flow = ownFlow(ctx, name);
  keep(ctx, "flow", flow.id, withFinalDemands(flow, [text], chatText.locale));
  ctx.answer("flow.demand_added", { name: flow.id, text: oneLine(text, 80) });
}

function store(ctx: MessageContext, name: string, flow: Omit<Flow, "id">, opening: string[]): void {
  const { board, chatText, services } = ctx;
  const old = findOwn(ctx, name);
  const id = old?.id ?? name.toLowerCase();
  if (flow.tasks.length > board.limits.plan_tasks)
    throw new Refusal("plan_too_large", { limit: board.limits.plan_tasks });
  const names = namesOf({ ...flow, id });
  for (const one of names) {
    checkName(one);
    if ((findOwn(ctx, one)?.id ?? id) !== id) throw new Refusal("flow_name_taken", { name: one });
  }
  keep(ctx, "flow", id, { ...flow, id });
  const lines = [
    ...opening,
    chatText.text("flow.steps", { roles: flow.tasks.map(({ assignee }) => chatText.role(assignee)) }),
    ...defaultsOf(ctx, flow),
    services.flows.some((other) => namesOf(other).some((one) => names.includes(one))) && chatText.text("flow.covers"),
    chatText.text("flow.usage", { name }),
  ];
  ctx.tell(lines.filter(Boolean).join("\n"));
  if (old) show(ctx, old, chatText.text("taught.before"));
}

function remove(ctx: MessageContext, flow: Flow): void {
  const users = schedulesUsing(ctx, (text) => flowRunBy(ctx, text)?.id === flow.id);
  if (users.length > 0) throw new Refusal("still_in_use", { name: flow.id, users });
  keep(ctx, "flow", flow.id, null);
  show(ctx, flow, ctx.chatText.text("taught.removed", { name: flow.id }));
}
