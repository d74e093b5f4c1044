import { buffer } from "node:stream/consumers";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import type { PlaygroundOptions } from "../../src/playground/index.ts";
import { CHROMIUM, needs } from "../support/needs.ts";
import { launchBrowser } from "./browser.ts";
import { button, card, markdown, plain, png, reasonForm, setUp, setUpConnected, temporaryFolder } from "./harness.ts";

let browser: Browser;
beforeAll(async () => {
  if (CHROMIUM) browser = await launchBrowser();
});
beforeEach((context) => needs(context, "chromium"));
afterAll(() => browser?.close());

async function openPage(options: Partial<PlaygroundOptions> = {}, screen: BrowserContextOptions = {}) {
  const context = await setUpConnected(options);
  const page = await browser.newPage(screen);
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && problems.push(line.text()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(context.playground.pageUrl);
  await expect.poll(() => context.bot.events).toHaveLength(1);
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const said = () => context.feishu.messages().filter((message) => !message.fromBot);
  return {
    ...context,
    page,
    press,
    said,
    log: page.getByRole("log"),
    draft: page.getByRole("textbox", { name: "Message" }),
  };
}

test("a first visit invites the bot once, explains the rehearsal, and offers a one-tap start", async () => {
  const { page, feishu, bot, press, said } = await openPage({ language: "zh-CN", rehearsal: true });
  await Promise.all([page.waitForResponse(/page\/open/), page.reload()]);
  expect(await page.getByRole("complementary", { name: "演练模式" }).innerText()).toContain("LARKCREW_MODEL_URL");
  await press("@Larkcrew /write 产品介绍");
  await expect
    .poll(() => bot.events.map(({ payload }) => payload.header.event_type))
    .toEqual(["im.chat.member.bot.added_v1", "im.message.receive_v1"]);
  expect(said()).toMatchObject([{ text: "@Larkcrew /write 产品介绍", mentioned: [feishu.bot.openId] }]);
});

test("a person can switch seat, quote, and mention by keyboard", async () => {
  const { page, draft, post, press, said, owner, colleague } = await openPage();
  const parentId = await post("text", { text: "Ready?" });
  expect(await page.getByRole("complementary").count()).toBe(0);
  expect(await page.getByRole("button", { name: "Cancel reply" }).count()).toBe(0);
  await page.getByRole("radio", { name: "Colleague" }).check();
  await press("Reply");
  for (const key of ["@", "ArrowDown", "Enter", "a", "Shift+Enter", "b", "Enter"]) await page.keyboard.press(key);
  await expect
    .poll(said)
    .toMatchObject([{ senderId: colleague.openId, text: "@Requester a\nb", mentioned: [owner.openId], parentId }]);
  expect(await draft.inputValue()).toBe("");
});

test("the page says when a message would not reach the bot, and mends it in one tap", async () => {
  const { page, feishu, draft, post, press, said } = await openPage();
  const warning = page.getByText("the bot will not answer");
  expect(await draft.getAttribute("placeholder")).toContain("needs @Larkcrew");
  await post("text", { text: "Ready?" });
  await draft.fill("write to me@example.com");
  expect(await warning.isVisible()).toBe(true);
  for (const [heard, back] of [
    ["Reply", "Cancel reply"],
    ["Direct chat", "Project group"],
  ] as const) {
    await press(heard);
    expect(await warning.isVisible(), heard).toBe(false);
    await press(back);
  }
  await press("Add the @");
  expect(await warning.isVisible()).toBe(false);
  await press("Send");
  await expect.poll(said).toMatchObject([{ mentioned: [feishu.bot.openId] }]);
});

test("a third person's draft, seat and quote outlive a reload, and the page follows the chat's language", async () => {
  let language: string | undefined;
  const { page, draft, post, press, said, owner, colleague } = await openPage({ chatLanguage: () => language });
  const parentId = await post("text", { text: "Ready?" });
  await page.getByRole("radio", { name: "Manager" }).check();
  await press("Reply");
  await draft.fill("half a");
  await page.reload();
  await expect.poll(() => draft.inputValue()).toBe("half a");

  language = "zh-CN";
  await post("text", { text: "已切换为中文" });
  await page.getByRole("radio", { name: "主管", checked: true }).waitFor();
  expect(await page.title()).toBe("Larkcrew 演练场");
  await press("发送");
  await expect.poll(said).toMatchObject([{ text: "half a", parentId }]);
  expect([owner.openId, colleague.openId]).not.toContain(said()[0]?.senderId);
  await page.reload();
  await page.getByText("已连接").waitFor();
  expect(await page.inputValue("#draft")).toBe("");
});

test("a direct chat is its owner's alone", async () => {
  const { page, feishu, draft, log, press, owner } = await openPage();
  await press("Direct chat");
  await draft.fill("just us");
  await press("Send");
  await log.getByText("just us").waitFor();
  expect(feishu.messages(feishu.directChat(owner))).toHaveLength(1);
  await page.getByRole("radio", { name: "Colleague" }).check();
  expect(await log.getByRole("article").count()).toBe(0);
});

test("Enter does not send while an input method is composing", async () => {
  const { page, draft, said } = await openPage();
  const input = await page.context().newCDPSession(page);
  await draft.focus();
  await input.send("Input.imeSetComposition", { text: "tongguo", selectionStart: 7, selectionEnd: 7 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await input.send("Input.insertText", { text: "通过" });
  await page.keyboard.press("Enter");
  await expect.poll(said).toMatchObject([{ text: "通过" }]);
});

test("a form keeps half-typed input through an update, even mid-composition, and then submits it", async () => {
  const { page, feishu, bot, log, post, patch, press, owner } = await openPage();
  const panel = { tag: "collapsible_panel", header: { title: plain("More") }, elements: [markdown("Inside")] };
  const edition = (label: string) => card(markdown(label), panel, reasonForm());
  const id = await post("interactive", edition("First"));
  await log.getByText("More").click();
  await press("Reject");
  await log.getByText("Fill this in first").waitFor();
  await page.keyboard.type("add ");
  await patch(id, edition("Second"));
  await log.getByText("Second").waitFor();

  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "jiage", selectionStart: 5, selectionEnd: 5 });
  await patch(id, edition("Third"));
  await feishu.say({ from: owner, text: "Later" });
  await log.getByText("Later").waitFor();
  await input.send("Input.insertText", { text: "价格" });
  await log.getByText("Third").waitFor();
  expect(await log.getByText("Inside").isVisible()).toBe(true);

  bot.respond = () => ({ body: { toast: { type: "success", content: "Sent back" } } });
  await page.keyboard.press("Enter");
  await page.getByRole("status", { name: "Notices" }).getByText("Sent back").waitFor();
  expect(bot.events.at(-1)?.payload.event.action.form_value).toEqual({ reason: "add 价格" });
});

test("a button asks for confirmation, is told from its namesake, and shows a failure's code", async () => {
  const { page, bot, post, press } = await openPage();
  const confirm = { title: plain("Sure?"), text: plain("No way back") };
  await post(
    "interactive",
    card(button("Stop"), button("Stop", { confirm, behaviors: [{ type: "callback", value: { n: 2 } }] })),
  );
  bot.respond = () => ({ status: 500 });
  for (const choice of ["Cancel", "Confirm"]) {
    await page.getByRole("button", { name: "Stop" }).nth(1).click();
    await press(choice);
  }
  await page.getByText("error 200671").waitFor();
  expect(bot.events.slice(1).map(({ payload }) => payload.event.action.value)).toEqual([{ n: 2 }]);
});

test("files are attached and downloaded unchanged, and pictures are shown", async () => {
  const { page, log, press, said } = await openPage();
  const bytes = Buffer.from([0, 255, 128, 10]);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press("Attach a file")]);
  await chooser.setFiles([
    { name: "empty.txt", mimeType: "text/plain", buffer: Buffer.alloc(0) },
    { name: "需求 v2.bin", mimeType: "application/octet-stream", buffer: bytes },
    { name: "shot.png", mimeType: "image/png", buffer: png(40, 30) },
  ]);
  await page.getByText("empty.txt is empty").waitFor();
  await expect.poll(said).toMatchObject([{ type: "file" }, { type: "image" }]);
  await expect
    .poll(() => log.getByRole("img", { name: "shot.png" }).boundingBox())
    .toMatchObject({ width: 40, height: 30 });
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    log.getByRole("link", { name: "Download 需求 v2.bin" }).click(),
  ]);
  expect(await buffer(await download.createReadStream())).toEqual(bytes);
});

test("markup from people and models stays text", async () => {
  const { feishu, log, post, owner } = await openPage();
  const html = "<img src=x onerror=alert(1)><script>alert(2)</script>";
  await feishu.say({ from: owner, text: html });
  await post("interactive", card(markdown(`${html} [bad](javascript:alert(3)) [good](https://example.com/)`)));
  expect(await log.getByRole("link", { name: "good" }).getAttribute("rel")).toBe("noreferrer");
  expect(await log.locator(".content").allInnerTexts()).toEqual([html, `${html} bad good`]);
  expect(await log.locator(".content :is(img, script, a)").count()).toBe(1);
});

test("on a phone nothing spills sideways, and the view follows new messages unless the reader has scrolled up", async () => {
  const { page, feishu, log, post, press, owner } = await openPage({}, { viewport: { width: 360, height: 640 } });
  const gaps = () =>
    page
      .locator("#scroller")
      .evaluate((box) => [
        box.scrollWidth - box.clientWidth,
        Math.floor(box.scrollHeight - box.scrollTop - box.clientHeight),
      ]);
  const long = "w".repeat(200);
  await post(
    "interactive",
    card(markdown(`${long}\n\n\`\`\`\n${long}\n\`\`\`\n\n| a |\n|-|\n| ${long} |`), reasonForm()),
  );
  await feishu.attach({ from: owner, name: "tall.png", bytes: png(200, 300) });
  await expect.poll(() => log.getByRole("img", { name: "tall.png" }).boundingBox()).toMatchObject({ height: 300 });
  await expect.poll(gaps).toEqual([0, 0]);

  await page.locator("#scroller").evaluate(
    (box) =>
      new Promise((done) => {
        box.addEventListener("scrollend", () => done(undefined));
        box.scrollTo(0, 0);
      }),
  );
  await post("text", { text: "News" });
  await press("New messages ↓");
  await expect.poll(gaps).toEqual([0, 0]);
});

test("the page outlives a restart with its draft, and says when its address is no longer valid", async () => {
  const stateDir = temporaryFolder();
  const { playground, page, draft, log, press } = await openPage({ stateDir });
  const port = Number(new URL(playground.domain).port);
  await playground.close();
  await page.getByText("Reconnecting").waitFor();
  await draft.fill("not lost");
  await press("Send");
  await page.getByText("That was not sent").waitFor();

  const restarted = await setUp({ stateDir });
  await restarted.post("text", { text: "Back again" });
  await log.getByText("Back again").waitFor();
  await press("Send");
  await log.getByText("not lost").waitFor();

  await restarted.playground.close();
  await setUp({ port });
  await page.getByText("This address no longer works").waitFor();
});
