import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { homeAt } from "../../../../src/base/paths.ts";
import { ProcessGroup } from "../../../../src/crew/runners/external/process-group.ts";
import { startOf } from "../../../../src/crew/runners/external/processes.ts";
import { needs } from "../../../support/needs.ts";
import { launch } from "../../../support/program.ts";
import { writeFiles } from "../../../support/shell.ts";
import { tempFolder } from "../../../support/temp.ts";
import { until } from "../../../support/world.ts";
import { sh, sleepers, startCrew } from "./outside.ts";

const PLACES = [{ unsafe_host: false }, { unsafe_host: true }];
let count = 0;
const uniqueSeconds = () => `100.${process.pid}${count++}`;
/** Both children ignore SIGTERM, and one leaves the group. */
const forks = (seconds: string) => `trap "" TERM; sleep ${seconds} & (setsid sleep ${seconds} &) ;`;

test.for(PLACES)(
  "nothing outlives a program's exit or its time, with unsafe_host $unsafe_host",
  async (place, context) => {
    needs(context, "bubblewrap", "ps");
    const seconds = uniqueSeconds();
    const { kanban, statuses, home } = await startCrew({
      quits: { ...sh(`${forks(seconds)} echo x > a.txt`), ...place },
      stays: { ...sh(`${forks(seconds)} wait`), ...place },
    });
    await kanban("create", "Job", "--assignee", "quits");
    await kanban("create", "Job", "--assignee", "stays", "--max-runtime", "2");
    await Promise.all([kanban("dispatch"), until(() => sleepers(seconds) >= 2)]);
    expect(sleepers(seconds)).toBe(0);
    expect(await statuses()).toEqual(["done", "blocked"]);
    expect(readdirSync(join(home, "programs"))).toEqual([]);
  },
);

test.for(PLACES)(
  "a killed bot's program is dead before the task runs again, with unsafe_host $unsafe_host",
  async (place, context) => {
    needs(context, "bubblewrap", "ps");
    const seconds = uniqueSeconds();
    const script = `if [ -f began ]; then touch again; until [ -f go ]; do sleep 0.05; done; else touch began; ${forks(seconds)} wait; fi`;
    const { kanban, statuses, env, home } = await startCrew({ writer: { ...sh(script), ...place } });
    await kanban("create", "Job", "--assignee", "writer");
    const bot = launch(["kanban", "dispatch"], env);
    await until(() => sleepers(seconds) === 2);
    await bot.signal("SIGKILL");
    await until(() => sleepers(seconds) === (place.unsafe_host ? 1 : 0));

    const again = kanban("dispatch");
    const folder = join(home, "workspace/tasks/T1");
    await until(() => readdirSync(folder).includes("again"));
    expect(sleepers(seconds)).toBe(0);
    writeFiles(folder, { go: "" });
    await again;
    expect(await statuses()).toEqual(["done"]);
  },
);

function startGroup(script: string, cwd: string) {
  const child = spawn("sh", ["-c", script], { cwd, detached: true, stdio: "ignore" });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child.pid as number;
}

test("a stranger that has a dead program's pid is left alone", async () => {
  const home = homeAt(tempFolder());
  const pid = startGroup("exec sleep 100", home.root);
  const gone = { pid, started: "long ago" };
  writeFiles(home.programs, { "old.json": JSON.stringify({ mark: "old", leader: gone, owner: gone }) });
  await ProcessGroup.stopLeftovers(home);
  expect(startOf(pid)).toBeDefined();
  expect(readdirSync(home.programs)).toEqual([]);
});

test("a paused program changes nothing in its folder, and then goes on", async () => {
  const home = homeAt(writeFiles(tempFolder(), { count: "" }));
  const group = ProcessGroup.record(
    home,
    "paused",
    startGroup("(while :; do echo >> count; sleep 0.01; done) & wait", home.root),
  );
  onTestFinished(() => group.stop());
  const size = () => readFileSync(join(home.root, "count")).length;
  await until(() => size() > 0);
  const [before, after] = await group.whilePaused(async () => [size(), await sleep(200).then(size)]);
  expect(after).toBe(before);
  await until(() => size() > after);
});
