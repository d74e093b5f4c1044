import { z } from "zod";
import { parseTaskRef, taskRef } from "../../board/ids.ts";
import { sendNote } from "../../board/mailbox.ts";
import { addSubtask } from "../../board/plans.ts";
import { readSkillFile, skillNamed } from "../skills.ts";
import { page, pageOf } from "./files.ts";
import { taskNamed } from "./kanban.ts";
import { defineTool, type Tools } from "./tool.ts";

export const crewTools: Tools = {
  mailbox_send: defineTool({
    description:
      "Send a note to another agent of the crew. It arrives at their next step, or with their brief. People never see it.",
    input: z.object({ to: z.string().describe("A role, or a task id"), text: z.string().trim().min(1) }),
    run({ to, text }, context) {
      const { board, actor, run, roles } = context;
      const recipient =
        parseTaskRef(to) === undefined ? { role: roles.get(to).id } : { taskId: taskNamed(context, to).id };
      sendNote(board, actor, run.id, recipient, text);
      return "Sent. No answer is promised, so do not wait for one.";
    },
  }),

  kanban_create: defineTool({
    description:
      "Add a task to this request, only for a large part that another role does better. It starts once its parents " +
      "are done: name your own task as one to hand it your files. Tasks that nothing follows are delivered together.",
    input: z.object({
      title: z.string(),
      assignee: z.string().describe("A role"),
      body: z.string().nullish().describe("All that its agent needs to know"),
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
        assignee: roles.get(assignee).id,
        parents: parentIds,
        priority: priority ?? undefined,
      };
      const task = addSubtask(board, actor, run.id, draft);
      return JSON.stringify({ id: taskRef(task.id), status: task.status });
    },
  }),

  read_skill: defineTool({
    description:
      "Read a skill's instructions, or with `path` one of the files that they refer to. The path `.` lists them.",
    input: z.object({ name: z.string(), path: z.string().nullish(), page }),
    isAvailable: ({ skills }) => skills.length > 0,
    run(input, { skills }) {
      const skill = skillNamed(skills, input.name);
      return pageOf(input.path ? readSkillFile(skill, input.path) : skill.body, input.page ?? 1);
    },
  }),
};
