import { expect, test } from "vitest";
import { failOnce } from "../support/faults.ts";
import { startWorld, until } from "../support/world.ts";
import { useBrowser } from "./task-browser.ts";
import { adminLink } from "./visit.ts";

const open = useBrowser();
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, javaScriptEnabled: false };
/** Ids, file names, units, the names of the product and of the other language, and Feishu's own error. */
const NO_LABEL = /\b([TPSv]\d+|Larkcrew|EN|token|K?B)\b|\S+\.md|.*injected fault.*/g;
/** A link in running text is exempt, and one that stretches over its card or row is as big as that. */
const SMALL_TARGETS = `[...document.querySelectorAll("a:not(.skip, .prose a), button, summary, select, .field")]
  .filter((one) => one.checkVisibility() && getComputedStyle(one).pointerEvents !== "none")
  .filter((one) => {
    const target = getComputedStyle(one, "::after").position === "absolute" ? one.closest("li") : one;
    const { width, height } = target.getBoundingClientRect();
    return Math.min(width, height) < 44;
  })
  .map((one) => one.outerHTML.slice(0, 120))`;

test("on a phone every page fits, is all in Chinese, and has targets for a thumb", async () => {
  const world = await startWorld();
  await world.say("@bot /flow parallel 秋季发布会");
  await world.review("P1");
  const card = await world.write();
  failOnce(world, (name) => name === "uploadFile", { code: 234001 });
  await world.click(card, "通过");
  await until(() => world.store.value("SELECT 1 FROM outbox WHERE state = 'failed'"));
  const last = world.store.value("SELECT max(id) FROM tasks");
  const page = await open(await adminLink(world), "/board", PHONE);
  for (const path of ["", "?q=发布会", "/overview", "/plan/P1", `/task/T${Number(last) - 1}`, `/task/T${last}`]) {
    await page.goto(`/board${path}`);
    await page.evaluate('for (const one of document.querySelectorAll("details")) one.open = true');
    // What a tool told a model is quoted as it was.
    await page.evaluate('for (const one of document.querySelectorAll(".steps .result")) one.hidden = true');
    const english = (await page.innerText("body")).replace(NO_LABEL, "").match(/[a-z_]{2,}/gi);
    const found = [
      await page.evaluate("document.documentElement.scrollWidth"),
      english,
      await page.evaluate(SMALL_TARGETS),
    ];
    expect.soft(found, path).toEqual([390, null, []]);
  }
});
