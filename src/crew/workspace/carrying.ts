import { type Board, REVIEWER } from "../../board/board.ts";
import { parentVersionsOf } from "../../board/review/lineage.ts";
import { currentVersion, type Version } from "../../board/review/versions.ts";
import { childrenOf, parentsOf } from "../../board/tasks/graph.ts";
import { isAbandoned, type Task } from "../../board/tasks/tasks.ts";

// A step with `carry` hands in its parents' work together with its own.

/** In someone's own folder or repository, what we bring is only ever an input. */
export function carries({ options }: Task): boolean {
  return options.carry === true && !options.site;
}

export function carriersOf(board: Board, taskId: number): Task[] {
  return childrenOf(board, taskId).filter((child) => carries(child) && !isAbandoned(child));
}

/** The earlier tasks whose work a review of this one is the only review of. */
export function reviewedWith(board: Board, task: Task): Task[] {
  const parents = carries(task) || task.assignee === REVIEWER ? parentsOf(board, task.id) : [];
  return parents.flatMap((parent) => [...(carries(parent) ? reviewedWith(board, parent) : []), parent]);
}

/** The later version that holds this one's files, perhaps mended since. */
export function carrierOf(board: Board, { id, taskId }: Version): Version | undefined {
  return carriersOf(board, taskId)
    .flatMap((child) => currentVersion(board, child) ?? [])
    .find((version) => parentVersionsOf(board, version.id).includes(id));
}
