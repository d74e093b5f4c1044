import { takeNotes } from "../../board/runs/mailbox.ts";
import { attachmentsOf } from "../../board/tasks/attachments.ts";
import { commentsOf } from "../../board/tasks/comments.ts";
import { getTask, type Task } from "../../board/tasks/tasks.ts";
import { sha256 } from "../../store/files.ts";
import type { ToolContext } from "../tools/tool.ts";
import { commentLine, noteLine } from "./lines.ts";

const EDITABLE = ["title", "body", "acceptance"] as const;

/** How far an agent has been told. */
export interface Heard {
  commentId: number;
  noteIds: number[];
  attachmentId: number;
  /** A hash of each editable field. */
  fields: string[];
}

/** Tells a running agent, once each, of the edits, comments, notes and files that come after its brief. */
export class News {
  readonly #context: ToolContext;
  heard: Heard;

  /** Make it together with the brief, which holds all that is known by now. */
  constructor(context: ToolContext) {
    this.#context = context;
    this.heard = { commentId: 0, noteIds: [], attachmentId: 0, fields: hashesOf(context.task) };
    this.take();
    this.heard.fields = hashesOf(context.task);
  }

  /** For a conversation that is carried on from an older brief. */
  rewind(heard: Heard): void {
    this.heard = heard;
  }

  take(): string {
    const { board, run, actor, workspace } = this.#context;
    const { heard } = this;
    const task = getTask(board, run.taskId);
    const fields = hashesOf(task);
    const comments = commentsOf(board, task.id, heard.commentId);
    const notes = takeNotes(board, run);
    workspace.layNewAttachments();
    const files = workspace.laid.filter(({ attachmentId = 0 }) => attachmentId > heard.attachmentId);
    this.heard = {
      commentId: comments.at(-1)?.id ?? heard.commentId,
      noteIds: notes.map(({ id }) => id),
      attachmentId: files.at(-1)?.attachmentId ?? heard.attachmentId,
      fields,
    };
    const taken = attachmentsOf(board, task).flatMap(({ id, addedBy }) => (addedBy === actor.id ? id : []));
    const list = (title: string, lines: string[]): string => (lines.length > 0 ? `${title}\n${lines.join("\n")}` : "");
    return [
      ...EDITABLE.filter((_, at) => fields[at] !== heard.fields[at]).map(
        (field) => `The task's ${field} has been changed, and now reads:\n${task[field]}`,
      ),
      list(
        "New comments on your task:",
        comments.filter(({ author }) => author !== actor.id).map((comment) => commentLine(board, comment)),
      ),
      list("New notes from the crew:", notes.filter(({ id }) => !heard.noteIds.includes(id)).map(noteLine)),
      list(
        "New files in your folder:",
        files.filter(({ attachmentId = 0 }) => !taken.includes(attachmentId)).map(({ name }) => name),
      ),
    ]
      .filter(Boolean)
      .join("\n\n");
  }
}

function hashesOf(task: Task): string[] {
  return EDITABLE.map((field) => sha256(task[field]).slice(0, 16));
}
