import { Refusal } from "../../base/refusal.ts";
import { nameOf } from "../../board/chats.ts";
import { taskRef } from "../../board/ids.ts";
import { addComment } from "../../board/tasks/comments.ts";
import { assignTask, editTask } from "../../board/tasks/edit.ts";
import { linkTasks, unlinkTasks } from "../../board/tasks/links.ts";
import { setDeadline } from "../../board/todos/deadlines.ts";
import { forChat } from "../../config/chat-crew.ts";
import { assigneeFrom, bodyFrom, dueFrom, metadataFrom } from "../values.ts";
import { parentCalled, said, taskCalled, type Verb } from "../verb.ts";

const edit: Verb = {
  name: "edit",
  operands: "ID",
  flags: {
    title: "TEXT",
    body: "TEXT",
    "body-file": "FILE",
    acceptance: "TEXT",
    priority: "N",
    due: "WHEN",
    model: "NAME",
    result: "TEXT",
    summary: "TEXT",
    metadata: "JSON",
  },
  chatFlags: ["title", "body", "acceptance", "priority", "due"],
  run(context, args) {
    const task = taskCalled(context, args.operands[0]);
    const [summary, metadata] = [args.text("summary"), metadataFrom(args)];
    const change = {
      title: args.text("title"),
      body: bodyFrom(context, args),
      acceptance: args.text("acceptance"),
      priority: args.integer("priority"),
      model: args.text("model"),
      result: args.text("result"),
      handoff: summary || metadata ? { ...(summary && { summary }), ...(metadata && { metadata }) } : undefined,
    };
    const deadline = args.has("due") ? dueFrom(context, args.required("due")) : undefined;
    const isEdited = Object.values(change).some((value) => value !== undefined);
    if (!isEdited && deadline === undefined) throw new Refusal("usage_nothing_to_edit");
    context.board.store.transaction(() => {
      if (isEdited) editTask(context.board, context.actor, task.id, change);
      if (deadline !== undefined) setDeadline(context.board, context.actor, task.id, deadline);
    });
    const isLate =
      (change.title ?? change.body ?? change.acceptance) !== undefined &&
      (task.phase !== "author" || task.completedAt !== null);
    return said(context, isLate ? "kanban.edited_late" : "kanban.edited", { task: taskRef(task.id) });
  },
};

const assign: Verb = {
  name: "assign",
  aliases: ["reassign"],
  operands: "ID WHO",
  flags: { reclaim: "", reason: "TEXT" },
  chatFlags: ["reclaim"],
  run(context, args) {
    const { board, actor, locale } = context;
    const { id, chatId } = taskCalled(context, args.operands[0]);
    const assignee = assigneeFrom(forChat(context, chatId), args.operands[1]);
    board.store.transaction(() => {
      assignTask(board, actor, id, assignee, args.has("reclaim"));
      if (args.text("reason")) addComment(board, actor, id, args.required("reason"));
    });
    const name = assignee && (nameOf(board, assignee.slice(1)) ?? assignee);
    return said(context, "kanban.assigned", { task: taskRef(id), assignee: name ?? locale.text("unassigned") });
  },
};

function linking(name: "link" | "unlink", operation: typeof linkTasks): Verb {
  return {
    name,
    operands: "PARENT CHILD",
    chatFlags: [],
    run(context, args) {
      const [parent, child] = [parentCalled(context, args.operands[0] ?? ""), taskCalled(context, args.operands[1])];
      operation(context.board, context.actor, parent.id, child.id);
      return said(context, `kanban.${name}ed`, { parent: taskRef(parent.id), child: taskRef(child.id) });
    },
  };
}

export const editingVerbs: Verb[] = [edit, assign, linking("link", linkTasks), linking("unlink", unlinkTasks)];
