import type { Actor, Board } from "./board.ts";
import { settleRequest } from "./gate.ts";
import { checkMayManage } from "./permissions.ts";
import { withdrawRounds } from "./reopen.ts";
import { endRun } from "./runs.ts";
import { changeTask, expectStatus, getTask, OPEN_STATUSES, type Task } from "./tasks.ts";

/** Its children are not released: they keep waiting, and say for what. */
export function cancelTask(board: Board, actor: Actor, taskId: number, reason = ""): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    checkMayManage(board, actor, task.requestId);
    expectStatus(task, ...OPEN_STATUSES);
    endRun(board, task, "superseded");
    withdrawRounds(board, actor, task);
    const columns = { status: "cancelled", block_json: null, due_at: null };
    const cancelled = changeTask(board, actor, task, columns, "cancelled", { reason });
    settleRequest(board, task.requestId);
    return cancelled;
  });
}
