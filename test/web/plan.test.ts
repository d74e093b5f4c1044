import { expect, test } from "vitest";
import { type Link, place } from "../../src/web/plan/graph-layout.ts";
import { timeScale } from "../../src/web/plan/time-scale.ts";
import { relayCrew } from "../support/model-server.ts";
import { startWorld } from "../support/world.ts";
import { useBrowser } from "./task-browser.ts";
import { linkOfChat } from "./visit.ts";

const open = useBrowser();
const [MINUTE, NIGHT] = [60_000, 36_000_000];

test("the graph shows every link and status, follows the board, and works by keyboard and on a phone", async () => {
  const world = await startWorld({ script: relayCrew });
  await world.say("@bot /flow fanout 发布会");
  const card = await world.review("P1");
  world.clock.skew = NIGHT;
  const page = await open(linkOfChat(world), "/board/plan/P1");
  const links = world.store.values<string>("SELECT 'T' || parent_id || ' T' || child_id FROM links");
  expect(await page.locator(".desk .edge").count()).toBe(links.length);
  for (const link of links) expect(await page.locator(`.desk [data-link="${link}"]`).count()).toBe(1);
  expect(await page.textContent("#desk-1 .state")).toBe("✓ 已完成");
  expect(await page.innerText(".lanes li:last-child")).toContain("等人 10 小时");
  const waited = await page.locator('.lane [data-span="person"]').last().boundingBox();
  expect(waited?.width).toBeLessThan(250);

  await world.click(card, "通过");
  await page.locator(".desk .node.review").waitFor({ state: "detached" });
  await page.setViewportSize({ width: 375, height: 700 });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(375);
  await page.focus("#phone-1");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.waitForURL("**/board/task/T2");
});

const ids = Array.from({ length: 200 }, (_, at) => at + 1);
test.for<[string, Link[]]>([
  ["a chain", ids.slice(1).map((id) => [id - 1, id])],
  ["a fan", ids.slice(1).map((id) => [1, id])],
  [
    "a tangle",
    ids.flatMap((id) => ids.filter((from) => from < id && (from * id) % 11 === 1).map((from): Link => [from, id])),
  ],
])("200 tasks in %s do not overlap", ([, links]) => {
  const { corners, box, paths, width, height } = place(ids, links, "phone");
  expect([corners.size, paths.length]).toEqual([200, links.length]);
  const all = [...corners.values()];
  const clashes = all.filter((a) =>
    all.some((b) => a !== b && Math.abs(a.x - b.x) < box.width && Math.abs(a.y - b.y) < box.height),
  );
  expect(clashes).toEqual([]);
  expect(all.every(({ x, y }) => x >= 0 && y >= 0 && x + box.width <= width && y + box.height <= height)).toBe(true);
});

test("a night's wait leaves the work its room and its proportions", () => {
  const morning = MINUTE + NIGHT;
  const { at, folds } = timeScale([
    { kind: "work", from: 0, to: MINUTE },
    { kind: "person", from: MINUTE, to: morning },
    { kind: "work", from: morning, to: morning + 4 * MINUTE },
  ]);
  expect(folds).toEqual([{ from: MINUTE, to: morning }]);
  expect([MINUTE, morning, morning + 4 * MINUTE].map((time) => Math.round(at(time)))).toEqual([17, 33, 100]);
});
