import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Document, Packer, Paragraph } from "docx";
import type { Locator } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { FileStore } from "../../src/store/files.ts";
import { type Call, call, FILE, MENDED, relayCrew } from "../support/model-server.ts";
import { startWorld, until } from "../support/world.ts";
import { useBrowser } from "./task-browser.ts";
import { adminLink, enter, linkOfChat } from "./visit.ts";

const open = useBrowser();

test("a download keeps its Chinese name and its bytes, and a chat's link reaches no other chat's work", async () => {
  const world = await startWorld();
  await world.write();
  const other = world.feishu.addGroup();
  world.model.script = relayCrew;
  await world.say("@bot /flow parallel 别处的秘密", { chat: other });
  await world.review("P1", 1, other);

  const theirs = await open(linkOfChat(world, other.id), "/board/task/T2");
  const file = (await theirs.getByRole("link", { name: "下载 out.md" }).getAttribute("href")) as string;
  const paths = ["/board/task/T2", "/board/plan/P1", file];
  for (const path of paths) expect((await theirs.request.get(path)).status()).toBe(200);

  const page = await open(linkOfChat(world), "/board/task/T1");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "下载" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toBe(MENDED);
  const header = (await page.request.get(download.url())).headers()["content-disposition"];
  expect(header).toContain(`filename*=UTF-8''${encodeURIComponent(FILE)}`);
  const underOwn = file.replace("T2", "T1");
  for (const path of [...paths, underOwn, underOwn.replace("out.md", FILE), `${underOwn}?as=preview`]) {
    expect((await page.goto(path))?.status(), path).toBe(404);
    expect(await page.content()).not.toContain("秘密");
  }
});

test("hostile deliverables, and hostile text in every field, do nothing", async () => {
  let connections = 0;
  const elsewhere = createServer((_, response) => response.end()).on("connection", () => connections++);
  await new Promise<void>((resolve) => elsewhere.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => elsewhere.close().closeAllConnections());
  const far = `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}`;
  const script = `<script>console.log("RAN");fetch("${far}/s")</script>`;
  const text = `"><img class="evil" src="${far}/i" onerror="console.log('RAN')">${script}\n\n[点我](javascript:console.log('RAN')) ![图](${far}/m)`;
  const files = {
    "页面.html": `<meta http-equiv="refresh" content="0;url=${far}/r"><link rel="preconnect" href="${far}"><link rel="stylesheet" href="${far}/c"><h1>正文</h1><img id="own" src="图.svg"><iframe src="${far}/f"></iframe>${text}`,
    "图.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="console.log('RAN')">${script}<image href="${far}/v" width="9" height="9"/></svg>`,
    "稿'&#%.md": `${text}\n\n![自己的](图.svg)`,
  };
  const calls: Call[] = [
    ...Object.entries(files).map(([path, content]): Call => ["write_file", { path, content }]),
    ["mailbox_send", { to: "reviewer", text }],
    ["kanban_complete", { summary: text }],
  ];
  const world = await startWorld({
    script: ({ isReview }) => (isReview ? call("kanban_approve", { comment: text }) : { text, calls }),
  });
  await world.say(`@bot /flow serial ${text}`);
  await world.review("P1");
  world.store.run("INSERT OR REPLACE INTO people VALUES (?, ?)", world.requester.openId, text);
  world.store.run("UPDATE tasks SET title = ?, body = ?, acceptance = ?", text, text, text);
  world.store.run("UPDATE runs SET error = ?", text);

  const page = await open(await adminLink(world), "/board");
  const logged: string[] = [];
  page.on("console", (line) => logged.push(line.text()));
  const last = world.store.value("SELECT max(id) FROM tasks");
  for (const path of ["/board/plan/P1", `/board/task/T${last}`, "/board/task/T1"]) {
    await page.goto(path);
    expect(await page.innerText("h1")).toContain('<img class="evil"');
    expect(await page.locator('main :is(.evil, script, [href^="javascript" i], [src^="http"])').count()).toBe(0);
  }
  await page.locator("iframe").scrollIntoViewIfNeeded();
  const frame = page.frameLocator("iframe");
  expect(await frame.locator("h1").innerText()).toBe("正文");
  await expect.poll(() => frame.locator("#own").evaluate((one) => Reflect.get(one, "naturalWidth"))).toBe(40);
  expect(await page.getByAltText("自己的").getAttribute("src")).toContain("/board/task/T1/file/");
  const hrefs = async (name: string) =>
    Promise.all(
      (await page.getByRole("link", { name }).all()).map((link) => link.getAttribute("href") as Promise<string>),
    );
  for (const href of await hrefs("下载")) expect((await page.request.get(href)).status()).toBe(200);
  const previews = await hrefs("打开");
  expect(previews).toHaveLength(2);
  for (const href of previews) {
    await page.goto(href);
    expect(await page.evaluate("origin")).toBe("null");
  }
  expect(logged).not.toContain("RAN");
  expect(connections).toBe(0);
});

test("a Word attachment can be read as text, and a damaged file says so", async () => {
  const world = await startWorld();
  const bytes = await Packer.toBuffer(new Document({ sections: [{ children: [new Paragraph("面向十人团队")] }] }));
  const quote = await world.feishu.attach({ from: world.requester, name: "需求.docx", bytes });
  await world.write("按这份写", { quote });
  const get = await enter(linkOfChat(world));
  const html = await (await get("/board/task/T1")).text();
  const path = /href="([^"]+)\?as=text"/.exec(html)?.[1] as string;
  expect(await (await get(`${path}?as=text`)).text()).toContain("面向十人团队");
  const hash = await until(() => world.store.value<string>("SELECT hash FROM attachments"));
  writeFileSync(new FileStore(`${world.home}/objects`).pathOf(hash), "坏了");
  expect((await get(path)).status).toBe(410);
});

test("a page is previewed with its own style sheet and that sheet's pictures", async () => {
  const files = {
    "index.html": `<link href="./css/样式.css?v=2" rel="stylesheet"><h1>正文</h1>`,
    "css/样式.css": `h1 { color: rgb(1, 2, 3); background: url("../图.svg") } h1::after { content: "$&" }`,
    "图.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>`,
  };
  const calls = Object.entries(files).map(([path, content]): Call => ["write_file", { path, content }]);
  const world = await startWorld({
    script: ({ isReview }) =>
      isReview
        ? call("kanban_approve", { comment: "可以" })
        : { calls: [...calls, ["kanban_complete", { summary: "好了" }]] },
  });
  await world.write();
  const page = await open(linkOfChat(world), "/board/task/T1");
  await page.goto((await page.getAttribute("iframe", "src")) as string);
  const style = (name: string) => page.evaluate(`getComputedStyle(document.querySelector("h1")).${name}`);
  expect([await style("color"), await style("backgroundImage")]).toEqual([
    "rgb(1, 2, 3)",
    expect.stringContaining("data:image/svg+xml"),
  ]);
});

test("links between a task's own pages work, from the frame and on, and stay within their version", async () => {
  const home = `<a class="go" target="_blank" href='关于/#团队'>关于我们</a>`;
  const about = (words: string) => `<h1 id="团队">${words}</h1><a href=../index.html>首页</a>`;
  const world = await startWorld();
  const handIn = (words: string) => {
    const files = { "index.html": home, "关于/index.html": about(words) };
    const calls = Object.entries(files).map(([path, content]): Call => ["write_file", { path, content }]);
    world.model.script = ({ isReview }) =>
      isReview
        ? call("kanban_approve", { comment: "可以" })
        : { calls: [...calls, ["kanban_complete", { summary: "好了" }]] };
  };
  handIn("十人团队");
  const card = await world.write();
  handIn("二十人团队");
  await world.say("驳回 人数不对", { quote: card });
  await world.review("T1", 2);
  const page = await open(linkOfChat(world), "/board/task/T1?version=1");
  const frame = page.locator('iframe[title="index.html"]');
  await frame.scrollIntoViewIfNeeded();
  const follow = async (link: Locator) => {
    const [answer] = await Promise.all([link.page().waitForResponse(/as=preview/), link.click()]);
    return answer;
  };
  const link = frame.contentFrame().getByText("关于我们");
  await link.waitFor();
  const answer = await follow(link);
  await page.waitForURL(/as=preview.*#/);
  expect(answer.status()).toBe(200);
  // Playwright loses its hold on a page that a sandboxed frame has navigated.
  const next = await open(linkOfChat(world), page.url());
  expect(await next.innerText("h1")).toBe("十人团队");
  expect((await follow(next.getByText("首页"))).status()).toBe(200);
});
