import { once } from "node:events";
import { Refusal } from "../../../src/base/refusal.ts";
import { laneHeads } from "../../../src/board/runs/queue.ts";
import { claimTask } from "../../../src/board/runs/runs.ts";
import { AGENT, CLAIM, openBoard } from "../open-board.ts";

// A process of claims.test.ts. It picks a task, says which, and claims it only when told to.

const board = openBoard(process.argv[2] as string);
for (let [head] = laneHeads(board); head; [head] = laneHeads(board)) {
  process.send?.(head.id);
  await once(process, "message");
  try {
    claimTask(board, AGENT, head.id, { ...CLAIM, pid: process.pid });
    process.send?.("won");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    process.send?.(error.code);
  }
  await once(process, "message");
}
board.store.close();
process.disconnect();
