// Run in a folder where larkcrew has been installed, with none of the optional programs.
// It imports only Node, so it can lend the package nothing.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

const PACKAGE = resolve("node_modules/larkcrew");
const PROGRAM = resolve("node_modules/.bin/larkcrew");
const env = { PATH: process.env.PATH, LARKCREW_HOME: resolve("home"), LARKCREW_PORT: "0" };
const larkcrew = (...args) => execFileSync(PROGRAM, args, { env, encoding: "utf8", stdio: "pipe" }).trim();

async function until(what, find) {
  for (let tries = 0; tries < 1200; tries++) {
    const found = find();
    if (found) return found;
    await sleep(50);
  }
  assert.fail(`never saw ${what}`);
}

async function get(url, options) {
  const response = await fetch(url, options);
  assert.equal(response.status, 200, `${response.status} from ${url}`);
  return response;
}

/** The package holds every module that it imports, and none of the tools that built it. */
function checkModules() {
  for (const tool of ["tsx", "typescript", "vitest", "esbuild", "rolldown"])
    assert.throws(() => createRequire(join(PACKAGE, "package.json")).resolve(tool), `${tool} is within reach`);
  assert.ok(existsSync(join(PACKAGE, "dist/src/crew/runners/external/stdio-bridge.mjs")));
  for (const name of readdirSync(join(PACKAGE, "dist"), { recursive: true }).filter((name) => /\.m?js$/.test(name))) {
    const path = join(PACKAGE, "dist", name);
    for (const [, target] of readFileSync(path, "utf8").matchAll(/(?:from |import ?\(?)"(\.[^"]+)"/g))
      assert.ok(existsSync(join(dirname(path), target)), `dist/${name} imports ${target}, which is missing`);
  }
}

/** Fetches every asset that a page names, and those that they import. */
async function checkAssets(url, options, seen = new Set()) {
  const text = await (await get(url, options)).text();
  for (const [, path] of text.matchAll(/(?:href=|src=|from |@import (?:url\()?)"([^"?]+\.(?:css|js|svg))[^"]*"/g)) {
    const asset = new URL(path, url).href;
    if (!seen.has(asset)) await checkAssets(asset, options, seen.add(asset));
  }
  return [...seen];
}

async function checkPages(pageUrl) {
  const link = new URL(larkcrew("web"));
  const [cookie] = (await fetch(link, { redirect: "manual" })).headers.getSetCookie()[0].split(";");
  for (const url of [pageUrl, `${link.origin}/board`, `${link.origin}/board/task/T1`]) {
    const assets = await checkAssets(url, { headers: { cookie } });
    for (const kind of [".css", ".js"])
      assert.ok(
        assets.some((asset) => asset.endsWith(kind)),
        `no ${kind} in ${url}`,
      );
  }
}

async function doMainJob(pageUrl) {
  const { origin, search } = new URL(pageUrl);
  const address = (path) => `${origin}/page/${path}${search}`;
  const post = (path, body) => get(address(path), { method: "POST", headers: { origin }, body: JSON.stringify(body) });
  const feed = [];
  createInterface(Readable.fromWeb((await get(address("feed"))).body))
    .on("line", (line) => line.startsWith("data: ") && feed.push(JSON.parse(line.slice("data: ".length))))
    .on("error", () => {});
  const { bot, people, chats } = await until("the chat", () => feed[0]);
  const speaker = { from: people[0].openId, chat: chats.find(({ type }) => type === "group").id };
  const say = (text, quote) => post("say", { ...speaker, text, quote: quote?.id });
  const card = (words) => until(words, () => feed.find(({ nodes }) => JSON.stringify(nodes ?? []).includes(words)));

  await post("open", {});
  await say(`@${bot.name} /write 产品介绍`);
  await say("驳回：要写上价格", await card("第 1 版 · 待审核"));
  await say("通过", await card("第 2 版 · 待审核"));
  assert.match(JSON.stringify(await card("第 2 版 · 待审核")), /【演练】已按意见修改：要写上价格/);
  const file = await until("the Word file", () =>
    feed.find(({ type, nodes }) => type === "file" && nodes[0].name === "产品介绍.docx"),
  );
  assert.match(await (await get(address(`files/${file.nodes[0].key}`))).text(), /^PK.*word\/document\.xml/s);
  assert.equal(JSON.parse(larkcrew("kanban", "show", "T1", "--json")).task.status, "done");
}

checkModules();
for (const name of ["bubblewrap", "libreoffice-writer", "tesseract-ocr"])
  assert.match(larkcrew("doctor"), new RegExp(`install .*${name}`));
const server = spawn(PROGRAM, ["serve"], { env });
const exited = once(server, "exit");
let output = "";
for (const stream of [server.stdout, server.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
try {
  const pageUrl = await until("the playground's address", () => /http:\S+token=\S+/.exec(output)?.[0]);
  await doMainJob(pageUrl);
  await checkPages(pageUrl);
} catch (error) {
  console.error(output);
  throw error;
} finally {
  server.kill("SIGTERM");
}
assert.deepEqual(await exited, [0, null]);
