import assert from "node:assert/strict";
import { laneHeads } from "../../../src/board/runs/queue.ts";
import type { Task } from "../../../src/board/tasks/tasks.ts";
import { waitingFor } from "../../../src/board/tasks/waiting.ts";
import { type Game, isClosed, isDone, isDropped, type Move } from "./game.ts";
import { accept, agentApproves, assign, claim, complete, liveRuns, revive, unblock, wait } from "./operations.ts";
import { checkPromises, holds } from "./promises.ts";
import { approve } from "./reviewing.ts";

const MOST_MOVES = 300;

/** Gives every task what it says it waits for. Only a parent closed unfinished may hold one back, until revived. */
export function playOut(game: Game): void {
  game.story.push("-- from here on, everyone obliges");
  moveAll(game, () => nextMove(game));
  for (const task of game.rows.tasks.filter((task) => !isClosed(task))) {
    assert(leadsToDropped(game, task), `T${task.id} is stranded: ${JSON.stringify(waitingFor(game.board, task))}`);
  }
  moveAll(game, () => nextMove(game) ?? game.rows.tasks.filter(isDropped).map((task) => revive(game, task))[0]);
  const { rows } = game;
  for (const task of rows.tasks) {
    assert(isDone(task), `T${task.id} is stranded: ${JSON.stringify(waitingFor(game.board, task))}`);
    const isDelivered = rows.deliveries.some(({ id, state }) => state !== "void" && holds(rows, id, task));
    assert.equal(isDelivered, task.isFinal, `T${task.id} should be delivered if, and only if, it is final`);
  }
}

function moveAll(game: Game, next: () => Move | undefined): void {
  for (let count = 0, move = next(); move; count++, move = next()) {
    assert(count < MOST_MOVES, "the board never comes to rest");
    assert.equal(game.play(move), undefined, "the board refused what a task was waiting for");
    checkPromises(game);
  }
}

function nextMove(game: Game): Move | undefined {
  const [run] = liveRuns(game);
  if (run) return run.isReview ? agentApproves(game, run) : complete(game, run);
  const [head] = laneHeads(game.board);
  if (head) return claim(game, head);
  const round = game.rows.rounds.find(({ state }) => state === "open");
  if (round) return approve(game, round);
  for (const task of game.rows.tasks) {
    const reason = waitingFor(game.board, task);
    if (reason?.kind === "blocked" && reason.block.kind === "rejections" && task.id % 2) return accept(game, task);
    if (reason?.kind === "assignee") return assign(game, task, "writer");
    if (task.dueAt !== null) return wait(game, 5000);
    if (reason && ["blocked", "start", "time"].includes(reason.kind)) return unblock(game, task);
  }
  return undefined;
}

function leadsToDropped(game: Game, start: Task): boolean {
  const chain = new Set([start.id]);
  for (const id of chain) {
    const reason = waitingFor(game.board, game.rows.task(id));
    if (reason?.kind === "abandoned_parents") return true;
    if (reason && "taskIds" in reason) for (const next of reason.taskIds) chain.add(next);
  }
  return false;
}
