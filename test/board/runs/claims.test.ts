import { fork } from "node:child_process";
import { on } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startBoard } from "../harness.ts";

const PROCESSES = 4;
const TASKS = 100;

function startClaimer(database: string) {
  const child = fork(new URL("claimer.ts", import.meta.url), [database], { execArgv: ["--import", "tsx"] });
  onTestFinished(() => void child.kill());
  const messages = on(child, "message", { close: ["disconnect"] });
  return { child, hear: async () => (await messages.next()).value?.[0] };
}

test("of several processes that claim a task at once, exactly one gets it", async () => {
  const { board, create, task } = startBoard();
  const ids = board.store.transaction(() => Array.from({ length: TASKS }, () => create()));
  const claimers = Array.from({ length: PROCESSES }, () => startClaimer(board.store.db.name));
  const hearAll = () => Promise.all(claimers.map(({ hear }) => hear()));
  const tellAll = () => claimers.map(({ child }) => child.send("go"));

  // In lockstep, because left alone the first process would hold the write lock and take every task unopposed.
  for (const id of ids) {
    expect(await hearAll()).toEqual(Array(PROCESSES).fill(id));
    tellAll();
    const answers = await hearAll();
    expect(answers.toSorted()).toEqual(["won", ...Array(PROCESSES - 1).fill("wrong_status")]);
    const runs = board.store.all("SELECT id, pid FROM runs WHERE task_id = ?", id);
    expect(runs).toEqual([{ id: task(id).runId, pid: claimers[answers.indexOf("won")]?.child.pid }]);
    tellAll();
  }
});
