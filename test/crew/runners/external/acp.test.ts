import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { needs } from "../../../support/needs.ts";
import { writeFiles } from "../../../support/shell.ts";
import { startWorld, until } from "../../../support/world.ts";
import { roleFile, startCrew } from "./outside.ts";

beforeEach((context) => needs(context, "bubblewrap"));

const agent = (mode: string, settings = {}) => ({
  runner: "acp",
  command: ["node", join(import.meta.dirname, "scripted-agent.mjs"), mode],
  ...settings,
});

test("an agent's requests follow the role's policy, and it reaches the board through the stdio bridge", async () => {
  const { kanban, statuses } = await startCrew({
    some: agent("asks", { permissions: ["edit"] }),
    strict: agent("asks", { permissions: "deny" }),
  });
  for (const role of ["some", "strict"]) await kanban("create", "Job", "--assignee", role);
  await kanban("dispatch");
  expect(await kanban("show", "T1")).toContain("allow_once,reject_once,allow_once");
  expect(await kanban("show", "T2")).toContain("reject_once,reject_once,allow_once");
  expect(await kanban("log", "T1")).toContain("Denied (execute): echo");
  expect(await statuses()).toEqual(["done", "done"]);
});

test("an author's words are handed in once its check passes, and a reviewer's are no verdict", async () => {
  const { kanban, statuses } = await startCrew({ writer: agent("talks"), reviewer: agent("talks") });
  await kanban("create", "Job", "--assignee", "writer", "--verify", "test -f ok");
  await kanban("dispatch");
  const log = await kanban("log", "T1");
  expect(log).toMatch(/writer +completed[\s\S]*user: The check “test -f ok” does not pass/);
  expect(log.match(/Words are no verdict/g)).toHaveLength(2);
  expect(await statuses()).toEqual(["blocked"]);
});

test("an agent that does nothing, crashes or is not logged in hands in nothing, and the task says why", async () => {
  const modes = ["idles", "crashes", "stranger"];
  const { kanban, statuses } = await startCrew(Object.fromEntries(modes.map((mode) => [mode, agent(mode)])));
  for (const mode of modes) await kanban("create", "Job", "--assignee", mode);
  await kanban("dispatch");
  expect(await statuses()).toEqual(["blocked", "blocked", "blocked"]);
  expect((await kanban("log", "T1")).match(/Finish the work/g)).toHaveLength(2);
  expect(await kanban("show", "T2")).toContain("(3). out of credit");
  expect(await kanban("show", "T3")).toContain("not logged in: Authentication required");
});

test("/cancel cancels the agent's turn", async () => {
  const world = await startWorld({
    prepare: (home) => writeFiles(home, { "roles/writer.md": roleFile(agent("hangs")) }),
  });
  await world.say("@bot /write 产品介绍");
  await until(() => world.store.value("SELECT 1 FROM steps WHERE messages_json LIKE '%Thinking%'"));
  await world.ask("@bot /cancel T1");
  await until(() => world.bot().log().includes("run ended"));
  expect(existsSync(join(world.home, "workspace/tasks/T1/cancelled"))).toBe(true);
  expect(world.status()).toBe("cancelled");
});
