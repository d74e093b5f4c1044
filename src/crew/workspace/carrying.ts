import type { Board } from "../../board/board.ts";
import { childrenOf } from "../../board/graph.ts";
import { getRun } from "../../board/runs.ts";
import { isAbandoned, type Task } from "../../board/tasks.ts";
import { currentVersion, getVersion, type Version } from "../../board/versions.ts";

// A step with `carry` hands in its parents' work together with its own.

/** In someone's own folder or repository, what we bring is only ever an input. */
export function carries({ options }: Task): boolean {
  return options.carry === true && !options.site;
}

/** The parents' versions that a version was built on. One that no run made stands on what the one before it did. */
export function basisOf(board: Board, versionId: number): number[] {
  const sql = "SELECT run_id FROM versions WHERE task_id = ? AND id <= ? AND run_id IS NOT NULL ORDER BY id DESC";
  const runId = board.store.value<number>(sql, getVersion(board, versionId).taskId, versionId);
  return runId === undefined ? [] : getRun(board, runId).inputs.parents;
}

/** The later version that holds this one's files, perhaps mended since. */
export function carrierOf(board: Board, { id, taskId }: Version): Version | undefined {
  return childrenOf(board, taskId)
    .filter((child) => carries(child) && !isAbandoned(child))
    .flatMap((child) => currentVersion(board, child) ?? [])
    .find((version) => basisOf(board, version.id).includes(id));
}
