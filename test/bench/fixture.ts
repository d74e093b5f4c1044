import assert from "node:assert/strict";
import { closeSync, copyFileSync, existsSync, fsyncSync, mkdtempSync, openSync } from "node:fs";
import { join } from "node:path";
import type { Board } from "../../src/board/board.ts";
import { latestEventId } from "../../src/board/events.ts";
import { archivesToMake, recordArchive } from "../../src/board/review/archives.ts";
import { moveDelivery } from "../../src/board/review/deliveries.ts";
import { type Round, roundsHolding } from "../../src/board/review/rounds.ts";
import { approveRound } from "../../src/board/review/verdicts.ts";
import { approveRun, completeRun } from "../../src/board/runs/complete.ts";
import { claimTask } from "../../src/board/runs/runs.ts";
import { createTask } from "../../src/board/tasks/create.ts";
import { card } from "../../src/chat/cards/elements.ts";
import { enqueue } from "../../src/chat/outbound/outbox.ts";
import { AGENT, APP_ID, CHAT, CLAIM, IN_CHAT, openBoard, REQUESTER, workOf } from "../board/open-board.ts";

export const SIZES = [1000, 100_000] as const;
const CHAIN = ["researcher", "writer", "designer", "coder"];
const BODY = "写一份面向团队的产品介绍，说明功能、价格和适用场景。".repeat(4);

export const databaseIn = (home: string) => join(home, "larkcrew.db");
export const tasksLabel = (size: number) => `${size.toLocaleString("en")} tasks`;

/**
 * A new home with a board of this size: one chat, chains of four tasks, and every other chain delivered.
 * With reviews, half of the open tasks stand alone and wait for a person.
 */
export function homeWithBoard(folder: string, size: number, hasReviews = false): string {
  const original = join(folder, `board-${size}-${hasReviews}.db`);
  if (!existsSync(original)) build(original, size, hasReviews);
  const home = mkdtempSync(join(folder, "home-"));
  copyFileSync(original, databaseIn(home));
  // Otherwise a measured commit would pay for writing these out.
  for (const path of [original, databaseIn(home)]) {
    const file = openSync(path, "r+");
    fsyncSync(file);
    closeSync(file);
  }
  return home;
}

/** Through the board's own operations, so that it has the runs, comments and events of a real one. */
function build(path: string, size: number, hasReviews: boolean): void {
  const board = openBoard(path);
  board.store.db.exec("PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -400000");
  // As `serve` leaves it, so that the CLI may name the chat.
  board.store.saveSetting("app_id", APP_ID);
  const perCommit = 50;
  for (let first = 0; first < size / CHAIN.length; first += perCommit) {
    board.store.transaction(() => {
      for (let index = first; index < first + perCommit; index++) {
        if (hasReviews && index % 4 === 1) {
          for (const _ of CHAIN) addReview(board);
          continue;
        }
        // Mixed priorities scatter the next tasks over the whole table.
        const ids = addChain(board, (index * 37) % 101);
        if (index % 2 === 0) deliver(board, ids);
      }
    });
  }
  for (const follower of ["notices", "memory", "plan-folders"])
    board.store.saveSetting(`cursor:${follower}`, latestEventId(board));
  // A served home has made its archives, and this one stores no files to make them from.
  for (const { id } of archivesToMake(board)) recordArchive(board, id, []);
  const counts = board.store.get("SELECT count(*) AS tasks, sum(status = 'done') AS done FROM tasks");
  assert.deepEqual(counts, { tasks: size, done: size / 2 });
  board.store.close();
}

function addChain(board: Board, priority: number): number[] {
  const ids: number[] = [];
  for (const assignee of CHAIN) {
    const draft = { title: "产品介绍", body: BODY, assignee, priority, parents: ids.slice(-1) };
    ids.push(createTask(board, REQUESTER, draft, IN_CHAT).id);
  }
  return ids;
}

function addReview(board: Board): void {
  const round = bringToReview(board, [
    createTask(board, REQUESTER, { title: "产品介绍", body: BODY, assignee: "writer" }, IN_CHAT).id,
  ]);
  const address = {
    chatId: CHAT,
    purpose: "review",
    view: `review:${round.id}`,
    requestId: round.requestId,
    roundId: round.id,
  } as const;
  const id = enqueue(board, address, { type: "card", card: card({ summary: BODY }, []) });
  board.store.update("outbox", id, { state: "sent", message_id: `om_${id}`, shown_at: board.now() });
}

function bringToReview(board: Board, ids: number[]): Round {
  for (const id of ids) completeRun(board, AGENT, claimTask(board, AGENT, id, CLAIM).id, workOf(id, "写好了"));
  const last = ids.at(-1) as number;
  approveRun(board, AGENT, claimTask(board, AGENT, last, CLAIM).id, "通过", workOf(last, "写好了"));
  return roundsHolding(board, last)[0] as Round;
}

function deliver(board: Board, ids: number[]): void {
  const round = bringToReview(board, ids);
  approveRound(board, REQUESTER, round.id);
  moveDelivery(board, round.id, "sent");
}
