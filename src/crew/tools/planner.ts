import { z } from "zod";
import { proposePlan, replyAsPlanner } from "../../board/plans/planning.ts";
import { defineTool, type Tools } from "./tool.ts";

// The planner's two ways to end a run.

const text = z.string().trim().min(1);

export const plannerTools: Tools = {
  propose_plan: defineTool({
    description:
      "Propose the work and end your run. One task starts at once; more make a draft that a person confirms.",
    input: z.object({
      title: text.max(200).describe("A few words, in the requester's language"),
      tasks: z.array(
        z.object({
          key: z.coerce.string().min(1).describe("A short name, by which other tasks list it as a parent"),
          title: text,
          body: z.string().nullish(),
          assignee: text.describe("A role's id"),
          parents: z.array(z.coerce.string()).nullish(),
          acceptance: z.union([z.string(), z.array(z.string())]).nullish(),
        }),
      ),
    }),
    run({ title, tasks }, { board, actor, run, roles }) {
      const steps = tasks.map((step) => ({
        ...step,
        body: step.body ?? "",
        assignee: roles.worker(step.assignee).id,
        parents: step.parents ?? [],
        acceptance: [step.acceptance ?? []].flat().join("\n"),
      }));
      proposePlan(board, actor, run.id, title, steps);
      return "Proposed.";
    },
  }),

  kanban_block: defineTool({
    description: "Ask the person one question and end your run. Their answer comes to you as a new message.",
    input: z.object({ reason: text.describe("The question, in their language") }),
    isRemark: true,
    run({ reason }, { board, actor, run }) {
      replyAsPlanner(board, actor, run.id, reason, true);
      return "Asked.";
    },
  }),
};
