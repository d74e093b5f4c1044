import assert from "node:assert/strict";
import { type Board, REVIEWER } from "../../src/board/board.ts";
import { completeRun } from "../../src/board/runs/complete.ts";
import { laneHeads } from "../../src/board/runs/queue.ts";
import { claimTask, roleNeeded } from "../../src/board/runs/runs.ts";
import type { Task } from "../../src/board/tasks/tasks.ts";
import { AGENT, CLAIM, openBoard, workOf } from "../board/open-board.ts";
import { type Benchmark, diskSync, ms, spread, timed } from "./benchmark.ts";
import { databaseIn, homeWithBoard, SIZES, tasksLabel } from "./fixture.ts";

const ROUNDS = 8;
/** The small board has only 500 open tasks, so each round takes a new copy of it. */
const TASKS_A_ROUND = 400;
const TURN = 20;
const LEAST_RATIO = 0.8;
const SYNCHRONOUS_FULL = 2;

export const claim: Benchmark = {
  title: "claim + complete, two synced commits a task",
  async run(folder) {
    const largeHome = homeWithBoard(folder, SIZES[1]);
    const samples: [number[], number[]] = [[], []];
    // The round before the first warms the code up.
    for (let round = -1; round < ROUNDS; round++) {
      const boards = [homeWithBoard(folder, SIZES[0]), largeHome].map((home) => openBoard(databaseIn(home)));
      for (const { store } of boards) assert.equal(store.value("PRAGMA synchronous"), SYNCHRONOUS_FULL);
      // Short turns, so that a noisy moment falls on both boards alike.
      for (let done = 0; done < TASKS_A_ROUND; done += TURN) {
        for (const [index, board] of boards.entries()) {
          const times = Array.from({ length: TURN }, () => timed(() => claimAndComplete(board)));
          if (round >= 0) samples[index]?.push(...times);
        }
      }
      for (const { store } of boards) store.close();
    }
    const ratio = mean(samples[0]) / mean(samples[1]);
    return [
      ...samples.map((times, index) => ({
        figures: `${tasksLabel(SIZES[index] as number)}: ${Math.round(1000 / mean(times))}/s, mean ${ms(mean(times))}, ${spread(times)}`,
      })),
      diskSync(folder),
      { figures: `ratio of rates ${ratio.toFixed(2)}`, target: `at least ${LEAST_RATIO}`, isMet: ratio >= LEAST_RATIO },
    ];
  },
};

/** Like the dispatcher, it takes one look without the write lock, and another under it. */
function claimAndComplete(board: Board): void {
  assert(nextTask(board), "the board ran out of tasks");
  const run = board.store.transaction(() => claimTask(board, AGENT, (nextTask(board) as Task).id, CLAIM));
  completeRun(board, AGENT, run.id, workOf(run.taskId, "写好了"));
}

function nextTask(board: Board): Task | undefined {
  const heads = laneHeads(board).filter((task) => roleNeeded(task) !== REVIEWER);
  return heads.sort((a, b) => b.priority - a.priority || a.id - b.id)[0];
}

function mean(samples: number[]): number {
  return samples.reduce((sum, time) => sum + time, 0) / samples.length;
}
