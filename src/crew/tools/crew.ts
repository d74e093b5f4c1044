import { z } from "zod";
import { parseTaskRef, taskRef } from "../../board/ids.ts";
import { addSubtask } from "../../board/plans/plans.ts";
import { sendNote } from "../../board/runs/mailbox.ts";
import { ancestorsOf } from "../../board/tasks/graph.ts";
import { memoryText } from "../../memory/describe.ts";
import { recall } from "../../memory/index.ts";
import { projectCheck } from "../hand-in/verify.ts";
import { readSkillFile, skillNamed } from "../skills.ts";
import { page, pageOf } from "./files.ts";
import { taskNamed } from "./kanban.ts";
import { defineTool, type Tools } from "./tool.ts";

const RECORDS_RECALLED = 5;

const ALREADY_FINAL =
  "Your task has been to review, so one that follows it would start only after yours is delivered. Leave it out of `parents` and put all that the new task needs in its body: the two are then reviewed and delivered together.";

export const crewTools: Tools = {
  mailbox_send: defineTool({
    description: "Leave a note for another agent. People never see it.",
    input: z.object({ to: z.string().describe("A role, or a task id"), text: z.string().trim().min(1) }),
    run({ to, text }, context) {
      const { board, actor, run, roles } = context;
      const recipient =
        parseTaskRef(to) === undefined ? { role: roles.worker(to).id } : { taskId: taskNamed(context, to).id };
      sendNote(board, actor, run.id, recipient, text);
      return "Sent. No answer is promised, so do not wait for one.";
    },
  }),

  kanban_create: defineTool({
    description:
      "Add a task for a large part that another role does better. With your task among its parents, it gets your files.",
    input: z.object({
      title: z.string(),
      assignee: z.string().describe("A role"),
      body: z.string().nullish(),
      parents: z.array(z.string()).nullish(),
      priority: z.int().nullish(),
    }),
    isAvailable: ({ run }) => !run.isReview,
    run({ title, assignee, body, parents, priority }, context) {
      const { board, actor, run, roles } = context;
      const parentIds = parents?.map((ref) => taskNamed(context, ref).id);
      const draft = {
        title,
        body: body ?? "",
        assignee: roles.worker(assignee).id,
        parents: parentIds,
        priority: priority ?? undefined,
      };
      const { options, assignee: maker } = context.task;
      const verify =
        projectCheck(context.config, options.site, draft.assignee) ??
        (options.site && draft.assignee === maker ? options.verify : undefined);
      // Once a task follows it, the agent's own work is delivered only through that task.
      const upstream = [...(parentIds ?? []), ...ancestorsOf(board, parentIds ?? []).map(({ id }) => id)];
      const carry = upstream.includes(run.taskId) || undefined;
      if (carry && context.task.isFinal) throw new Error(ALREADY_FINAL);
      const task = addSubtask(board, actor, run.id, { ...draft, options: { verify, carry } });
      return JSON.stringify({ id: taskRef(task.id), status: task.status });
    },
  }),

  recall: defineTool({
    description: "Search what worked, and what was rejected, in this chat's earlier tasks.",
    input: z.object({ query: z.string().trim().min(1) }),
    isReadOnly: true,
    run: ({ query }, { board, task, locales }) =>
      recall(board, task.chatId, query, RECORDS_RECALLED)
        .map((memory) => memoryText(memory, locales.get("en")))
        .join("\n\n") || "Nothing was found.",
  }),

  read_skill: defineTool({
    description: "Read a skill, or one of its files. The path `.` lists them.",
    input: z.object({ name: z.string(), path: z.string().nullish(), page }),
    isAvailable: ({ skills }) => skills.length > 0,
    isReadOnly: true,
    run(input, { skills }) {
      const skill = skillNamed(skills, input.name);
      return pageOf(input.path ? readSkillFile(skill, input.path) : skill.body, input.page ?? 1);
    },
  }),
};
