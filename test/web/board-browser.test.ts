import { join } from "node:path";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { meetChat } from "../../src/board/chats.ts";
import { createTask } from "../../src/board/tasks/create.ts";
import { APP_ID, HOST, openBoard } from "../board/open-board.ts";
import { launchBrowser } from "../playground/browser.ts";
import { CHROMIUM, needs } from "../support/needs.ts";
import { startWorld } from "../support/world.ts";
import { linkOfChat } from "./visit.ts";

let browser: Browser;
beforeAll(async () => {
  if (CHROMIUM) browser = await launchBrowser();
});
beforeEach((context) => needs(context, "chromium"));
afterAll(() => browser?.close());

/** With drafts, which no agent takes: the odd ones a writer's, the even ones a coder's. */
async function openPage(drafts: number, screen: BrowserContextOptions = {}) {
  const world = await startWorld();
  const board = openBoard(join(world.home, "larkcrew.db"));
  const chatId = world.feishu.group.id;
  board.store.transaction(() => {
    meetChat(board, chatId, APP_ID);
    for (let id = 1; id <= drafts; id++) {
      const draft = { title: `草稿${"x".repeat(id)}`, assignee: id % 2 ? "writer" : "coder" };
      createTask(board, HOST, { ...draft, inert: { status: "triage" } }, { chatId });
    }
  });
  board.store.close();
  const page = await (await browser.newContext(screen)).newPage();
  onTestFinished(() => page.context().close());
  await page.goto(linkOfChat(world));
  const tabTo = async (id: string) => {
    for (let presses = 0; !(await page.locator(`#${id}:focus`).count()); presses++) {
      expect(presses, `Tab never reaches ${id}`).toBeLessThan(80);
      await page.keyboard.press("Tab");
    }
  };
  const enter = () => Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  return { world, page, tabTo, enter, refs: () => page.locator(".card .ref").allTextContents() };
}

test("a change arrives live, and keeps focus, typed text and a choice not yet sent", async () => {
  const { world, page, tabTo } = await openPage(0);
  await tabTo("filter-role");
  await page.keyboard.press("ArrowDown");
  const chosen = await page.inputValue("#filter-role");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.type("半句话");
  await page.keyboard.press("ArrowLeft");
  const card = await world.write("产品介绍");
  await page.locator("#column-review #card-T1 .wait[data-ink]").waitFor();
  await page.keyboard.type("的");
  expect(chosen).not.toBe("");
  expect([await page.inputValue("#search"), await page.inputValue("#filter-role")]).toEqual(["半句的话", chosen]);

  await tabTo("open-T1");
  await world.say("通过", { quote: card });
  await page.locator("#column-done #open-T1:focus").waitFor();
});

test("filters and paging work by keyboard, on a phone, without script", async () => {
  const { page, tabTo, enter, refs } = await openPage(64, {
    javaScriptEnabled: false,
    viewport: { width: 375, height: 700 },
  });
  // English has the longer words.
  await page.getByRole("link", { name: "EN", exact: true }).click();
  await page.waitForURL(/lang=en/);
  expect(await page.locator("html").evaluate((root) => root.scrollWidth)).toBe(375);
  await tabTo("filter-role");
  while ((await page.inputValue("#filter-role")) !== "coder") await page.keyboard.press("ArrowDown");
  await tabTo("filter-plan");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.type("稿");
  await enter();
  expect(await refs()).toEqual(["T2", "T4", "T6", "T8", "T10"]);
  await tabTo("more-triage");
  await enter();
  expect(await refs()).toHaveLength(30);
  await tabTo("more-triage");
  await enter();
  expect(await refs()).toEqual(["T62", "T64"]);
  expect(await page.inputValue("#search")).toBe("稿");
});

test("going back shows the filters of the page that comes back", async () => {
  const { page, refs } = await openPage(2);
  await Promise.all([page.waitForEvent("load"), page.selectOption("#filter-role", "coder")]);
  await page.fill("#search", "没有");
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  const shown = async () => [await page.inputValue("#search"), await page.inputValue("#filter-role"), await refs()];
  await page.goBack();
  await expect.poll(shown).toEqual(["", "coder", ["T2"]]);
  await page.goBack();
  await expect.poll(shown).toEqual(["", "", ["T1", "T2"]]);
});

test("a tab stays with its group when another group's link is opened", async () => {
  const { world, page, refs } = await openPage(1);
  const other = world.feishu.addGroup({ name: "销售部" });
  await world.write("报价单", { chat: other });
  const second = await page.context().newPage();
  await second.goto(linkOfChat(world, other.id));
  expect([await second.title(), await second.locator(".card .ref").allTextContents()]).toEqual([
    "看板 · 销售部 · Larkcrew",
    ["T2"],
  ]);
  await page.reload();
  await page.click("#open-T1");
  await page.getByRole("link", { name: "总览" }).click();
  await page.getByRole("link", { name: "看板" }).click();
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "搜索" }).click()]);
  expect([await page.innerText("#chat"), await refs()]).toEqual(["项目群", ["T1"]]);
  await world.say("@bot /write 周报");
  await page.locator("#card-T3").waitFor();

  await page.context().clearCookies({ name: new RegExp(world.feishu.group.id) });
  expect((await page.reload())?.status()).toBe(401);
});
