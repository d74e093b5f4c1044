import type { Actor, Board } from "../board.ts";
import { planOf } from "../requests.ts";
import { changeTask, isAbandoned, isFinished, type Status, type Task } from "./tasks.ts";

export function parentsOf(board: Board, taskId: number): Task[] {
  return board.store.all(
    "SELECT tasks.* FROM links JOIN tasks ON tasks.id = parent_id WHERE child_id = ? ORDER BY parent_id",
    taskId,
  );
}

export function parentIdsOf(board: Board, taskId: number): number[] {
  return board.store.values("SELECT parent_id FROM links WHERE child_id = ?", taskId);
}

export function childrenOf(board: Board, taskId: number): Task[] {
  return board.store.all(
    "SELECT tasks.* FROM links JOIN tasks ON tasks.id = child_id WHERE parent_id = ? ORDER BY child_id",
    taskId,
  );
}

export function descendantsOf(board: Board, taskIds: number[]): Task[] {
  return reachable(taskIds, (id) => childrenOf(board, id));
}

export function ancestorsOf(board: Board, taskIds: number[]): Task[] {
  return reachable(taskIds, (id) => parentsOf(board, id));
}

function reachable(start: number[], neighbours: (id: number) => Task[]): Task[] {
  const found = new Map<number, Task>();
  const queue = [...start];
  for (const id of queue) {
    for (const task of neighbours(id)) {
      if (!found.has(task.id)) queue.push(task.id);
      found.set(task.id, task);
    }
  }
  return [...found.values()];
}

export function hasLiveChild(board: Board, taskId: number): boolean {
  return childrenOf(board, taskId).some((child) => !isAbandoned(child));
}

export function unfinishedParents(board: Board, taskId: number): Task[] {
  return parentsOf(board, taskId).filter((parent) => !isFinished(parent));
}

/** The status of a task that nothing but its parents, or its plan's pace, may hold back. */
export function resumedStatus(board: Board, task: Task): Status {
  if (task.phase !== "author") return "review";
  if (unfinishedParents(board, task.id).length > 0) return "todo";
  return !task.isReleased && task.kind !== "planner" && planOf(board, task.requestId)?.pace ? "scheduled" : "ready";
}

export function promoteIfFree(board: Board, actor: Actor, task: Task): Task {
  const status = task.status === "todo" ? resumedStatus(board, task) : "todo";
  return status === "todo" ? task : changeTask(board, actor, task, { status }, "promoted");
}
