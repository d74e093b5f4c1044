import { takeMentions } from "../src/chat/mentions.ts";
import type { Command } from "../src/chat/router.ts";
import type { Turn } from "../src/chat/turn.ts";
import { create } from "../src/kanban/verbs/making.ts";
import { Refusal } from "../src/store/refusal.ts";
import { oneLine } from "../src/text/shorten.ts";
import { readInputs } from "./inputs.ts";
import { createCommand, flowCommand, runVerb } from "./kanban.ts";

const DASHES = "(?:--|—+|–)";
/** `--reviewer @a @b`, or in words at the end: `请 @a 审核`. */
const NAMES_REVIEWERS = new RegExp(
  `${DASHES}reviewers?[\\s=]*(?:@_user_\\d+[\\s,，、]*)+|[\\s,，。;；]*(?:请|由|让)\\s*(?:@_user_\\d+[\\s,，、和]*)+来?(?:审核|审批|把关)(?:一下)?[。.]?\\s*$`,
  "g",
);
const NAMES_PROJECT = new RegExp(`${DASHES}project[\\s=]+(\\S+)`);
/** The way a newcomer asks before learning any command. */
const ASKS_FOR_WRITING =
  /^(?:(?:请|麻烦)?你?(?:帮我们?|给我们?)?写(?:一下|一?[篇份个封段首则条])|(?:please )?write (?:me |us )?an? )\s*\S/i;

/** A request is free text, so the only flags read in it are the two that name who reviews and where to work. */
function requestFrom(turn: Turn, role: string, command: string, args: string): void {
  const reviewers = takeMentions((args.match(NAMES_REVIEWERS) ?? []).join(" "), turn.message.mentions).ids;
  const project = NAMES_PROJECT.exec(args)?.[1];
  const text = turn.spelled(args.replace(NAMES_REVIEWERS, "").replace(NAMES_PROJECT, "").trim());
  const { quotedText, files } = readInputs(turn);
  const title = text || oneLine(quotedText, 40) || files[0]?.name;
  if (!title) throw new Refusal("empty_request", { command });
  const flags = [
    `--assignee=${role}`,
    ...reviewers.map((id) => `--reviewer=${id}`),
    ...(project ? [`--project=${project}`] : []),
  ];
  runVerb(turn, create, [...flags, "--", title]);
}

/** Returns whether the sentence was a request. */
export function requestInWords(turn: Turn): boolean {
  if (!ASKS_FOR_WRITING.test(turn.text)) return false;
  requestFrom(turn, "writer", "write", turn.text);
  return true;
}

function taskFor(role: string, name: string, alias: string): Command {
  return { name, aliases: [alias], run: (turn, args) => requestFrom(turn, role, name, args) };
}

export const workCommands: Command[] = [
  taskFor("writer", "write", "写"),
  taskFor("researcher", "research", "调研"),
  taskFor("designer", "design", "设计"),
  taskFor("coder", "code", "开发"),
  taskFor("reviewer", "review", "审查"),
  flowCommand,
  createCommand,
];
