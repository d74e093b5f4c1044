import { expect, test } from "vitest";
import { failOnce } from "../support/faults.ts";
import { startWorld, until } from "../support/world.ts";
import { wordsOf } from "./board-site.ts";
import { useBrowser } from "./task-browser.ts";
import { adminLink, enter, linkOfChat } from "./visit.ts";

const open = useBrowser();

test("a card on the board says that its work did not reach the chat, until it has", async () => {
  const world = await startWorld();
  const review = await world.write();
  failOnce(world, (name) => name === "uploadFile", { code: 234001 });
  await world.click(review, "通过");
  await until(() => world.store.value("SELECT 1 FROM outbox WHERE state = 'failed'"));
  const visit = await enter(linkOfChat(world));
  const card = async () => wordsOf(await (await visit("/board")).text(), "card-T1");
  expect(await card()).toContain("没能发到聊天里");
  await world.ask("@bot /retry T1");
  await world.settled();
  expect(await card()).not.toContain("没能");
});

test("a comment sent twice on a slow line is added once, and is in view afterwards", async () => {
  const world = await startWorld();
  await world.write();
  const page = await open(await adminLink(world), "/board/task/T1", { viewport: { width: 375, height: 500 } });
  await page.fill("#new-comment", "再看一眼");
  const [wasStopped] = await Promise.all([
    page.evaluate(`{
      const stopped = [];
      addEventListener("submit", (event) => stopped.push(event.defaultPrevented));
      const { form } = document.getElementById("new-comment");
      form.requestSubmit();
      form.requestSubmit();
      stopped;
    }`),
    page.waitForEvent("load"),
  ]);
  expect(world.comments().filter((comment) => comment.includes("再看一眼"))).toHaveLength(1);
  const top = (await page.getByText("再看一眼").boundingBox())?.y as number;
  expect({ wasStopped, isInView: top > 0 && top < 500 }).toEqual({ wasStopped: [false, true], isInView: true });
});

test("a typed comment outlives its link, and is then an admin's wherever it is shown", async () => {
  const world = await startWorld();
  await world.write();
  const page = await open(await adminLink(world), "/board/task/T1");
  const text = "第二段的 <价格> 再核对一下";
  await page.fill("#new-comment", text);
  world.clock.skew = 13 * 3_600_000;
  await page.evaluate('document.dispatchEvent(new Event("visibilitychange"))');
  await page.getByText("链接已过期").waitFor();
  await page.getByRole("button", { name: "评论" }).click();
  await page.getByRole("heading", { name: "链接无效或已过期" }).waitFor();
  await page.waitForLoadState();
  expect(await page.inputValue("textarea")).toBe(text);

  world.clock.skew = 0;
  await page.goto(await adminLink(world));
  await page.goto("/board/task/T1");
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "评论" }).click()]);
  expect([world.comments().at(-1), await page.inputValue("#new-comment")]).toEqual([`note: ${text}`, ""]);
  expect(await page.innerText(".said:last-child b")).toBe("管理员");
  expect(await world.ask("@bot /show T1")).toMatch(/管理员 评论/);
  expect((await world.cli("kanban", "show", "T1")).stdout).toMatch(/管理员 · 评论/);
});
