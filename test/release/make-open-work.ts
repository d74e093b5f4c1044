import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { zipSync } from "fflate";
import { call, type Script, startModelServer } from "../support/model-server.ts";
import { isPlanner, TWO_STEPS } from "../support/planner.ts";

// Usage: tsx make-open-work.ts PROGRAM ZIP. It talks only to the playground's page, so any release's build will do.

const [program, target] = process.argv.slice(2);
const script: Script = (asked) => {
  if (isPlanner(asked))
    return asked.brief.includes("年会")
      ? call("kanban_block", { reason: "预算多少？" })
      : call("propose_plan", TWO_STEPS);
  return asked.brief.includes("招聘启事") ? call("kanban_block", { reason: "招什么岗位？" }) : undefined;
};

async function until(find) {
  for (let tries = 0; tries < 600; tries++, await sleep(50)) if (find()) return find();
  throw new Error(`Never saw ${find}`);
}

const home = mkdtempSync(join(tmpdir(), "larkcrew-"));
const model = await startModelServer(script);
const env = { LARKCREW_HOME: home, LARKCREW_PORT: "0", LARKCREW_MODEL_URL: model.url, LARKCREW_MODEL: "scripted" };
const server = spawn(process.execPath, [program, "serve"], { env, cwd: home });
let output = "";
server.stdout.on("data", (text) => (output += text));
const { origin, search } = new URL(await until(() => /http:\S+token=\S+/.exec(output)?.[0]));
const post = (path: string, body: object) =>
  fetch(`${origin}/page/${path}${search}`, { method: "POST", headers: { origin }, body: JSON.stringify(body) });
const feed: string[] = [];
createInterface(Readable.fromWeb((await fetch(`${origin}/page/feed${search}`)).body))
  .on("line", (line) => line.startsWith("data: ") && feed.push(line.slice("data: ".length)))
  .on("error", () => {});
const { people, chats } = JSON.parse(await until(() => feed[0]));
await post("open", {});
for (const [text, answer] of [
  ["/write 产品介绍", "第 1 版 · 待审核"],
  ["/plan 秋季发布会", "计划草稿"],
  ["/plan 帮我想想年会怎么办", "预算多少？"],
  ["/write 招聘启事", "招什么岗位？"],
  ["/every 每天 9:00 /write 日报", "已设定"],
]) {
  await post("say", {
    from: people[0].openId,
    chat: chats.find(({ type }) => type === "group").id,
    text: `@Larkcrew ${text}`,
  });
  await until(() => feed.some((event) => event.includes(answer)));
}
// Cards are edited a moment after their news.
await sleep(2000);
server.kill("SIGTERM");
await once(server, "exit");
model.close();

const paths = () =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(home, join(entry.parentPath, entry.name)));
for (const path of paths().filter((name) => name.endsWith(".db")))
  new Database(join(home, path)).exec("VACUUM").close();
const files = paths().flatMap((path) => (/lock|\.cache/.test(path) ? [] : [[path, readFileSync(join(home, path))]]));
writeFileSync(target, zipSync(Object.fromEntries(files), { level: 9 }));
rmSync(home, { recursive: true });
