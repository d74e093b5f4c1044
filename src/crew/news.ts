import { commentsOf } from "../board/comments.ts";
import { getTask } from "../board/tasks.ts";
import { commentLine } from "./brief.ts";
import type { ToolContext } from "./tools/tool.ts";

/** Lets a running agent hear of the edits, comments and files that arrive while it works. Each is told once. */
export function newsFor({ board, task, actor, workspace }: ToolContext): () => string {
  let known = task;
  let heardUpTo = commentsOf(board, task.id).at(-1)?.id ?? 0;
  return () => {
    const current = getTask(board, task.id);
    const edits = (["title", "body", "acceptance"] as const).filter((field) => current[field] !== known[field]);
    known = current;
    const comments = commentsOf(board, task.id, heardUpTo);
    heardUpTo = comments.at(-1)?.id ?? heardUpTo;
    const others = comments.filter(({ author }) => author !== actor.id).map((comment) => commentLine(board, comment));
    const files = workspace.layNewAttachments();
    return [
      ...edits.map((field) => `The task's ${field} has been changed, and now reads:\n${current[field]}`),
      others.length > 0 && `New comments on your task:\n${others.join("\n")}`,
      files.length > 0 && `New files in your folder: ${files.join(", ")}`,
    ]
      .filter(Boolean)
      .join("\n\n");
  };
}
