import type { Arguments } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { planRef, taskRef } from "../../board/ids.ts";
import { createPlan, startingAt } from "../../board/plans/plans.ts";
import type { Origin } from "../../board/requests.ts";
import type { Input } from "../../board/tasks/attachments.ts";
import { createTask, type NewTask } from "../../board/tasks/create.ts";
import { type Task, tasksOf } from "../../board/tasks/tasks.ts";
import { forChat } from "../../config/chat-crew.ts";
import { type Flow, findFlow, inLanguage, lackedBy, planFrom } from "../../config/flows.ts";
import { projectCheck } from "../../crew/hand-in/verify.ts";
import { loadGuidance, skillNamed } from "../../crew/skills.ts";
import { endpointNamed } from "../../models/endpoints.ts";
import { paceFrom, startFrom } from "../../plans/pace.ts";
import { reachChat } from "../../runtime.ts";
import { taskTable } from "../describe.ts";
import { taskJson } from "../json.ts";
import { siteFrom } from "../sites.ts";
import { actorFrom, assigneeFrom, bodyFrom, dueFrom, reviewersFrom, secondsFrom } from "../values.ts";
import { parentCalled, type Verb, type VerbContext } from "../verb.ts";

const ORIGIN_FLAGS = {
  reviewer: "WHO...",
  chat: "ID",
  project: "NAME",
  workspace: "KIND",
  "created-by": "NAME",
  json: "",
};

export const create: Verb = {
  name: "create",
  operands: "TITLE",
  flags: {
    body: "TEXT",
    "body-file": "FILE",
    assignee: "WHO",
    parent: "ID...",
    priority: "N",
    due: "WHEN",
    acceptance: "TEXT",
    review: "",
    triage: "",
    at: "WHEN",
    ...ORIGIN_FLAGS,
    branch: "NAME",
    tenant: "NAME",
    "idempotency-key": "KEY",
    "max-runtime": "DURATION",
    "max-retries": "N",
    model: "NAME",
    provider: "NAME",
    skill: "NAME...",
    verify: "COMMAND",
    "initial-status": "STATUS",
  },
  chatFlags: [
    "body",
    "assignee",
    "parent",
    "priority",
    "due",
    "acceptance",
    "review",
    "triage",
    "at",
    "reviewer",
    "project",
    "skill",
  ],
  unsupported: ["goal", "goal-max-turns", "completion-contract"],
  run(context, args) {
    const { board, locale } = context;
    const parents = args.list("parent").map((typed) => parentCalled(context, typed));
    const { text: body, files } = withInputs(context, bodyFrom(context, args) ?? "", true);
    const site = siteFrom(context, args);
    const assignee = assigneeFrom(forChat(context, chatFrom(context, args, parents[0])), args.text("assignee"));
    const known = args.has("skill") ? loadGuidance(context.home.workspace, site?.path).skills : [];
    const draft: NewTask = {
      title: dated(context, args.words(0)),
      body,
      acceptance: args.text("acceptance"),
      assignee,
      priority: args.integer("priority"),
      deadline: args.has("due") ? dueFrom(context, args.required("due")) : null,
      parents: parents.map(({ id }) => id),
      isCheckpoint: args.has("review"),
      inert: args.has("triage") ? { status: "triage" } : undefined,
      idempotencyKey: args.text("idempotency-key"),
      options: {
        site,
        startAt: startFrom(context, args.text("at")),
        skills: args.list("skill").map((name) => skillNamed(known, name).name),
        verify: args.text("verify") ?? projectCheck(context.config, site, assignee),
        provider: args.choice(
          "provider",
          Object.keys(context.config.providers).filter((name) => endpointNamed(context.config, `${name}:any`)),
        ),
        tenant: args.text("tenant"),
        maxRuntimeSeconds: secondsFrom(args, "max-runtime"),
        maxRetries: args.integer("max-retries", 1),
        model: args.text("model"),
      },
    };
    if (args.choice("initial-status", ["blocked", "ready", "running"]) === "blocked") {
      draft.inert ??= { status: "blocked", reason: locale.text("kanban.made_blocked") };
    }
    if (draft.inert && args.has("at"))
      throw new Refusal("usage_one_of", { flags: ["--at", args.has("triage") ? "--triage" : "--initial-status"] });
    const actor = actorFrom(context, args, "created-by");
    const task = board.store.transaction(() =>
      createTask(board, actor, draft, originFrom(context, args, parents[0]), files),
    );
    const text = locale.text("kanban.created", {
      task: taskRef(task.id),
      state: task.status,
      assignee: task.assignee ?? "-",
    });
    return { text, json: taskJson(context, task), isShownByCard: true };
  },
};

export const flow: Verb = {
  name: "flow",
  operands: "[NAME] [GOAL...]",
  flags: { ...ORIGIN_FLAGS, pace: "WHEN", at: "WHEN" },
  chatFlags: ["reviewer", "project", "pace", "at"],
  run(context, args) {
    const { board, chat, locale } = context;
    const { flows } = forChat(context, chatFrom(context, args));
    const isOwn = ({ tasks }: Flow): boolean => !context.flows.some((general) => general.tasks === tasks);
    const [name] = args.operands;
    if (name === undefined) {
      const lines = flows.map((one) => {
        const { id, names, description } = one;
        const mark = isOwn(one) ? locale.text("flow.own_mark") : "";
        return `${[id, ...names].join(" / ")}${mark}: ${inLanguage(description, locale.language)}`;
      });
      const hint = chat && context.actor.kind === "person" ? [locale.text("flow.hint", { at: chat.at })] : [];
      return { text: [locale.text("kanban.flows"), ...lines, ...hint].join("\n"), json: flows.map(({ id }) => id) };
    }
    const chosen = findFlow(flows, name);
    const usual = inLanguage(chosen.goal, locale.language);
    // A goal's first line is the title. A saved flow's is whatever was once said, so its name goes first.
    const typed = args.words(1) || (usual && isOwn(chosen) ? `${chosen.id}\n${usual}` : usual);
    const { text: goal, files, hasQuote } = withInputs(context, typed, typed !== "");
    // What the crew made, such as last time's result, is not what a flow's inputs ask for.
    const brought = { hasQuote, files: files.flatMap(({ name, source }) => (source ? [] : name)) };
    if (goal.trim() === "") throw new Refusal("usage_flow_needs_goal", { name });
    const site = siteFrom(context, args);
    const pace = paceFrom(context, args.text("pace"));
    const draft = {
      ...planFrom(lackedBy(chosen, brought), goal, locale.language, (assignee) => ({
        site,
        verify: projectCheck(context.config, site, assignee),
      })),
      title: dated(context, goal),
      pace,
    };
    draft.steps = startingAt(draft.steps, startFrom(context, args.text("at")));
    const actor = actorFrom(context, args, "created-by");
    const plan = board.store.transaction(() => createPlan(board, actor, draft, originFrom(context, args), files));
    const tasks = tasksOf(board, plan.requestId);
    const json = {
      id: planRef(plan.id),
      title: plan.title,
      status: plan.status,
      tasks: tasks.map((task) => taskJson(context, task)),
    };
    return { text: `${planRef(plan.id)}  ${plan.title}\n${taskTable(context, tasks)}`, json, isShownByCard: true };
  },
};

export const makingVerbs: Verb[] = [create, flow];

/** A schedule's occurrences are told apart by their day. */
function dated({ board, chat, config, locale }: VerbContext, title: string): string {
  if (!chat?.origin.scheduleId) return title;
  const format = { month: "short", day: "numeric", timeZone: config.timezone } as const;
  return `${new Date(board.now()).toLocaleDateString(locale.language, format)} · ${title}`;
}

export function withInputs(
  { chat, locale }: VerbContext,
  typed: string,
  needsLabel: boolean,
): { text: string; files: Input[]; hasQuote: boolean } {
  const { quotedText = "", ownText = "", files = [] } = chat?.inputs() ?? {};
  const quoted = quotedText && (needsLabel ? locale.text("task.quoted", { text: quotedText }) : quotedText);
  return { text: [typed, ownText, quoted].filter(Boolean).join("\n\n"), files, hasQuote: quotedText !== "" };
}

/** From a shell, a task reports to `--chat`, else to its parent's chat, else to the home chat. */
export function chatFrom(context: VerbContext, args: Arguments, parent?: Task): string | null {
  if (context.chat) return context.chat.id;
  const named = args.text("chat") ?? (parent ? undefined : context.config.home_chat);
  return named === "none" ? null : named || (parent?.chatId ?? null);
}

export function originFrom(context: VerbContext, args: Arguments, parent?: Task): Origin {
  const reviewers = reviewersFrom(context, args);
  if (context.chat) return { ...context.chat.origin, reviewers };
  const chatId = chatFrom(context, args, parent);
  if (chatId !== null && (args.text("chat") || !parent)) reachChat(context, chatId);
  if (chatId === null && reviewers.length > 0) throw new Refusal("person_needs_chat");
  return { chatId, reviewers };
}
