import { takeMentions } from "../src/chat/mentions.ts";
import type { Command } from "../src/chat/router.ts";
import type { Turn } from "../src/chat/turn.ts";
import { create } from "../src/kanban/verbs/making.ts";
import { Refusal } from "../src/store/refusal.ts";
import { oneLine } from "../src/text/shorten.ts";
import { readInputs } from "./inputs.ts";
import { createCommand, flowCommand, REVIEWERS_IN_WORDS, runVerb } from "./kanban.ts";

const DASHES = "(?:--|—+|–)";
const NAMES_REVIEWERS = new RegExp(
  `${DASHES}reviewers?[\\s=]*(?:@_user_\\d+[\\s,，、]*)+|${REVIEWERS_IN_WORDS.source}`,
  "g",
);
const NAMES_PROJECT = new RegExp(`${DASHES}project[\\s=]+(\\S+)`);

export function takeReviewers(turn: Turn, args: string): { reviewers: string[]; text: string } {
  const reviewers = takeMentions((args.match(NAMES_REVIEWERS) ?? []).join(" "), turn.message.mentions).ids;
  return { reviewers, text: turn.spelled(args.replace(NAMES_REVIEWERS, "").trim()) };
}

/** A request is free text, so the only flags read in it are the two that name who reviews and where to work. */
function requestFrom(turn: Turn, role: string, command: string, args: string): void {
  const project = NAMES_PROJECT.exec(args)?.[1];
  const { reviewers, text } = takeReviewers(turn, args.replace(NAMES_PROJECT, ""));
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
