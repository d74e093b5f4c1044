import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { giveWay } from "../../../src/crew/runners/give-way.ts";

test("runs that resume together are spread over turns of the event loop, and a latecomer goes last", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const done: string[] = [];
  const run = async (name: string) => {
    await giveWay();
    vi.advanceTimersByTime(6);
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
