import { z } from "zod";
import { parseTaskRef } from "../../board/ids.ts";
import { actsOf } from "../../board/planner/acts.ts";
import { saidIn } from "../../board/planner/conversation.ts";
import { replyAsPlanner } from "../../board/planner/planning.ts";
import { proposePlan } from "../../board/planner/proposals.ts";
import { attachmentsOf, type Input } from "../../board/tasks/attachments.ts";
import { paceFrom, startFrom } from "../../plans/pace.ts";
import { resolveInput } from "./chat.ts";
import type { ToolContext, Tools } from "./tool.ts";
import { defineTool } from "./tool.ts";

// What the planner can do about a message, besides answering it in words.

const text = z.string().trim().min(1);

export const plannerTools: Tools = {
  propose_plan: defineTool({
    description:
      "Propose the work and end your run. One task starts at once; more make a draft that a person confirms.",
    input: z.object({
      title: text.max(200).describe("A few words, in the requester's language"),
      start_at: z
        .string()
        .nullish()
        .describe('Only if asked to start later, never a deadline: their words, such as 明早9点. "none" removes it'),
      pace: z
        .string()
        .nullish()
        .describe(
          'Only if asked to do one task at each of some times: those times, such as 每天9点. "none" removes a draft\'s pace',
        ),
      tasks: z.array(
        z.object({
          key: z.coerce.string().min(1).describe("A short name, by which other tasks list it as a parent"),
          title: text,
          body: z.string().nullish(),
          assignee: text.describe("A role's id"),
          parents: z.array(z.coerce.string()).nullish(),
          acceptance: z.union([z.string(), z.array(z.string())]).nullish(),
          inputs: z
            .array(text)
            .nullish()
            .describe(
              'What it works from: names of this chat\'s files, ids of earlier tasks or plans, or "chat" for the recent talk',
            ),
        }),
      ),
    }),
    async run({ title, start_at, pace, tasks }, context) {
      const { board, actor, run, roles, workspace } = context;
      // What is in the planner's own folder goes to every task anyway, and a step's key means its parent.
      const isGiven = (name: string): boolean =>
        workspace.laid.some((file) => file.name === name) ||
        tasks.some(({ key }) => key === name && key !== "chat" && !parseTaskRef(key));
      const found = new Map<string, Input[]>();
      for (const name of new Set(tasks.flatMap(({ inputs }) => inputs ?? [])))
        found.set(name, isGiven(name) ? [] : await resolveInput(context, name));
      const steps = tasks.map((step) => ({
        ...step,
        body: step.body ?? "",
        assignee: roles.worker(step.assignee).id,
        parents: step.parents ?? [],
        acceptance: [step.acceptance ?? []].flat().join("\n"),
        inputs: (step.inputs ?? []).flatMap((name) => found.get(name) ?? []),
      }));
      proposePlan(board, actor, run.id, {
        title,
        steps,
        startAt: start_at === "none" ? null : startFrom(context, start_at || undefined),
        pace: pace === "none" ? null : paceFrom(context, pace || undefined),
      });
      return "Proposed.";
    },
  }),

  act: defineTool({
    description:
      "Run one chat command as the speaker. They are shown the command and its own result, and your run ends.",
    input: z.object({
      command: text.describe("As a person would type it, such as /pause P3"),
      files: z
        .array(text)
        .nullish()
        .describe("Names of this chat's files for it to use, if not sent with it or quoted"),
      more: z.boolean().nullish().describe("Set if you have more to do or say once you have seen the result"),
    }),
    isAvailable: canAct,
    endsRun: (input) => !(input as { more?: boolean }).more,
    async run({ command, files }, context) {
      const { board, actor, chatAccess, run, task, signal } = context;
      const named: Input[] = [];
      for (const name of new Set(files)) named.push(...(await resolveInput(context, name)));
      const taken = attachmentsOf(board, task).filter(({ addedBy, source }) => addedBy === actor.id && !source);
      let act = await chatAccess?.commands?.act(run, command, named, signal);
      // A file may have been taken only to be read, so it goes only to a command that cannot do without.
      if (act?.state === "refused" && named.length === 0 && taken.length > 0)
        act = await chatAccess?.commands?.act(run, command, taken, signal);
      if (act?.state === "offered") return "Not done: the speaker has been offered a button for it.";
      if (act?.state === "done") return `Done. ${act.result}`;
      throw new Error(
        `refused: ${act?.result}\nCorrect the command (a file is named in \`files\`, not in the command), or ask with kanban_block. If you just reply, the speaker is shown this refusal instead.`,
      );
    },
  }),

  kanban_block: defineTool({
    description: "Ask the person one question and end your run. Their answer comes to you as a new message.",
    input: z.object({ reason: text.describe("The question, in their language") }),
    run({ reason }, { board, actor, run }) {
      replyAsPlanner(board, actor, run.id, { kind: "question", text: reason });
      return "Asked.";
    },
  }),
};

export function canAct({ board, chatAccess, task }: Pick<ToolContext, "board" | "chatAccess" | "task">): boolean {
  return chatAccess?.commands !== undefined && saidIn(board, task.id)?.context?.message !== undefined;
}

/** Ends the planner's run in words. After an act that did not happen they are left out, since they might say that it did. */
export function answerAsPlanner({ board, actor, run }: ToolContext, words: string): void {
  const last = actsOf(board, run.taskId).findLast(({ origin }) => origin === "planner");
  replyAsPlanner(board, actor, run.id, { kind: "answer", text: last && last.state !== "done" ? "" : words });
}
