import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { homeAt } from "../../src/base/paths.ts";
import { backupsOf, objectsIn, soundCopy } from "../../src/store/backup.ts";
import { FileStore, sha256 } from "../../src/store/files.ts";
import { migrations } from "../../src/store/migrations.ts";
import { openHomeStore, openStore } from "../../src/store/open.ts";
import { expectValidPlanFolder } from "../plans/folder/schemas.ts";
import { FILE, MENDED } from "../support/model-server.ts";
import { runProgram } from "../support/program.ts";
import { startShell } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { APP_ID, startWorld, until } from "../support/world.ts";

test("a backup taken while running restores on another machine: board, files, archive and plan folders", async (context) => {
  const world = await startWorld({ built: true });
  await world.click(await world.write(), "通过");
  await world.say("@bot /flow 串联 方案");
  await world.review("P1");
  await world.settled();
  const backup = (await world.cli("backup", tempFolder())).stdout.trim();
  const before = (await world.cli("kanban", "show", "T1", "--json")).stdout.replaceAll(world.home, "");
  const archived = world.archived();
  expect((await world.cli("restore", backup)).stderr).toContain("先停止");
  await world.bot().stop();

  const home = tempFolder();
  world.env.LARKCREW_HOME = home;
  expect((await world.cli("restore", backup)).code).toBe(0);
  const sent = world.fromBot().length;
  await world.start();
  await until(() => existsSync(join(home, "workspace/files", Object.keys(archived)[0] as string)));
  expect((await world.cli("kanban", "show", "T1", "--json")).stdout.replaceAll(home, "")).toBe(before);
  expect(world.fromBot()).toHaveLength(sent);
  const held = await world.review("P1");
  await world.say("@bot 重试 P1");
  const resent = await until(() => world.fromBot().find(({ id, text }) => id !== held.id && text === held.text));
  await world.click(resent, "通过");
  await world.message("P1", "已交付");
  await world.bot().stop();
  const plans = join(home, "workspace/.dwp/plans");
  expectValidPlanFolder(context, join(plans, readdirSync(plans).find((name) => !name.startsWith(".")) as string));
});

test("a restore sends nothing again, reuses no id, and keeps what it replaced", async () => {
  const world = await startWorld({ built: true });
  const card = await world.write();
  await world.settled();
  await world.bot().stop();
  await world.cli("kanban", "approve", "T1");
  const backup = (await world.cli("backup")).stdout.trim();
  await world.start();
  await world.message("已交付");
  await world.write("后来的");
  await world.bot().stop();
  world.store.close();

  const { stdout } = await world.cli("restore", backup);
  expect(stdout).toContain("2 条");
  const sent = world.fromBot().length;
  await world.start();
  await world.say("@bot /write 再一件");
  await world.review("T3");
  expect([world.fromBot().length - sent, world.files(), card.id]).toEqual([
    2,
    [[FILE, MENDED]],
    world.fromBot()[1]?.id,
  ]);
  expect(JSON.parse((await world.cli("outbox", "--json")).stdout).map(({ purpose }) => purpose)).toEqual([
    "delivery",
    "delivery",
  ]);
  const replaced = openStore(join(/\S*replaced-\w+/.exec(stdout)?.[0] as string, "larkcrew.db"));
  expect(replaced.values("SELECT title FROM tasks")).toEqual(["产品介绍", "后来的"]);
  replaced.close();
});

test.for(["emptied", "removed", "overwritten", "damaged inside"])(
  "a database that is %s stops start-up, stays as it is, and can be restored",
  async (how) => {
    const { home, env, kanban, json } = await startShell();
    await kanban("create", "Intro", "--assignee", "writer");
    await kanban("dispatch");
    await runProgram(["backup"], env);
    const path = join(home, "larkcrew.db");
    if (how === "removed") rmSync(path);
    else if (how !== "damaged inside") writeFileSync(path, how === "emptied" ? "" : "somebody's notes");
    else {
      const file = openSync(path, "r+");
      writeSync(file, Buffer.alloc(4096, 0xee), 0, 4096, 4096 * 20);
      closeSync(file);
    }
    const bytes = () => existsSync(path) && readFileSync(path).toString("base64");
    const broken = bytes();
    for (const command of ["serve", "backup"]) {
      const { code, stderr } = await runProgram([command], { ...env, LARKCREW_PORT: "0" });
      expect([code, stderr.includes(command === "serve" ? "larkcrew restore" : "arkcrew"), bytes()]).toEqual([
        1,
        true,
        broken,
      ]);
    }
    const asked = await runProgram(["restore"], env);
    const latest = /larkcrew restore (\S+)/.exec(asked.stderr)?.[1] as string;
    expect([asked.code, (await runProgram(["restore", latest], env)).code]).toEqual([2, 0]);
    expect((await json("list")).map(({ title }) => title)).toEqual(["Intro"]);
  },
);

test("a backup that is damaged, or none, is refused and changes nothing", async () => {
  const { env, kanban, json } = await startShell();
  await kanban("create", "Intro", "--assignee", "writer");
  await kanban("dispatch");
  const backup = (await runProgram(["backup", join(tempFolder(), "copy")], env)).stdout.trim();
  expect((await runProgram(["backup", backup], env)).stderr).toContain("already");
  await kanban("create", "Later");
  const refusal = async (source: string, into = env) => (await runProgram(["restore", source], into)).stderr;
  expect(await refusal(tempFolder())).toContain("no backup");
  writeFileSync(join(backup, "objects", objectsIn(join(backup, "objects"))[0] as string), "rot");
  expect(await refusal(backup, { LARKCREW_HOME: tempFolder() })).toContain("objects");
  writeFileSync(join(backup, "larkcrew.db"), "rot");
  expect(await refusal(backup)).toContain("damaged");
  expect(await json("list")).toHaveLength(2);
});

test("a server backs up once a day, keeps only so many, and tells admins when it cannot", async () => {
  const old = ["20200101", "20200102", "20200103"].map((day) => `daily-${day}T000000Z`);
  const world = await startWorld({
    config: { workspace: { gc_cron: "* * * * * *" }, backup: { keep: 2 } },
    prepare(home) {
      openStore(join(home, "larkcrew.db")).close();
      for (const name of [...old, "manual-20190101T000000Z"]) {
        mkdirSync(join(home, "backups", name), { recursive: true });
        utimesSync(join(home, "backups", name), 0, 0);
      }
    },
  });
  await until(() => world.bot().log().includes("backed up"));
  const [manual, kept, fresh, ...more] = backupsOf(homeAt(world.home));
  expect([manual, kept, more]).toEqual([
    expect.stringContaining("manual"),
    expect.stringContaining(old[2] as string),
    [],
  ]);
  expect(statSync(join(fresh as string, "larkcrew.db")).size).toBeGreaterThan(0);

  world.store.run("INSERT INTO admins VALUES (?, ?, 0)", world.requester.openId, APP_ID);
  rmSync(join(world.home, "backups"), { recursive: true });
  writeFileSync(join(world.home, "backups"), "a file in the way");
  await world.messageIn(world.feishu.directChat(world.requester), "备份失败");
});

test("a migration is preceded by a backup in the old format, and one that fails changes nothing", () => {
  const home = homeAt(tempFolder());
  const first = openHomeStore(home);
  first.saveSetting("kept", 1);
  first.close();
  expect(backupsOf(home)).toEqual([]);
  expect(() => openHomeStore(home, [...migrations, "DELETE FROM settings; nonsense"])).toThrow();
  const later = openHomeStore(home, [...migrations, "CREATE TABLE later (id)"]);
  const saved = openStore(join(backupsOf(home).at(-1) as string, "larkcrew.db"));
  expect([later, saved].map((store) => [store.value("PRAGMA user_version"), store.setting("kept")])).toEqual([
    [migrations.length + 1, 1],
    [migrations.length, 1],
  ]);
  for (const store of [later, saved]) store.close();
});

test("a migration that keeps failing keeps only its last three backups", () => {
  const home = homeAt(tempFolder());
  openHomeStore(home).close();
  const earlier = [1, 2, 3].map((day) => `format-${migrations.length}-2020010${day}T000000Z`);
  for (const name of ["daily-20190101T000000Z", ...earlier]) mkdirSync(join(home.backups, name), { recursive: true });
  expect(() => openHomeStore(home, [...migrations, "nonsense"])).toThrow();
  expect(backupsOf(home).map((path) => basename(path))).toEqual([
    "daily-20190101T000000Z",
    ...earlier.slice(1),
    expect.stringMatching(/^format-/),
  ]);
});

test("a daily backup mends a stored file from an earlier one, or names it and keeps the last whole backup", async () => {
  const { home, env, kanban } = await startShell();
  const folder = tempFolder();
  const attach = async (name: string, text: string) => {
    const path = join(tempFolder(), name);
    writeFileSync(path, text);
    await kanban("attach", "T1", path);
    return new FileStore(join(home, "objects")).pathOf(sha256(text));
  };
  let day = 0;
  const daily = async () => {
    const { code, stdout, stderr } = await runProgram(["backup", folder, "--daily", "1"], env);
    // Names go by the second, so each is dated back.
    const path = join(folder, `daily-2020010${++day}T000000Z`);
    renameSync(stdout.trim(), path);
    return { code, stderr, path, holds: (text: string) => soundCopy(join(path, "objects"), sha256(text))?.toString() };
  };
  await kanban("create", "Intro");
  const [rotten, gone] = [await attach("price.txt", "99"), await attach("terms.txt", "net 30")];
  expect((await daily()).code).toBe(0);

  writeFileSync(rotten, "98");
  rmSync(gone);
  const mended = await daily();
  expect([mended.code, mended.holds("99"), mended.holds("net 30")]).toEqual([1, "99", "net 30"]);
  expect(mended.stderr).toMatch(/price\.txt.*terms\.txt.*mended/);
  expect([readFileSync(rotten, "utf8"), readFileSync(gone, "utf8")]).toEqual(["99", "net 30"]);

  writeFileSync(await attach("new.txt", "never backed up"), "rot");
  await daily();
  const lacking = await daily();
  expect([lacking.code, lacking.holds("99"), objectsIn(join(lacking.path, "objects")).length]).toEqual([1, "99", 2]);
  expect(lacking.stderr).toMatch(/no backup here has them \(1\): new\.txt/);
  expect(backupsOf({ backups: folder })).toEqual([mended.path, lacking.path]);
});
