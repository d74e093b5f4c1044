import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { zipSync } from "fflate";
import { startWorld } from "../support/world.ts";

const KEPT = /^(larkcrew\.db$|config\.yaml$|objects\/|workspace\/(files|\.dwp)\/)/;
const SHOWN = [
  ["kanban", "show", "T1"],
  ["kanban", "show", "T2"],
  ["kanban", "show", "T4"],
  ["kanban", "list"],
  ["plan", "show", "P1"],
];

/** A small home with one of most things in it, and what the program said of it. */
export async function makeHome(target: string) {
  const world = await startWorld({ built: true });
  world.feishu.addPerson("老板");
  await world.ask("@bot /remember 价格写到元");
  await world.say("驳回 要写上价格", { quote: await world.write() });
  await world.click(await world.review("T1", 2), "通过");
  await world.message("已交付");
  await world.ask(`@bot /reviewers @${world.requester.name} 然后 @老板`);
  await world.click(await world.write("等老板签字"), "通过");
  await world.say("@bot /flow 串联 发布稿");
  await world.review("P1");
  await world.ask("@bot /every 每周一 9:00 /research 竞品动态");
  await world.settled();
  await world.bot().stop();
  const said = [];
  for (const args of SHOWN)
    said.push([args, JSON.parse((await world.cli(...args, "--json")).stdout.replaceAll(world.home, "HOME"))]);
  world.store.db.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  const paths = readdirSync(world.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(world.home, join(entry.parentPath, entry.name)));
  const files = paths.filter((path) => KEPT.test(path)).map((path) => [path, readFileSync(join(world.home, path))]);
  writeFileSync(
    target,
    zipSync({ ...Object.fromEntries(files), "said.json": Buffer.from(JSON.stringify(said)) }, { level: 9 }),
  );
}
