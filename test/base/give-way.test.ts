import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { GiveWay } from "../../src/base/give-way.ts";

function setUp() {
  const clock = { now: 0 };
  const giveWay = new GiveWay(() => clock.now);
  const receive = (count: number, gapMs = 0) => {
    for (let event = 0; event < count; event++) {
      clock.now += gapMs;
      giveWay.noteEvent();
    }
  };
  return { clock, giveWay, receive, pass: (ms: number) => giveWay.pass(() => (clock.now += ms)) };
}

test.for([
  [7, 0, 0],
  [8, 35, 1000],
  [8, 36, 0],
  [100, 36, 0],
])("after %i events %i ms apart, the sender pauses for %i ms", ([count, gapMs, pauseMs]) => {
  const { giveWay, receive } = setUp();
  receive(count, gapMs);
  expect(giveWay.senderPauseMs()).toBe(pauseMs);
});

test("the pump rests only in a flood, ten times as long as it worked and half a second at most", () => {
  const { clock, receive, pass } = setUp();
  expect([pass(5), pass(5)]).toEqual([0, 0]);
  receive(8);
  expect([pass(5), clock.now]).toEqual([50, 10]);
  clock.now += 50;
  expect(pass(100)).toBe(0);
  expect(pass(5)).toBe(500);
  // The flood is over before the rest is.
  clock.now += 100;
  expect(pass(5)).toBe(0);
});

test("the pump rests once after something has held the event loop", () => {
  const { clock, giveWay, pass } = setUp();
  giveWay.tick(100);
  clock.now += 150;
  expect(pass(1)).toBe(0);
  expect([pass(1), pass(1)]).toEqual([10, 0]);
});

test("runs that resume together are spread over turns of the event loop, and a latecomer goes last", async () => {
  const { clock, giveWay } = setUp();
  const done: string[] = [];
  const run = async (name: string) => {
    await giveWay.turn();
    clock.now += 6;
    done.push(name);
  };
  const turns: string[] = [];
  for (const name of "abcde") void run(name);
  for (let turn = 0; turn < 3; turn++) {
    await nextTurn();
    turns.push(done.splice(0).join(""));
    if (turn === 0) void run("f");
  }
  expect(turns).toEqual(["ab", "cd", "ef"]);
});
