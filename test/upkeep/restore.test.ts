import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { objectsIn } from "../../src/store/backup.ts";
import { openStore } from "../../src/store/open.ts";
import { relayCrew } from "../support/model-server.ts";
import { runProgram } from "../support/program.ts";
import { startShell } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld, type World } from "../support/world.ts";
import { linkOfChat } from "../web/visit.ts";

const DAY = 86_400_000;
const backUp = async (world: World) => (await world.cli("backup")).stdout.trim();

async function stop(world: World) {
  await world.bot().stop();
  world.store.close();
}

test("a schedule's time that has passed since the backup does not come again, and the restore says so", async () => {
  const world = await startWorld({ built: true });
  await world.ask("@bot /every 每天 9:00 /write 日报");
  await world.ask("@bot /every 每天 10:00 /write 晚报");
  await world.bot().stop();
  world.store.run("UPDATE schedules SET next_at = next_at - ? WHERE id = 1", 2 * DAY);
  const backup = await backUp(world);
  await world.start();
  await world.review("T1");
  await stop(world);

  const { stdout } = await world.cli("restore", backup);
  await world.start();
  await world.say("@bot /write 再一件");
  await world.message("再一件", "待审核");
  const tasks = JSON.parse((await world.cli("kanban", "list", "--json")).stdout);
  expect(tasks.map(({ title }) => title)).toEqual(["再一件"]);
  expect(stdout.match(/\bS\d+\b/g)).toEqual(["S1"]);
});

test("a restore names the work that is open again, and gives no id twice although the database is gone", async () => {
  const world = await startWorld({ built: true, script: relayCrew });
  await world.click(await world.write("做完的"), "通过");
  await world.write("还开着");
  await world.settled();
  const backup = await backUp(world);
  await world.say("@bot /flow serial 后来的");
  await world.review("P1");
  const last = world.store.value<number>("SELECT max(id) FROM tasks") as number;
  await stop(world);
  for (const suffix of ["", "-wal", "-shm"]) rmSync(join(world.home, `larkcrew.db${suffix}`), { force: true });

  const { stdout } = await world.cli("restore", backup);
  await world.start();
  await world.say("@bot /flow serial 再一件");
  expect((await world.message("再一件", "待审核")).text).toContain("P2");
  const tasks = JSON.parse((await world.cli("kanban", "list", "--json", "--sort", "created")).stdout);
  expect(tasks.find(({ title }) => title.includes("再一件")).id).toBe(`T${last + 1}`);
  expect(stdout.match(/(?<= )T\d+ .*/g)).toEqual(["T2 还开着"]);
});

test("a restore brings back no link that was reset, and keeps those given since", async () => {
  const world = await startWorld({ built: true });
  await world.write();
  const leaked = linkOfChat(world);
  const backup = await backUp(world);
  await world.cli("web", "--reset");
  const fresh = linkOfChat(world);
  await stop(world);
  const statuses = async () => {
    await world.cli("restore", backup);
    await world.start();
    const answers = [leaked, fresh].map((link) =>
      fetch(`${world.bot().url}/board${new URL(link).search}`, { redirect: "manual" }),
    );
    const codes = (await Promise.all(answers)).map(({ status }) => status);
    await world.bot().stop();
    return codes;
  };
  expect(await statuses()).toEqual([401, 303]);
  world.env.LARKCREW_HOME = tempFolder();
  expect(await statuses()).toEqual([401, 401]);
});

test("a stored file that is lost to the home and its backups alike is named, and stops no restore", async () => {
  const { home, env, kanban } = await startShell();
  await kanban("create", "Intro", "--assignee", "writer");
  await kanban("dispatch");
  const backup = (await runProgram(["backup"], env)).stdout.trim();
  expect((await runProgram(["restore", backup], env)).stdout).not.toContain("产品介绍.md");
  for (const name of objectsIn(join(home, "objects"))) writeFileSync(join(home, "objects", name), "rot");
  const rotten = await runProgram(["restore", backup], env);
  rmSync(join(backup, "objects"), { recursive: true });
  const bare = await runProgram(["restore", backup], { LARKCREW_HOME: tempFolder() });
  for (const { code, stdout } of [rotten, bare])
    expect([code, stdout]).toEqual([0, expect.stringMatching("产品介绍.md")]);
});

test("a folder of backups on another disk is trimmed and listed, and the home's own are left alone", async () => {
  const { home, env, kanban } = await startShell();
  await kanban("create", "Intro");
  const [own, other] = [join(home, "backups"), tempFolder()];
  const old = ["daily-20200101T000000Z", "daily-20200102T000000Z"];
  for (const folder of [own, other]) for (const name of old) mkdirSync(join(folder, name), { recursive: true });
  const made = (await runProgram(["backup", other, "--daily", "1"], env)).stdout.trim();
  expect([readdirSync(own), readdirSync(other).map((name) => join(other, name))]).toEqual([old, [made]]);
  expect((await runProgram(["backup", other, "--list"], env)).stdout.trim()).toBe(made);
  expect((await runProgram(["restore", other], env)).stderr).toContain(`larkcrew restore ${made}`);
});

test("a newer release's database gives way to an older backup, and is itself refused as one", async () => {
  const { home, env, kanban, json } = await startShell();
  await kanban("create", "Intro");
  const backup = (await runProgram(["backup"], env)).stdout.trim();
  const store = openStore(join(home, "larkcrew.db"));
  store.db.pragma("user_version = 99");
  store.close();
  const replaced = /\S*replaced-\w+/.exec((await runProgram(["restore", backup], env)).stdout)?.[0] as string;
  expect((await runProgram(["restore", replaced], env)).stderr).toContain(`${replaced} was made by a newer`);
  expect(await json("list")).toHaveLength(1);
});

test.for(["readable", "gone"])(
  "an approval of a version made after the backup does not deliver the rejected one, when the old database is %s",
  async (how) => {
    const world = await startWorld({ built: true });
    const [first, untouched] = [await world.write(), await world.write("没动过的")];
    await world.settled();
    const backup = await backUp(world);
    await world.say("驳回 要写上价格", { quote: first });
    const second = await world.review("T1", 2);
    await world.settled();
    await stop(world);
    if (how === "gone") rmSync(join(world.home, "larkcrew.db"));
    await world.cli("restore", backup);
    await world.start();
    await world.say("@bot 通过 T1", { quote: second });
    await world.message("重试 T1");
    expect(world.deliveries()).toEqual([]);

    await world.click(untouched, "通过");
    await world.message("T2", "交付 · 第 1 版");
    await world.say("@bot 重试 T1");
    await world.click(await world.review("T1", 1), "通过");
    await world.message("T1", "交付 · 第 1 版");
  },
);

test("after a restore into an empty home, an approval that quotes nothing delivers no rejected version", async () => {
  const world = await startWorld({ built: true });
  await world.write();
  await world.settled();
  const backup = await backUp(world);
  await world.say("@bot 驳回 T1 要写上价格");
  await world.review("T1", 2);
  await stop(world);
  world.env.LARKCREW_HOME = tempFolder();
  expect((await world.cli("restore", backup)).stdout).toContain("T1");
  await world.start();
  await world.say("@bot 通过");
  await world.message("重试 T1");
  expect(world.deliveries()).toEqual([]);
});
