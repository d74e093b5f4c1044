import { usageOf } from "../../src/base/arguments.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { readApproval, takeRejected } from "../../src/chat/language/verdict-words.ts";
import { findVerb, summaryOf, verbs } from "../../src/verbs/index.ts";
import { giveVerdict } from "../review/verdicts.ts";
import { chatSyntax, runLine } from "../verbs.ts";

/** The verbs that only read, add or change details. The planner offers any other, as a button. */
const RUN_IN_WORDS = [
  "list",
  "show",
  "runs",
  "attachments",
  "stats",
  "create",
  "flow",
  "comment",
  "edit",
  "assign",
  "link",
  "block",
  "retry",
  "complete",
  "request-changes",
];

export const kanbanCommand: Command = {
  name: "kanban",
  aliases: [],
  guide:
    "VERB …: edit ID --title/--body/--priority, assign ID WHO, link PARENT CHILD, block ID (stops one task), unblock ID, schedule ID --at WHEN, archive ID",
  inWords: (args) => (isHelp(args) || RUN_IN_WORDS.includes(findVerb(verbIn(args).word).name) ? "run" : "offer"),
  run(ctx, args) {
    if (isHelp(args)) return ctx.tell(help(ctx));
    const { word, rest } = verbIn(args);
    const verb = findVerb(word);
    // In a chat a verdict is bound to the version that its writer could see, which a verb cannot know.
    if (verb.name === "approve") giveVerdict(ctx, readApproval(rest));
    else if (verb.name !== "request-changes") runLine(ctx, verb, rest);
    else {
      const { ref, rest: reason } = takeRejected(rest);
      giveVerdict(ctx, { decision: "reject", ref, reason });
    }
  },
};

function verbIn(args: string): { word: string; rest: string } {
  const [, word = "help", rest = ""] = /^(\S+)\s*(.*)$/s.exec(args) ?? [];
  return { word, rest };
}

function isHelp(args: string): boolean {
  return /^(help|--help|-h|帮助)$/.test(verbIn(args).word);
}

function help({ chatText }: MessageContext): string {
  return verbs
    .filter(({ chatFlags }) => chatFlags)
    .map((verb) => `/kanban ${usageOf(chatSyntax(verb))}\n　${summaryOf(verb, chatText.locale)}`)
    .join("\n");
}
