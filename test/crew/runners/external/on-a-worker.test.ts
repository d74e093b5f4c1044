import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { needs } from "../../../support/needs.ts";
import { launch } from "../../../support/program.ts";
import { startRedis } from "../../../support/redis.ts";
import { writeFiles } from "../../../support/shell.ts";
import { tempFolder } from "../../../support/temp.ts";
import { startWorld, until } from "../../../support/world.ts";
import { roleFile, sh } from "./outside.ts";

test("on a worker, a program and an ACP agent hand in their files and logs, and a missing one blocks", async (context) => {
  needs(context, "bubblewrap", "redis");
  const redis = await startRedis();
  onTestFinished(() => redis.kill());
  const roles = {
    "roles/plain.md": roleFile({ ...sh("echo from afar > a.txt; echo written"), remote: true }),
    "roles/agent.md": roleFile({
      runner: "acp",
      command: ["node", join(import.meta.dirname, "scripted-agent.mjs"), "asks"],
      remote: true,
    }),
    "roles/absent.md": roleFile({ runner: "acp", command: ["no-such-agent"], remote: true }),
  };
  const queue = { LARKCREW_QUEUE_URL: redis.url };
  const world = await startWorld({
    built: true,
    env: queue,
    script: () => ({ calls: [["kanban_approve", { comment: "可以" }]] }),
    prepare: (home) => writeFiles(home, roles),
  });
  const worker = launch(["worker", "--roles", "plain,agent,absent", "--server", world.bot().url], {
    ...queue,
    LARKCREW_HOME: writeFiles(tempFolder(), roles),
  });
  onTestFinished(() => void worker.signal("SIGKILL"));
  for (const role of ["plain", "agent", "absent"]) await world.cli("kanban", "create", "Job", "--assignee", role);
  await until(() => [1, 2, 3].map(world.status).join() === "done,done,blocked");
  await world.settled();

  const kanban = async (...args: string[]) => (await world.cli("kanban", ...args)).stdout;
  expect(Object.values(world.archived())).toEqual(expect.arrayContaining(["from afar\n", "done"]));
  expect(await kanban("log", "T1")).toContain("assistant: written");
  expect(await kanban("log", "T2")).toContain("Allowed (edit): Write");
  expect(await kanban("show", "T3")).toContain("no-such-agent");
});
