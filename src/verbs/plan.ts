import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text/shorten.ts";
import { table } from "../base/text/table.ts";
import { parsePlanRef, parseTaskRef, planRef, taskRef } from "../board/ids.ts";
import { askPlanner } from "../board/planner/planning.ts";
import { pacePlan, pausePlan, resumePlan, startPlan } from "../board/plans/plan-life.ts";
import { createPlan } from "../board/plans/plans.ts";
import { findPlan, getRequest, type Plan, plansOf } from "../board/requests.ts";
import { tasksOf } from "../board/tasks/tasks.ts";
import { forChat } from "../config/chat-crew.ts";
import { findFlow, planFrom } from "../config/flows.ts";
import { planFolderPath, planReceipt, projectPlan, readForeignPlan } from "../plans/folder/index.ts";
import { paceFrom, startedPhrase } from "../plans/pace.ts";
import { takeTurn } from "../plans/turns.ts";
import { stateLine, taskTable } from "./describe.ts";
import { seconds, taskJson } from "./json.ts";
import { chatFrom, originFrom, withInputs } from "./kanban/making.ts";
import { cancel } from "./kanban/steering.ts";
import { siteFrom } from "./sites.ts";
import { type Output, said, terminalFor, type Verb, type VerbContext } from "./verb.ts";

const PLANS_OFFERED = 8;

export const createPlanVerb: Verb = {
  name: "create",
  operands: "GOAL...",
  flags: { pace: "WHEN", reviewer: "WHO...", flow: "NAME", chat: "ID", json: "" },
  chatFlags: ["pace", "reviewer"],
  async run(context, args) {
    const { board, actor, flows, locale } = forChat(context, chatFrom(context, args));
    const [goal, name, pace] = [args.words(0), args.text("flow"), paceFrom(context, args.text("pace"))];
    if (name) {
      const draft = { ...planFrom(findFlow(flows, name), goal, locale.language), isDraft: true, pace };
      return described(
        context,
        board.store.transaction(() => createPlan(board, actor, draft, originFrom(context, args))),
      );
    }
    const { awaitPlanner } = terminalFor(context, "plan create");
    return awaitPlanner(() => askPlanner(board, actor, { text: goal }, originFrom(context, args), [], pace), described);
  },
  runInChat(context, args) {
    const { text, files } = withInputs(context, args.words(0), true);
    askPlanner(
      context.board,
      context.actor,
      { text, threadId: context.chat?.origin.threadId },
      originFrom(context, args),
      files,
      paceFrom(context, args.text("pace")),
    );
    return { text: "", isShownByCard: true };
  },
};

const list: Verb = {
  name: "list",
  flags: { all: "", json: "" },
  run(context, args) {
    const plans = plansOf(context.board, args.has("all") ? undefined : ["draft", "active", "paused"]);
    const rows = plans.map((plan) => [
      planRef(plan.id),
      plan.blocker ? "blocked" : plan.status,
      oneLine(plan.title, 40),
      plan.pace?.phrase ?? "",
    ]);
    return {
      text: table(rows) || context.locale.text("refusal.no_open_plan"),
      json: args.has("json") ? plans.map((plan) => planJson(context, plan)) : [],
    };
  },
};

const show: Verb = {
  name: "show",
  operands: "ID",
  flags: { json: "" },
  run: (context, args) => described(context, planCalled(context, args.operands[0], [])),
};

export const start: Verb = {
  name: "start",
  operands: "[ID]",
  flags: { pace: "WHEN" },
  chatFlags: ["pace"],
  run(context, args) {
    const { board, actor, locale, chat } = context;
    const plan = planCalled(context, args.operands[0], ["draft"]);
    if (chat && (plan.revisedAt ?? 0) > chat.writtenAt) throw new Refusal("draft_changed", { plan: planRef(plan.id) });
    const started = board.store.transaction(() => {
      // A draft may have waited past the first turn that it was given.
      const pace = paceFrom(context, args.text("pace") ?? plan.pace?.phrase);
      if (pace) pacePlan(board, actor, plan.id, pace);
      return startPlan(board, actor, plan.id);
    });
    const { key, params } = startedPhrase(context, started, locale.language);
    return said(context, key, params);
  },
};

export const pause: Verb = {
  name: "pause",
  operands: "[ID]",
  chatFlags: [],
  run(context, args) {
    const { id } = pausePlan(context.board, context.actor, planCalled(context, args.operands[0], ["active"]).id);
    return said(context, "plan.paused", { plan: planRef(id) });
  },
};

export const resume: Verb = {
  name: "resume",
  operands: "[ID]",
  flags: { answer: "TEXT" },
  chatFlags: ["answer"],
  run(context, args) {
    const { board, actor } = context;
    const plan = planCalled(context, args.operands[0], ["active", "paused"]);
    const ref = planRef(plan.id);
    // A blocker is resolved by an answer, never by a bare "go on".
    if (plan.blocker && !args.has("answer"))
      return said(context, "plan.turn.blocker", { plan: ref, text: plan.blocker.text });
    resumePlan(board, actor, plan.id, args.text("answer"));
    const turn = takeTurn(context, plan.id);
    if (turn.kind === "started")
      return said(context, "plan.turn.started", {
        plan: ref,
        task: taskRef(turn.task.id),
        title: oneLine(turn.task.title, 40),
      });
    if (turn.kind !== "blocked") return said(context, `plan.turn.${turn.kind}`, { plan: ref });
    const text = turn.task ? stateLine(context, turn.task) : (findPlan(board, plan.id)?.blocker?.text ?? "");
    return said(context, turn.task ? "plan.turn.blocked" : "plan.turn.blocker", { plan: ref, text });
  },
};

function printing(name: string, print: typeof projectPlan): Verb {
  return {
    name,
    operands: "ID",
    run: (context, args) => ({ text: print(context, planCalled(context, args.operands[0], []).id).trimEnd() }),
  };
}

const adopt: Verb = {
  name: "adopt",
  operands: "FOLDER",
  flags: { chat: "ID", workspace: "KIND", project: "NAME", json: "" },
  run(context, args) {
    const { board, actor } = context;
    const { plan: draft, notes } = readForeignPlan(context, args.operands[0] ?? "", siteFrom(context, args));
    const { text, json } = described(
      context,
      board.store.transaction(() => createPlan(board, actor, draft, originFrom(context, args))),
    );
    return { text: [text, ...notes].join("\n"), json: { ...(json as object), notes } };
  },
};

export const planVerbs: Verb[] = [
  createPlanVerb,
  list,
  show,
  start,
  pause,
  resume,
  cancel,
  printing("project", projectPlan),
  printing("receipt", planReceipt),
  adopt,
];

/** The plan named, or with none named the only one in these states. */
function planCalled({ board, chat }: VerbContext, typed: string | undefined, statuses: Plan["status"][]): Plan {
  const command = statuses.includes("draft") ? "start" : statuses.includes("paused") ? "resume" : "pause";
  if (typed !== undefined) {
    if (chat && parseTaskRef(typed) !== undefined) throw new Refusal("not_a_plan", { command });
    const plan = findPlan(board, parsePlanRef(typed) ?? 0);
    if (!plan || (chat && getRequest(board, plan.requestId).chatId !== chat.id))
      throw new Refusal("unknown_plan", { plan: typed });
    return plan;
  }
  const plans = plansOf(board, statuses, chat?.id, PLANS_OFFERED);
  const [only, another] = plans;
  if (only && !another) return only;
  if (!only) {
    if (statuses.includes("draft")) throw new Refusal("no_draft");
    const [draft] = plansOf(board, ["draft"], chat?.id, 1);
    throw draft ? new Refusal("plan_is_draft", { plan: planRef(draft.id) }) : new Refusal("no_open_plan");
  }
  const choices = plans.slice(0, PLANS_OFFERED).map(({ id, title }) => `${planRef(id)} ${oneLine(title, 30)}`);
  throw new Refusal("which_plan", {
    list: choices.join("\n"),
    plan: planRef(only.id),
    command,
  });
}

function described(context: VerbContext, plan: Plan): Output {
  const { board, locale } = context;
  const tasks = tasksOf(board, plan.requestId);
  const ref = planRef(plan.id);
  const commands = tasks.flatMap(({ id, options, completedAt }) =>
    options.verify && !completedAt ? `  ${taskRef(id)}  $ ${options.verify}` : [],
  );
  const lines = [
    [ref, plan.status, plan.title, plan.pace?.phrase].filter(Boolean).join("  "),
    plan.blocker?.text,
    taskTable(context, tasks),
    ...(commands.length > 0 ? [locale.text("draft.commands"), ...commands] : []),
    plan.status === "draft" ? locale.text("plan.how_to_start", { plan: ref }) : planFolderPath(context, plan.id),
  ];
  return { text: lines.filter(Boolean).join("\n"), json: planJson(context, plan) };
}

function planJson(context: VerbContext, plan: Plan): object {
  const { board } = context;
  return {
    id: planRef(plan.id),
    title: plan.title,
    goal: plan.goal,
    status: plan.status,
    chat_id: getRequest(board, plan.requestId).chatId,
    pace: plan.pace?.phrase ?? null,
    next_turn_at: seconds(plan.nextTurnAt),
    blocker: plan.blocker?.text ?? null,
    folder: planFolderPath(context, plan.id) ?? null,
    tasks: tasksOf(board, plan.requestId).map((task) => taskJson(context, task)),
  };
}
