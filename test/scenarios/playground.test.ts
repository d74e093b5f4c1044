import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished, type TestContext, test } from "vitest";
import { readDocument } from "../../src/documents/read/index.ts";
import { openStore } from "../../src/store/open.ts";
import { launchBrowser } from "../playground/browser.ts";
import { FILE, MENDED, PRICE, startModelServer } from "../support/model-server.ts";
import { needs } from "../support/needs.ts";
import { serve } from "../support/program.ts";
import { tempFolder } from "../support/temp.ts";
import { filesUnder, startWorld, until } from "../support/world.ts";

async function openPlayground(context: TestContext, env: Record<string, string>, home = tempFolder()) {
  needs(context, "chromium");
  const program = await serve({ LARKCREW_HOME: home, ...env });
  onTestFinished(async () => void (await program.signal("SIGKILL")));
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(await until(() => /http:\S+token=\S+/.exec(program.output.stdout)?.[0]));
  return { page, home, program };
}

const shown = (page: Page, text: string) => page.getByRole("log").getByRole("article").filter({ hasText: text }).last();

async function type(page: Page, text: string) {
  await page.getByRole("textbox", { name: "消息", exact: true }).fill(text);
  await page.getByRole("button", { name: "发送", exact: true }).click();
}

async function replyTo(page: Page, words: string, text: string) {
  await shown(page, words).hover();
  await shown(page, words).getByRole("button", { name: "回复", exact: true }).click();
  await type(page, text);
}

async function download(page: Page, name: string) {
  const started = page.waitForEvent("download");
  await page.getByRole("link", { name: `下载 ${name}` }).click();
  return readDocument(name, readFileSync(await (await started).path()));
}

test("the story in a browser, on the embedded playground with a model", async (context) => {
  const model = await startModelServer();
  onTestFinished(model.close);
  const { page, home } = await openPlayground(context, { LARKCREW_MODEL_URL: model.url, LARKCREW_MODEL: "scripted" });
  await shown(page, "我带来了一支 AI 小队").waitFor();
  await type(page, "@Larkcrew /write 产品介绍");
  await replyTo(page, "第 1 版 · 待审核", "驳回：要写上价格");
  await replyTo(page, "第 2 版 · 待审核", "通过");

  expect(await download(page, FILE)).toBe(MENDED + PRICE);
  expect(await page.getByRole("link", { name: `下载 ${FILE}` }).count()).toBe(1);
  expect(Object.values(filesUnder(join(home, "workspace/files")))).toEqual([MENDED + PRICE]);
  expect(await page.getByRole("log").innerText()).not.toContain("【演练】");
});

test("with no model, a rehearsal model plays the roles and every output says so", async (context) => {
  const { page, home } = await openPlayground(context, {});
  await type(page, "@Larkcrew /write 产品介绍");
  await shown(page, "第 1 版 · 待审核").getByRole("button", { name: "通过" }).click();

  const delivered = await download(page, "产品介绍.docx");
  expect(delivered).toContain("【演练】");
  expect(delivered).toContain("一份真正的成品");
  const store = openStore(join(home, "larkcrew.db"));
  onTestFinished(() => store.close());
  expect(store.values("SELECT substr(body, 1, 4) FROM comments WHERE author_kind = 'agent'")).toEqual([
    "【演练】",
    "【演练】",
  ]);
});

test("the playground's work is neither done for, nor sent to, a real Feishu app, and the reverse", async (context) => {
  const world = await startWorld({
    built: true,
    env: { LARKCREW_MODEL_URL: "", LARKCREW_MODEL_KEY: "", LARKCREW_MODEL: "" },
  });
  expect(await world.ask("@bot /write 真实需求")).toContain("请管理员设置 LARKCREW_MODEL_URL");
  await world.bot().stop();

  const { page, program } = await openPlayground(context, {}, world.home);
  await type(page, "@Larkcrew /write 演练需求");
  await shown(page, "第 1 版 · 待审核").waitFor();
  expect([world.status(1), world.status(2)]).toEqual(["ready", "review"]);
  await program.signal("SIGTERM");
  const chat = world.store.value("SELECT chat_id FROM tasks WHERE id = 2");
  world.store.run("UPDATE outbox SET state = 'pending', message_id = NULL WHERE chat_id = ?", chat as string);

  const calls = world.feishu.calls.length;
  await world.start();
  await world.say("@bot /help");
  await world.message("我能做什么");
  const sends = world.feishu.calls.slice(calls).filter(({ name }) => name === "send" || name === "reply");
  expect(sends).toHaveLength(1);
  expect(world.store.value("SELECT count(*) FROM runs WHERE task_id = 1")).toBe(0);
});
