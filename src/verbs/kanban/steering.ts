import type { Arguments } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { shorten } from "../../base/text/shorten.ts";
import { planRef, taskRef } from "../../board/ids.ts";
import { checkMayManage } from "../../board/permissions.ts";
import { planOf } from "../../board/requests.ts";
import { getRun, LOCAL_OWNER } from "../../board/runs/runs.ts";
import { attachFile } from "../../board/tasks/attachments.ts";
import { blockRun, blockTask, unblockTask } from "../../board/tasks/blocks.ts";
import { archiveTask, cancelTasks, reviveTasks } from "../../board/tasks/cancel.ts";
import { addComment } from "../../board/tasks/comments.ts";
import { reclaimTask } from "../../board/tasks/edit.ts";
import { scheduleTask } from "../../board/tasks/postpone.ts";
import { getTask, isAbandoned, type Task } from "../../board/tasks/tasks.ts";
import { reopenTodo } from "../../board/todos/todos.ts";
import { failedOfRequest, resend } from "../../chat/outbound/unsent.ts";
import { startFrom } from "../../plans/pace.ts";
import { stateLine } from "../describe.ts";
import { storeHostFile } from "../read-file.ts";
import { actorFrom } from "../values.ts";
import {
  forEach,
  type Output,
  said,
  stillOpen,
  taskCalled,
  tasksCalled,
  type Verb,
  type VerbContext,
} from "../verb.ts";

export const comment: Verb = {
  name: "comment",
  operands: "ID TEXT...",
  flags: { author: "NAME", "max-len": "N" },
  chatFlags: [],
  run(context, args) {
    const { ref, tasks } = tasksCalled(context, args.operands[0]);
    const text = shorten(args.words(1), args.integer("max-len", 1) ?? Number.POSITIVE_INFINITY);
    const actor = actorFrom(context, args, "author");
    context.board.store.transaction(() => {
      for (const task of stillOpen(tasks)) addComment(context.board, actor, task.id, text);
    });
    return said(context, tasks.some(({ block }) => block) ? "comment.kept_still_blocked" : "comment.kept", { ref });
  },
};

const attach: Verb = {
  name: "attach",
  operands: "ID PATH",
  flags: { name: "NAME", "content-type": "TYPE", author: "NAME" },
  run(context, args) {
    const { id, requestId } = taskCalled(context, args.operands[0]);
    const stored = storeHostFile(context.board, args.operands[1] ?? "");
    const file = { ...stored, name: args.text("name") || stored.name, contentType: args.text("content-type") };
    attachFile(context.board, actorFrom(context, args, "author"), { requestId, taskId: id }, file);
    return said(context, "kanban.attached", { task: taskRef(id), name: file.name });
  },
};

/** Changes each task, and says what it waits for now. */
function moveEach(context: VerbContext, ids: string[], move: (task: Task) => void): Output {
  return forEach(ids, (typed) => {
    const task = taskCalled(context, typed);
    move(task);
    return { text: stateLine(context, getTask(context.board, task.id)) };
  });
}

function idsFrom(args: Arguments): string[] {
  return [...args.operands.slice(0, 1), ...args.list("ids")];
}

/** `cancel T1 T2` means both, not T1 for the reason "T2". */
function idsAndReason(args: Arguments): { ids: string[]; reason: string } {
  const words = args.words(1).split(/[\s,，、]+/);
  return words.every((word) => /^([tp]-?|#)\d+$|^t_[0-9a-f]{8}$/i.test(word))
    ? { ids: [...idsFrom(args), ...words], reason: "" }
    : { ids: idsFrom(args), reason: args.words(1) };
}

/** The id of the request's plan, if nobody has started it. */
function draftOf({ board }: VerbContext, requestId: number): string | undefined {
  const plan = planOf(board, requestId);
  return plan?.status === "draft" ? planRef(plan.id) : undefined;
}

const block: Verb = {
  name: "block",
  operands: "ID [REASON...]",
  flags: { ids: "IDS...", kind: "KIND" },
  chatFlags: [],
  run(context, args) {
    const { board, actor, chat, locale } = context;
    // Hermes's `--kind` is checked and then ignored: here only a person lifts a block.
    args.choice("kind", ["dependency", "needs_input", "capability", "transient"]);
    const reason = args.words(1) || locale.text("kanban.no_reason");
    return moveEach(context, idsFrom(args), ({ id, runId }) => {
      // When a script has claimed the task, its block ends its run with a question, as an agent's would.
      if (!chat && runId !== null && getRun(board, runId).owner !== LOCAL_OWNER) blockRun(board, actor, runId, reason);
      else blockTask(board, actor, id, reason);
    });
  },
};

const unblock: Verb = {
  name: "unblock",
  operands: "ID...",
  flags: { reason: "TEXT" },
  chatFlags: ["reason"],
  run: (context, args) =>
    moveEach(context, args.operands, ({ id }) => unblockTask(context.board, context.actor, id, args.text("reason"))),
};

const promote: Verb = {
  name: "promote",
  aliases: ["start"],
  operands: "ID [REASON...]",
  flags: { ids: "IDS..." },
  chatFlags: [],
  unsupported: ["force", "dry-run", "json"],
  run(context, args) {
    const { ids, reason } = idsAndReason(args);
    return moveEach(context, ids, ({ id }) => unblockTask(context.board, context.actor, id, reason));
  },
};

const schedule: Verb = {
  name: "schedule",
  operands: "ID [REASON...]",
  flags: { at: "WHEN", ids: "IDS..." },
  chatFlags: ["at"],
  run(context, args) {
    const { board, actor } = context;
    const at = startFrom(context, args.text("at")) ?? null;
    return moveEach(context, idsFrom(args), ({ id }) => scheduleTask(board, actor, id, at, args.words(1)));
  },
};

const reclaim: Verb = {
  name: "reclaim",
  operands: "ID",
  flags: { reason: "TEXT" },
  run: (context, args) =>
    moveEach(context, args.operands, ({ id }) => reclaimTask(context.board, context.actor, id, args.text("reason"))),
};

export const cancel: Verb = {
  name: "cancel",
  operands: "ID [REASON...]",
  flags: { ids: "IDS..." },
  chatFlags: [],
  run(context, args) {
    const { ids, reason } = idsAndReason(args);
    return forEach(ids, (typed) => {
      const { ref, tasks } = tasksCalled(context, typed);
      const [delivered] = cancelTasks(
        context.board,
        context.actor,
        stillOpen(tasks).map(({ id }) => id),
        reason,
      );
      return delivered
        ? said(context, "task.returned", { ref, version: delivered.number })
        : said(context, "task.cancelled", { ref });
    });
  },
};

export const retry: Verb = {
  name: "retry",
  operands: "ID [NOTE...]",
  chatFlags: [],
  run(context, args) {
    const { board, actor } = context;
    const { ref, tasks } = tasksCalled(context, args.operands[0]);
    return board.store.transaction(() => {
      const blocked = tasks.filter(({ block }) => block);
      for (const { id } of blocked) unblockTask(board, actor, id, args.words(1));
      if (blocked.length > 0) return said(context, "task.retrying", { ref });
      if (tasks[0].isTodo && tasks[0].status === "done") {
        reopenTodo(board, actor, tasks[0]);
        return { ...said(context, "task.retrying", { ref }), isShownByCard: true };
      }
      checkMayManage(board, actor, tasks[0].requestId);
      const abandoned = tasks.filter(isAbandoned).map(({ id }) => id);
      // Only work that was given up as a whole comes back. A step cancelled out of a live or finished plan stays cancelled.
      if (
        abandoned.length > 0 &&
        tasks.every((task) => isAbandoned(task) || (task.completedAt !== null && !task.isFinal))
      ) {
        reviveTasks(board, actor, abandoned);
        if (args.words(1)) for (const id of abandoned) addComment(board, actor, id, args.words(1));
        const draft = draftOf(context, tasks[0].requestId);
        return draft
          ? said(context, "refusal.plan_is_draft", { plan: draft })
          : said(context, "task.retrying", { ref });
      }
      const failed = failedOfRequest(board, tasks[0].requestId);
      if (failed.length === 0) throw new Refusal("nothing_to_retry", { ref });
      resend(board, failed);
      return said(context, "task.resending", { ref });
    });
  },
};

const archive: Verb = {
  name: "archive",
  operands: "ID...",
  chatFlags: [],
  unsupported: ["rm"],
  run: (context, args) => moveEach(context, args.operands, ({ id }) => archiveTask(context.board, context.actor, id)),
};

export const steeringVerbs: Verb[] = [
  comment,
  attach,
  block,
  unblock,
  promote,
  schedule,
  reclaim,
  cancel,
  retry,
  archive,
];
