import { copyFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { tempFolder } from "../support/temp.ts";
import { openBoard } from "./open-board.ts";
import { Dice, NoTarget } from "./random/dice.ts";
import { playOut } from "./random/ending.ts";
import { Game } from "./random/game.ts";
import { OPERATIONS, switchReview } from "./random/operations.ts";
import { checkPromises } from "./random/promises.ts";

// For a longer search: BOARD_SEED=7 BOARD_GAMES=5000 npx vitest run test/board/promises --testTimeout 0
const SEED = Number(process.env.BOARD_SEED ?? 1);
const GAMES = Number(process.env.BOARD_GAMES ?? 80);
const MOST_MOVES = 300;

type Name = keyof typeof OPERATIONS;
type Roll = [Name, number];
const NAMES = Object.keys(OPERATIONS) as Name[];

const settings = fc.constantFrom("chat", "chat", "chat with review off", "no chat");
const names = fc.constantFrom(...NAMES.flatMap((name) => Array<Name>(OPERATIONS[name][0]).fill(name)));
const moves = fc.array(fc.tuple(names, fc.maxSafeNat()), { maxLength: MOST_MOVES, size: "max" });

/** A run that missed one of these has not tested the promises where they are hard to keep. */
const MUST_REACH = [
  ...NAMES.filter((name) => name !== "staleWrite"),
  ...["run_ended", "cycle", "already_started", "older_version", "not_a_reviewer", "review_needs_verdict"].map(
    (code) => `refused: ${code}`,
  ),
  ...["superseded", "stale", "crashed", "changes_requested"].map((outcome) => `run ${outcome}`),
  ...["rejected", "reopened", "superseded", "of several tasks"].map((state) => `round ${state}`),
  ...["pending", "sent", "void"].map((state) => `delivery ${state}`),
  ...["question", "manual", "failures", "rejections"].map((kind) => `blocked by ${kind}`),
  ...["parents", "abandoned_parents", "siblings", "approval", "retry", "time", "person", "start", "assignee"].map(
    (kind) => `waits for ${kind}`,
  ),
  "checkpoint's round",
  "round signed in part",
  "refused: not_your_turn",
];

test("the board keeps its promises through random operations, and strands nothing", () => {
  const empty = join(tempFolder(), "empty.db");
  openBoard(empty).store.close();
  const reached = new Set<string>();
  for (const [setting, rolls] of fc.sample(fc.tuple(settings, moves), { seed: SEED, numRuns: GAMES, unbiased: true })) {
    const outcome = playGame(empty, setting, rolls);
    if (outcome.failure) throw shortestFailure(rolls, (fewer) => playGame(empty, setting, fewer).failure);
    for (const state of outcome.reached) reached.add(state);
  }
  expect(MUST_REACH.filter((state) => !reached.has(state))).toEqual([]);
});

function playGame(emptyBoard: string, setting: string, rolls: Roll[]) {
  const path = `${emptyBoard}.copy`;
  copyFileSync(emptyBoard, path);
  const game = new Game(path, setting !== "no chat");
  try {
    if (setting === "chat with review off") game.play(switchReview(game, true));
    for (const [name, roll] of rolls) playOne(game, name, new Dice(roll));
    // Counted before the ending, which would reach the easy states by itself.
    const reached = [...game.reached];
    playOut(game);
    return { reached };
  } catch (cause) {
    return { reached: [], failure: new Error([`With ${setting}:`, ...game.story, cause].join("\n"), { cause }) };
  } finally {
    game.close();
  }
}

/** Drops ever smaller stretches of the game while it still fails. fast-check's own shrinking takes minutes here. */
function shortestFailure(rolls: Roll[], failureOf: (rolls: Roll[]) => Error | undefined) {
  let kept = rolls;
  for (const size of [64, 32, 16, 8, 4, 2, 1, 1]) {
    for (let at = kept.length - size; at >= 0; at -= size) {
      const fewer = kept.toSpliced(at, size);
      if (failureOf(fewer)) kept = fewer;
    }
  }
  return failureOf(kept);
}

function playOne(game: Game, name: Name, dice: Dice): void {
  try {
    const refusal = game.play(OPERATIONS[name][1](game, dice));
    game.reached.add(refusal ? `refused: ${refusal.code}` : name);
    if (!refusal) checkPromises(game);
  } catch (error) {
    if (!(error instanceof NoTarget)) throw error;
  }
}
