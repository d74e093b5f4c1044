import type { Board } from "../board.ts";
import { type Comment, commentsOf } from "../tasks/comments.ts";
import type { Task } from "../tasks/tasks.ts";
import { seriesOf } from "./rounds.ts";

/**
 * A task's comments, less the tweaks and rejections that people took back by returning to a version from before them.
 * With `asOf`, as they stood at that time.
 */
export function standingComments(board: Board, task: Task, asOf: number = Number.MAX_SAFE_INTEGER): Comment[] {
  const sql = `SELECT comments.* FROM tasks JOIN comments ON task_id = tasks.id
               WHERE request_id = ? AND comments.kind = 'restored' AND comments.created_at <= ? ORDER BY comments.id DESC`;
  const restores = board.store.all<Comment>(sql, task.requestId, asOf);
  const series = restores.length > 0 ? seriesOf(board, { requestId: task.requestId, taskId: null }) : [];
  const undone: { since: number; beforeId: number }[] = [];
  for (const { id, body, createdAt } of restores) {
    const since = series[Number(body.slice(1)) - 1]?.openedAt;
    // A return that lies within what a later one undid is itself undone.
    if (since !== undefined && createdAt <= (undone.at(-1)?.since ?? asOf)) undone.push({ since, beforeId: id });
  }
  return commentsOf(board, task.id).filter(
    ({ id, kind, createdAt }) =>
      (kind !== "tweak" && kind !== "rejection") ||
      !undone.some(({ since, beforeId }) => createdAt >= since && id < beforeId),
  );
}
