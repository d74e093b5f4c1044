import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeMentions } from "../../src/chat/language/mentions.ts";
import { create, flow } from "../../src/verbs/kanban/making.ts";
import { readInputs } from "../inputs/inputs.ts";
import { refuseIfNoneReadable } from "../inputs/unreadable.ts";
import { takeStart } from "../schedules/later-start.ts";
import { actionOnFlow, manageFlow, takeFlow } from "../teaching/flows.ts";
import { takeAction } from "../teaching/lessons.ts";
import { runLine, runVerb } from "../verbs.ts";

/** `请 @a 审核`, at the end of a request. */
export const REVIEWERS_IN_WORDS =
  /[\s,，。;；]{0,8}(?:请|由|让)\s*(?:@_user_\d+[\s,，、和]*)+来?(?:审核|审批|把关)(?:一下)?[。.]?\s*$/;
const DASHES = "(?:[-－]{2}|[—–]{1,2})";
const NAMES_REVIEWERS = new RegExp(`${DASHES}reviewers?[\\s=＝:：]*(?:@_user_\\d+[\\s,，、]*)+(?:[.。]$)?`, "gi");
const NAMES_PROJECT = new RegExp(`${DASHES}project[\\s=＝:：]+([^\\s，。]+)[，。]?`, "i");
/** The words that name reviewers close a request, so a long one is not searched from its start. */
const CLOSING_CHARS = 500;

export function takeReviewers(ctx: MessageContext, args: string): { reviewers: string[]; text: string } {
  const inWords = REVIEWERS_IN_WORDS.exec(args.slice(-CLOSING_CHARS))?.[0] ?? "";
  const rest = args.slice(0, args.length - inWords.length);
  const named = [...(rest.match(NAMES_REVIEWERS) ?? []), inWords].join(" ");
  const text = ctx.spelled(rest.replace(NAMES_REVIEWERS, "").trim());
  return { reviewers: takeMentions(named, ctx.message.mentions).ids, text };
}

/** A request is free text, so the only flags read in it are those for who reviews, and where and when to work. */
function requestFrom(ctx: MessageContext, role: string, command: string, args: string): void {
  const project = NAMES_PROJECT.exec(args)?.[1]?.replace(/[.,]$/, "");
  const { reviewers, text: words } = takeReviewers(ctx, args.replace(NAMES_PROJECT, ""));
  const { start, text } = takeStart(ctx, words);
  const { quotedText, files } = readInputs(ctx);
  // The coder has a shell, and a broken file may be the very thing to work on.
  if (role !== "coder") refuseIfNoneReadable(ctx, files);
  const title = text || oneLine(quotedText, 40) || files[0]?.name;
  if (!title) throw new Refusal("empty_request", { command });
  const flags = [
    `--assignee=${role}`,
    ...reviewers.map((id) => `--reviewer=${id}`),
    ...(project ? [`--project=${project}`] : []),
    ...(start === undefined ? [] : [`--at=${start}`]),
  ];
  runVerb(ctx, create, [...flags, "--", title]);
}

export function taskFor(role: string, name: string, ...aliases: string[]): Command {
  return { name, aliases, guide: "", inWords: "run", run: (ctx, args) => requestFrom(ctx, role, name, args) };
}

const createCommand: Command = {
  name: "create",
  aliases: ["创建"],
  guide: "TITLE --assignee @NAME [--body TEXT]: gives a person a task, whose result is reviewed",
  inWords: "run",
  run: (ctx, args) => runLine(ctx, create, args),
};

const flowCommand: Command = {
  name: "flow",
  aliases: ["流程"],
  guide:
    "NAME [GOAL]: starts one of the flows in your brief. save ID NAME keeps finished work, with the changes that people asked for, as a flow of this chat's; to do it like that regularly, save it, then /every WHEN /flow NAME. show NAME; edit NAME REQUIREMENT; remove NAME *",
  inWords: (args) => (actionOnFlow(args).action === "remove" ? "offer" : "run"),
  run(ctx, typed) {
    const args = typed.replace(REVIEWERS_IN_WORDS, (words) => ` --reviewer ${words.match(/@_user_\d+/g)?.join(" ")}`);
    const named = takeFlow(ctx, args);
    // A flow of the host's may be called `save` or 查看, and then it is still started.
    const { action, rest } = named && takeAction(args).action ? { action: undefined, rest: "" } : actionOnFlow(typed);
    if (action === "list") runLine(ctx, flow, "");
    else if (action) manageFlow(ctx, action, rest);
    else runLine(ctx, flow, named ? `"${named.flow.id}" ${named.rest}` : args.replace(/^([\w-]+)[:：,，]?/, "$1 "));
  },
};

export const workCommands: Command[] = [
  // Only as a word of its own, since 写作文 is 写 and 作文.
  taskFor("writer", "write", "写", ...[" ", "\u3000", "\n", ":", "："].map((gap) => `写作${gap}`)),
  taskFor("researcher", "research", "调研"),
  taskFor("designer", "design", "设计"),
  taskFor("analyst", "analyze", "分析", "analyse"),
  taskFor("coder", "code", "开发"),
  taskFor("reviewer", "review", "审查"),
  flowCommand,
  createCommand,
];
