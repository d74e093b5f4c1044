import { expect, test } from "vitest";
import { wordDiff } from "../../src/documents/compare/word-diff.ts";
import { call, FILE, PRICE } from "../support/model-server.ts";
import { MODEL_KEY, startWorld, until } from "../support/world.ts";
import { useBrowser } from "./task-browser.ts";
import { adminLink, enter, linkOfChat } from "./visit.ts";

const open = useBrowser();

test("versions go by their round, with the reviewer's edits apart, and say when they are restored or a person's", async () => {
  const world = await startWorld();
  const first = await world.write();
  for (const { openId, name } of [world.requester, world.colleague])
    world.store.run("INSERT OR REPLACE INTO people VALUES (?, ?)", openId, name);
  const page = await open(linkOfChat(world), "/board/task/T1", { javaScriptEnabled: false });
  const texts = (selector: string) => page.locator(selector).allTextContents();
  expect(await texts(".by-reviewer ins")).toEqual(["轻快"]);
  expect(await texts(".by-reviewer del")).toEqual(["的"]);
  expect(await texts(".by-author")).toEqual([]);
  expect(await page.innerText("#standing")).toContain(world.requester.name);
  expect(await page.locator("form").count()).toBe(0);

  await world.say("驳回 要写上价格", { quote: first });
  const second = await world.review("T1", 2);
  await page.reload();
  expect(await texts(".by-author ins")).toEqual([PRICE]);
  expect(await texts(".by-reviewer")).toEqual([]);
  expect(await page.textContent("#trail")).toContain(`${world.requester.name} 驳回了第 1 版`);
  await page.getByRole("link", { name: "第 1 版" }).click();
  expect(await page.innerText(".signatures")).toMatch(/包拯.*要写上价格/s);
  expect((await page.goto("/board/task/T1?version=9"))?.status()).toBe(404);

  await world.say("用 v1", { quote: second });
  await world.review("T1", 3);
  const own = await world.feishu.attach({ from: world.colleague, name: FILE, bytes: Buffer.from("我自己写的\n") });
  await world.say("定稿 T1", { quote: own, from: world.colleague });
  await world.review("T1", 4);
  await page.goto("/board/task/T1");
  expect(await page.innerText(".edition")).toContain(`${world.colleague.name} 的定稿`);
  expect((await texts(".by-author del")).join()).not.toContain("29");
  await page.goto("/board/task/T1?version=3");
  expect(await page.innerText(".edition")).toContain("恢复自第 1 版");
  expect([await texts(".by-restoring del"), await texts(".by-restoring ins")]).toEqual([[PRICE], []]);
});

test("an admin comments, cancels after confirming, and retries, all without script", async () => {
  const world = await startWorld();
  await world.write();
  const page = await open(await adminLink(world), "/board/task/T1", { javaScriptEnabled: false });
  await page.fill("#new-comment", "语气再轻松些");
  await page.getByRole("button", { name: "评论" }).click();
  await until(() => world.comments().includes("note: 语气再轻松些"));
  await page.getByText("取消任务…").click();
  expect(world.status()).toBe("review");
  await page.getByRole("button", { name: "确认取消 T1" }).click();
  await until(() => world.status() === "cancelled");
  await page.getByRole("button", { name: "重试" }).click();
  await world.review("T1", 2);

  await world.settled();
  world.store.run("UPDATE outbox SET state = 'failed', error = '230001' WHERE purpose = 'review' AND round_id = 2");
  await page.reload();
  await page.getByRole("button", { name: "重新发送" }).click();
  await until(() => !world.store.value("SELECT 1 FROM outbox WHERE state = 'failed'"));
});

test("a chat sees no host path, and nobody a secret", async () => {
  const world = await startWorld();
  const leak = `${MODEL_KEY} ${world.home}/workspace/a.md`;
  world.model.script = ({ step }) =>
    step === 0
      ? { text: `看看 /srv/private/notes.txt ${leak}`, calls: [["kanban_comment", { body: leak, text: leak }]] }
      : call("kanban_block", { reason: `读不到 ${leak}` });
  await world.say("@bot /write 产品介绍");
  await until(() => world.status() === "blocked");
  const read = async (link: string) => (await (await enter(link))("/board/task/T1")).text();
  const [chat, admin] = [await read(linkOfChat(world)), await read(await adminLink(world))];
  expect(chat).toContain("读不到 [redacted] …/workspace/a.md");
  for (const hidden of [MODEL_KEY, world.home, "/srv/private"]) expect(chat).not.toContain(hidden);
  expect(admin).toContain("/srv/private/notes.txt");
  expect(admin).not.toContain(MODEL_KEY);
});

test("a diff marks whole Chinese words, and folds what is far from them", () => {
  const filler = "这一段没有变化。\n".repeat(200);
  const pieces = wordDiff(`${filler}我们明天发布产品。\n`, `${filler}我们今天发布产品。\n`);
  expect(pieces.filter(({ kind }) => kind !== "same")).toEqual([
    { kind: "skipped", text: "" },
    { kind: "removed", text: "明天" },
    { kind: "added", text: "今天" },
  ]);
});

test("a diff marks a figure or a range whole", () => {
  const changed = wordDiff("交期 3~5 天，14:00 到", "交期 5~7 天，14:30 到").filter(({ kind }) => kind !== "same");
  expect(changed.map(({ text }) => text)).toEqual(["3~5", "5~7", "14:00", "14:30"]);
});
