import { z } from "zod";
import { Arguments } from "../base/arguments.ts";
import { shorten } from "../base/text/shorten.ts";
import { PLANNER } from "../board/board.ts";
import { STATUSES } from "../board/tasks/tasks.ts";
import { forChat } from "../config/chat-crew.ts";
import { inLanguage } from "../config/flows.ts";
import { findVerb } from "../verbs/index.ts";
import type { VerbContext } from "../verbs/verb.ts";
import { type BoardTools, boardTool, id } from "./board-tool.ts";

const TASKS_LISTED = 30;
const ANSWER_CHARS = 40_000;
const text = z.string().trim().min(1);
const shared = {
  reviewers: z.array(text).optional().describe("Open ids (ou_…) of the people who should approve it"),
  project: text.optional().describe("A project from the bot's settings, for work on its code"),
};

type Flags = Record<string, string | number | string[] | undefined>;

/** No argument here gives a verdict, or names a host path, a command, a chat or an author. */
export function verbTools(scope: VerbContext): BoardTools {
  const { roles, flows, locale } = forChat(scope, scope.chat?.id);
  const crew = roles.all.filter((role) => role.id !== PLANNER).map((role) => `- ${role.id}: ${role.description}`);
  const flowLines = flows.map((flow) => `- ${flow.id}: ${inLanguage(flow.description, locale.language)}`);
  return {
    kanban_create: boardTool({
      description: `Give one task to one role. It starts once its parents are done. The roles:\n${crew.join("\n")}`,
      input: z.strictObject({
        title: text,
        assignee: text.describe("A role"),
        body: z.string().optional().describe("All that its agent needs to know. It cannot see your conversation"),
        acceptance: text.optional().describe("What the reviewer checks it against"),
        parents: z.array(text).optional().describe("Tasks whose files it starts from"),
        priority: z.int().optional().describe("Higher goes first; 50 by default"),
        idempotency_key: text.optional().describe("A repeat with the same key returns the first task"),
        ...shared,
      }),
      run: ({ title, body, parents, reviewers, idempotency_key, ...flags }, context) =>
        runVerb(context, "create", [title], {
          ...flags,
          // A lone dash would read standard input, which carries the protocol.
          body: body === "-" ? "-\n" : body,
          parent: parents,
          reviewer: reviewers,
          "idempotency-key": idempotency_key,
        }),
    }),

    kanban_flow: boardTool({
      description: `Start a plan in which several roles hand work on. The flows:\n${flowLines.join("\n")}`,
      input: z.strictObject({ flow: text, goal: text.describe("All that the crew needs to know"), ...shared }),
      run: ({ flow, goal, reviewers, project }, context) =>
        runVerb(context, "flow", [flow, goal], { reviewer: reviewers, project }),
    }),

    kanban_list: boardTool({
      description: `List the newest ${TASKS_LISTED} tasks that match, with what each waits for.`,
      input: z.strictObject({ status: z.enum(STATUSES).optional(), assignee: text.optional() }),
      isReadOnly: true,
      run: (flags, context) => runVerb(context, "list", [], { ...flags, sort: "created-desc", limit: TASKS_LISTED }),
    }),

    kanban_show: boardTool({
      description: "Show a task with its comments, files and runs, or the tasks of a plan.",
      input: z.strictObject({ id }),
      isReadOnly: true,
      run: (input, context) => runVerb(context, "show", [input.id]),
    }),

    kanban_comment: boardTool({
      description: "Tell a task's agent something more. It is no verdict, and lifts no block.",
      input: z.strictObject({ id, body: text }),
      run: (input, context) => runVerb(context, "comment", [input.id, input.body]),
    }),

    kanban_cancel: boardTool({
      description: "Cancel a task, or what is left of a plan.",
      input: z.strictObject({ id, reason: z.string().trim().default("") }),
      // The verb would take a reason such as "T2" for one more task to cancel.
      run: ({ id, reason }, context) =>
        runVerb(context, "cancel", [id, /^([tp]-?\d|#\d|t_)/i.test(reason) ? `(${reason})` : reason]),
    }),

    kanban_retry: boardTool({
      description:
        "Answer a blocked task's question, try a failed or cancelled one again, or resend a failed delivery.",
      input: z.strictObject({ id, note: z.string().default("").describe("The answer, or what to do differently") }),
      run: (input, context) => runVerb(context, "retry", [input.id, input.note]),
    }),
  };
}

async function runVerb(context: VerbContext, name: string, operands: string[], flags: Flags = {}): Promise<string> {
  const verb = findVerb(name);
  // Joined to its flag, or after `--`, a value can never be read as a flag.
  const options = Object.entries(flags).flatMap(([flag, value]) =>
    [value ?? []].flat().map((one) => `--${flag}=${one}`),
  );
  const { text, refusals } = await verb.run(context, new Arguments(verb, [...options, "--", ...operands], false));
  if (refusals?.[0]) throw refusals[0];
  // The end of a long answer holds the latest comments.
  if (text.length <= ANSWER_CHARS) return text;
  return `${shorten(text, ANSWER_CHARS / 2)}\n${[...text].slice(-ANSWER_CHARS / 2).join("")}`;
}
