import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, checkLength } from "../board.ts";
import { getTask, logTaskEvent } from "./tasks.ts";

export type CommentKind = "note" | "handoff" | "restored" | "approval" | "rejection" | "tweak" | "question" | "answer";

export interface Comment {
  id: number;
  taskId: number;
  kind: CommentKind;
  author: string;
  authorKind: Actor["kind"];
  /** Empty only on a person's approval. */
  body: string;
  createdAt: number;
}

export function addComment(board: Board, actor: Actor, taskId: number, body: string, kind: CommentKind = "note"): void {
  if (body.trim() === "" && kind !== "approval") throw new Refusal("empty_comment");
  checkLength(board, body);
  board.store.transaction(() => {
    const task = getTask(board, taskId);
    const by = { author: actor.id, authorKind: actor.kind, createdAt: board.now() };
    board.store.insert("comments", { taskId, kind, body, ...by });
    logTaskEvent(board, actor, task, "commented", { author: actor.id, len: [...body].length });
  });
}

export function commentsOf(board: Board, taskId: number, afterId: number = 0): Comment[] {
  return board.store.all("SELECT * FROM comments WHERE task_id = ? AND id > ? ORDER BY id", taskId, afterId);
}

export function sinceHandoff(comments: Comment[]): Comment[] {
  return comments.slice(comments.findLastIndex(({ kind }) => kind === "handoff" || kind === "restored") + 1);
}

/** The rejections and tweaks that the author has yet to deal with, newest first. */
export function openRejections(comments: Comment[]): Comment[] {
  return sinceHandoff(comments)
    .filter(({ kind }) => kind === "rejection" || kind === "tweak")
    .reverse();
}
