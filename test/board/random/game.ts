import assert from "node:assert/strict";
import { Refusal } from "../../../src/base/refusal.ts";
import type { Actor, Board } from "../../../src/board/board.ts";
import type { Origin } from "../../../src/board/requests.ts";
import type { Delivery } from "../../../src/board/review/deliveries.ts";
import type { Round } from "../../../src/board/review/rounds.ts";
import type { Work } from "../../../src/board/review/versions.ts";
import type { Run } from "../../../src/board/runs/runs.ts";
import type { Task } from "../../../src/board/tasks/tasks.ts";
import { openStore } from "../../../src/store/open.ts";
import type { Store } from "../../../src/store/store.ts";
import { fileOf, HOST, IN_CHAT, openBoard, REQUESTER, workOf } from "../open-board.ts";
import type { Dice } from "./dice.ts";

/** One operation, with its arguments chosen. */
export interface Move {
  says: string;
  /** Also notes in the ledger what it achieved, which a refusal skips. */
  act(): unknown;
  mustBeRefused?: boolean;
}

export type Operation = [weight: number, choose: (game: Game, dice: Dice) => Move];

export const owner = (game: Game): Actor => (game.origin.chatId ? REQUESTER : HOST);

/** What the test itself did, kept apart from the board's own account of it. */
class Ledger {
  /** By task: the work last handed in, and that work once the reviewer agent or a person has passed it. */
  readonly handedIn = new Map<number, Work>();
  readonly passed = new Map<number, Work>();
  readonly approvedRounds = new Set<number>();
  /** Each as it was first seen. */
  readonly rounds = new Map<number, Round>();
  readonly finality = new Map<number, boolean>();
  readonly deliveries = new Set<number>();
  /** The versions that a person put in place. */
  readonly chosen = new Set<number>();
  /** By round: the seats that were signed for. */
  readonly signatures = new Map<number, string[]>();
  /** By request and seat: who holds it. */
  readonly delegations = new Map<string, string>();
  readonly ownVersions = new Map<number, Work>();
  stages: string[][] = [];
  isReviewOff = false;

  ownVersion(task: Task): Work | undefined {
    return task.phase === "agent_review" ? this.ownVersions.get(task.versionId ?? 0) : undefined;
  }
}

/** The tables, read without the board's helpers so that a mistake in those cannot hide itself. */
function readRows({ store }: Board) {
  const tasks = store.all<Task>("SELECT * FROM tasks ORDER BY id");
  const links = store.all<{ parentId: number; childId: number }>("SELECT * FROM links");
  const items = store.all<{ roundId: number; taskId: number; versionId: number }>("SELECT * FROM round_items");
  const task = (id: number) => tasks[id - 1] as Task;
  return {
    tasks,
    links,
    task,
    runs: store.all<Run>("SELECT * FROM runs ORDER BY id"),
    rounds: store.all<Round>("SELECT * FROM rounds ORDER BY id"),
    deliveries: store.all<Delivery>("SELECT * FROM deliveries ORDER BY id"),
    parents: (id: number) => links.filter((link) => link.childId === id).map((link) => task(link.parentId)),
    itemsOf: (roundId: number) => items.filter((item) => item.roundId === roundId),
  };
}

export const isClosed = ({ status }: Task) => ["done", "cancelled", "archived"].includes(status);
export const isDone = (task: Task) => task.status === "done" || (task.status === "archived" && !!task.completedAt);
export const isDropped = (task: Task) => isClosed(task) && !isDone(task);

export class Game {
  readonly board: Board;
  readonly origin: Origin;
  readonly ledger = new Ledger();
  readonly story: string[] = [];
  readonly reached = new Set<string>();
  rows: ReturnType<typeof readRows>;
  time = 1_800_000_000_000;
  #drafts = 0;
  /** A second connection, which SQLite tells of any commit that wrote anything. */
  readonly #witness: Store;

  constructor(path: string, hasChat: boolean) {
    this.board = openBoard(path, () => this.time);
    // Nothing here is killed, and thousands of syncs would take most of the time.
    this.board.store.db.pragma("synchronous = OFF");
    // Low enough for a short game to reach them.
    Object.assign(this.board.limits, { failed_runs: 2, agent_rejections: 2 });
    this.#witness = openStore(path);
    this.origin = hasChat ? IN_CHAT : {};
    this.rows = readRows(this.board);
  }

  /** Work unlike any before it. A narrowed one has a file that must not be delivered. */
  freshWork(taskId: number, isNarrowed = false): Work {
    const work = workOf(taskId, `draft ${++this.#drafts}`);
    if (!isNarrowed) return work;
    const artifacts = work.files.map(({ name }) => name);
    return { ...work, artifacts, files: [...work.files, fileOf("notes.md", `notes ${this.#drafts}`)] };
  }

  /** Returns the refusal, if it was refused. */
  play(move: Move): Refusal | undefined {
    const before = this.#witness.foreignChanges();
    this.story.push(move.says);
    try {
      move.act();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.story.push(`  refused: ${error.code}`);
      assert.equal(this.#witness.foreignChanges(), before, "a refused operation changed the database");
      return error;
    }
    assert(!move.mustBeRefused, "this should have been refused");
    this.rows = readRows(this.board);
    return undefined;
  }

  close(): void {
    this.#witness.close();
    this.board.store.close();
  }
}
