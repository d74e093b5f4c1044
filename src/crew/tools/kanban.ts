import { z } from "zod";
import { Refusal } from "../../base/refusal.ts";
import { shorten } from "../../base/text/shorten.ts";
import { taskRef } from "../../board/ids.ts";
import { currentVersion } from "../../board/review/versions.ts";
import { approveRun, completeRun, requestChanges } from "../../board/runs/complete.ts";
import { completeWithNothingNew, mayFindNothingNew } from "../../board/runs/nothing-new.ts";
import { asRun, prepareDelivery } from "../../board/runs/runs.ts";
import { blockRun } from "../../board/tasks/blocks.ts";
import { addComment, commentsOf } from "../../board/tasks/comments.ts";
import { childrenOf, parentsOf } from "../../board/tasks/graph.ts";
import { findTaskCalled, getTask, type Task } from "../../board/tasks/tasks.ts";
import { authorsWork, mendedWork } from "../hand-in/hand-in.ts";
import { checkHasLooked } from "../hand-in/nothing-new.ts";
import { queriesBehind } from "../hand-in/queries.ts";
import { withReviewersWords } from "../hand-in/reviewers-words.ts";
import { defineTool, type Tool, type ToolContext, type Tools } from "./tool.ts";

const text = z.string().trim().min(1);
const taskId = z.union([z.string(), z.int()]).nullish();
const QUERIES_SHOWN = 20;
const COMMENTS_SHOWN = 30;

/** Agents, like people, know only their own chat's tasks. */
export function taskNamed({ board, task }: ToolContext, ref: string | number | null | undefined): Task {
  if (!ref) return getTask(board, task.id);
  const named = findTaskCalled(board, /^\d+$/.test(String(ref)) ? `T${ref}` : String(ref));
  if (named?.chatId !== task.chatId) throw new Refusal("unknown_task", { task: String(ref) });
  return named;
}

export const commonTools: Tools = {
  kanban_show: defineTool({
    description: "Show a task, by default yours, with its comments and queries.",
    input: z.object({ task_id: taskId }),
    isReadOnly: true,
    run(input, context) {
      const { board } = context;
      const task = taskNamed(context, input.task_id);
      const comments = commentsOf(board, task.id).slice(-COMMENTS_SHOWN);
      const version = currentVersion(board, task);
      const queries = (version ? queriesBehind(board, version) : []).filter(({ sql }) => sql).slice(-QUERIES_SHOWN);
      return JSON.stringify({
        id: taskRef(task.id),
        title: task.title,
        body: task.body,
        assignee: task.assignee,
        status: task.status,
        parents: parentsOf(board, task.id).map(({ id }) => taskRef(id)),
        children: childrenOf(board, task.id).map(({ id }) => taskRef(id)),
        latest_summary: version?.summary ?? null,
        queries:
          queries.length > 0
            ? queries.map(({ tables, sql, answer }) => ({ tables, sql, answer: shorten(answer, 1000) }))
            : undefined,
        comments: comments.map(({ author, kind, body }) => ({ author, kind, body: shorten(body, 2000) })),
      });
    },
  }),

  kanban_comment: defineTool({
    description: "Note something on a task, by default yours. Nobody is notified.",
    input: z.object({ task_id: taskId, body: text }),
    isRemark: true,
    run(input, context) {
      const { board, actor, run } = context;
      asRun(board, run.id, () => addComment(board, actor, taskNamed(context, input.task_id).id, input.body));
      return "Comment added.";
    },
  }),

  kanban_block: defineTool({
    description: "Stop and ask the requester a question, complete in itself. You resume with their answer.",
    input: z.object({ reason: text }),
    isRemark: true,
    run({ reason }, { board, actor, run }) {
      blockRun(board, actor, run.id, reason);
      return "The question has been asked.";
    },
  }),

  send_message: defineTool({
    description:
      "Optional: stage the message and files to deliver after approval, in place of the summary and all files.",
    input: z.object({ text, files: z.array(z.string()).nullish() }),
    needsFiles: true,
    run(input, { board, run, workspace }) {
      const files = input.files?.length
        ? input.files.map((name) => workspace.nameOf(workspace.existingFile(name)))
        : null;
      prepareDelivery(board, run.id, { text: input.text, files });
      return `Staged. Now end your run with ${run.isReview ? "your verdict" : "kanban_complete"}.`;
    },
  }),
};

const completion = z.object({
  summary: text.describe("For the requester: what this is, and what they must know"),
  metadata: z.record(z.string(), z.unknown()).nullish().describe("Facts for later tasks"),
  artifacts: z.array(z.string()).nullish().describe("Deliver only these files"),
  outcome: z
    .object({
      tried: z.array(z.string()).nullish(),
      failed: z.array(z.string()).nullish(),
      worked: z.string().nullish(),
    })
    .nullish()
    .describe("Lessons for similar work"),
});

export const authorTools: Tools = {
  kanban_complete: defineTool({
    description: "Hand in the files that you wrote, and end your run.",
    input: completion.extend({
      nothing_new: z
        .boolean()
        .nullish()
        .describe(
          "True if you checked and there is nothing new to tell. Nothing is then sent, and the steps after yours are skipped. Never when you could not check",
        ),
    }),
    handsIn: true,
    needsFiles: true,
    async run({ summary, metadata, artifacts, outcome, nothing_new }, context) {
      if (nothing_new && mayFindNothingNew(context.board, context.task)) {
        checkHasLooked(context);
        completeWithNothingNew(context.board, context.actor, context.run.id, summary);
        return "Recorded.";
      }
      const facts = outcome ? { ...metadata, outcome } : metadata;
      completeRun(context.board, context.actor, context.run.id, await authorsWork(context, summary, artifacts, facts));
      return "Handed in.";
    },
  }),
};

/** Only recurring work is told of `nothing_new`. */
export function authorToolsFor({ board, task }: ToolContext): Tools {
  if (mayFindNothingNew(board, task)) return authorTools;
  return { ...authorTools, kanban_complete: { ...(authorTools.kanban_complete as Tool), input: completion } };
}

export const reviewTools: Tools = {
  kanban_approve: defineTool({
    description: "Pass the work, with your own edits, and end your run.",
    input: z.object({
      comment: text.describe("Your opinion, in the requester's language"),
      summary: z
        .string()
        .nullish()
        .describe(
          "Replaces the author's summary, which is delivered with the work. Give it if theirs is not true of the files as you leave them",
        ),
      unmet: z
        .array(text)
        .nullish()
        .describe(
          "Requirements that the crew's tools cannot meet, each in a few words. People are told before they sign",
        ),
    }),
    handsIn: true,
    needsFiles: true,
    async run(input, context) {
      const { comment, work } = withReviewersWords(context, await mendedWork(context, input.comment, "approve"), input);
      approveRun(context.board, context.actor, context.run.id, comment, work);
      return "Approved.";
    },
  }),

  kanban_request_changes: defineTool({
    description: "Send the work back to its author and end your run.",
    input: z.object({
      reason: text.describe("Exactly what must change, in the requester's language"),
      task_id: taskId.describe("Which task to redo, when the work came from several"),
    }),
    isRemark: true,
    needsFiles: true,
    async run({ reason, task_id }, context) {
      const request = { reason, taskId: task_id ? taskNamed(context, task_id).id : undefined };
      requestChanges(
        context.board,
        context.actor,
        context.run.id,
        request,
        await mendedWork(context, reason, "reject"),
      );
      return "Sent back.";
    },
  }),
};
