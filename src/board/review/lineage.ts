import type { Board } from "../board.ts";
import { getRun } from "../runs/runs.ts";
import { getVersion, type Version } from "./versions.ts";

/** The parents' versions that a version was built on. A version that no run made has them in its `handed_over` event. */
export function parentVersionsOf(board: Board, versionId: number): number[] {
  const { runId, taskId } = getVersion(board, versionId);
  if (runId !== null) return getRun(board, runId).inputs.parents;
  const sql = `SELECT value FROM events, json_each(payload_json, '$.built_on')
    WHERE task_id = ? AND kind = 'handed_over' AND payload_json ->> 'version_id' = ?`;
  return board.store.values(sql, taskId, versionId);
}

/** One version of each task that fed these, however indirectly. */
export function versionsBehind(board: Board, versions: Version[]): Version[] {
  const byTask = new Map(versions.map((version) => [version.taskId, version]));
  for (const { id } of byTask.values()) {
    for (const parent of parentVersionsOf(board, id).map((one) => getVersion(board, one)))
      if (!byTask.has(parent.taskId)) byTask.set(parent.taskId, parent);
  }
  return [...byTask.values()].slice(versions.length);
}
