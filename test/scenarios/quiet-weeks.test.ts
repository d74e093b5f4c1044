import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { call, relayCrew } from "../support/model-server.ts";
import { isPlanner, proposing, TWO_STEPS } from "../support/planner.ts";
import { until, type World } from "../support/world.ts";
import { worldAt } from "../support/world-at.ts";

const nothingNew = () => call("kanban_complete", { summary: "三家都没有发布", nothing_new: true });
const findsNothing = ({ step }) => (step === 0 ? call("read_chat", {}) : nothingNew());
const askedOf = (world: World, task: string, isReview = false) =>
  world.model.requests.find((asked) => asked.task === task && asked.isReview === isReview);
const authors = (world: World) =>
  world.model.requests.flatMap((asked) => (asked.isReview || isPlanner(asked) ? [] : asked.task));

test("a plan is saved with its corrections and scheduled; a quiet week says nothing, and one with news is delivered", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T10:00", { script: proposing(TWO_STEPS) });
  await world.say("@bot /plan 竞品周报");
  await world.say("开始", { quote: await world.message("计划草稿") });
  await world.say("驳回 结论放最前", { quote: await world.review("P1") });
  await world.say("通过", { quote: await world.review("P1", 2) });
  await world.message("已交付");
  expect(await world.ask("@bot /flow save P1 周报")).toMatch(/存为流程「周报」[\s\S]*- 结论放最前[\s\S]*探子、墨客/);
  await world.ask("@bot /every 每周五 16:00 /flow 周报");
  await world.settled();
  expect(JSON.stringify(askedOf(world, "T1")?.body)).not.toContain("nothing_new");

  const before = [world.fromBot(), world.archived()];
  world.model.script = findsNothing;
  await moveTo("2025-03-07T16:00");
  await world.settled();
  await moveTo("2025-03-10T10:00");
  expect([world.fromBot(), world.archived()]).toEqual(before);
  expect(JSON.stringify(askedOf(world, "T3")?.body.tools)).toContain("nothing_new");
  expect([authors(world), world.status(3), world.status(4)]).toEqual([["T1", "T2", "T2", "T3", "T3"], "done", "done"]);
  expect(await world.ask("@bot /every")).toMatch(/上次（.*03-07.*P2）没有新内容：三家都没有发布/);
  expect(await world.ask("@bot /recall 三家")).not.toContain("T3");

  world.model.script = relayCrew;
  await moveTo("2025-03-14T16:00");
  await world.say("通过", { quote: await world.review("P3") });
  await world.message("P3 3月14日 · 周报\n", "已交付");
  expect(askedOf(world, "T3")?.brief).toContain("This is its first run.");
  expect(askedOf(world, "T5")?.brief).toMatch(/It last ran at .*2025-03-07 16:00/);
  expect(askedOf(world, "T6")?.brief).toContain("- 结论放最前");
  expect(askedOf(world, "T6", true)?.brief).toContain("- 结论放最前");
  expect([world.deliveries().length, world.files().at(-1)?.[1]]).toEqual([2, expect.stringMatching(/^T6 /)]);
  expect(await world.ask("@bot /every")).not.toContain("没有新内容");
  expect(world.bot().log()).not.toMatch(/"level":(?:50|"error")/);
});

test("one step's having nothing new hides no other step's news, and only repeated work can end so", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T08:00", {
    script: (asked) =>
      ["T1", "T4", "T5"].includes(asked.task) && !asked.isReview ? findsNothing(asked) : relayCrew(asked),
  });
  await world.ask("@bot /every 每周一 9:00 /flow parallel 竞品");
  await moveTo("2025-03-03T09:00");
  await world.say("通过", { quote: await world.review("P1") });
  await world.message("P1", "已交付");
  expect(world.files().map(([, text]) => text.slice(0, 2))).toEqual(expect.arrayContaining(["T2", "T3"]));

  await world.write("甲");
  await world.ask("@bot /every 今天 10:00 /research 乙");
  await moveTo("2025-03-03T10:00");
  await world.review("T5");
});

test("an agent that has read nothing, or only last time's result, or whose look failed, cannot end in silence", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T08:00");
  await world.ask("@bot /every 每天 9:00 /research 竞品动态");
  await moveTo("2025-03-03T09:00");
  await world.review("T1");
  const calls = [
    nothingNew(),
    call("read_file", { path: "out (last time).md" }),
    call("read_file", { path: "没有.md" }),
  ];
  world.model.script = (asked) =>
    asked.isReview
      ? relayCrew(asked)
      : ([...calls, nothingNew()][asked.step] ?? call("kanban_complete", { summary: asked.lastResult }));
  await moveTo("2025-03-04T09:00");
  expect((await world.review("T2")).text).toContain("looked at nothing");
});

test("a failure is never a quiet week: a watched page that will not open, a broken search, a provider that is down", async () => {
  let isUp = true;
  const server = createServer((_, response) =>
    response.writeHead(isUp ? 200 : 404, { "content-type": "text/plain" }).end("No releases this week. ".repeat(20)),
  );
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const site = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  let look = call("fetch_url", { url: `${site}/news` });
  const { world, moveTo } = await worldAt("2025-03-03T08:00", {
    config: { search: { provider: "searxng", url: site }, fetch: { allow_private: ["127.0.0.1"] } },
    script(asked) {
      if (asked.isReview) return relayCrew(asked);
      return [look, nothingNew(), call("kanban_complete", { summary: asked.lastResult })][asked.step];
    },
  });
  await world.ask(`@bot /every 每天 9:00 /research 看看 ${site}/news`);
  await moveTo("2025-03-03T09:00");
  await world.settled();
  expect([world.status(1), world.fromBot().length]).toEqual(["done", 1]);

  isUp = false;
  await moveTo("2025-03-04T09:00");
  expect((await world.review("T2")).text).toMatch(/could not read .*news/);
  look = call("web_search", { query: "发布" });
  await moveTo("2025-03-05T09:00");
  expect((await world.review("T3")).text).toContain("could not read anything");

  world.model.script = () => ({ status: 503, message: "down" });
  await moveTo("2025-03-06T09:00");
  await world.message("T4", "模型服务");
  world.model.script = findsNothing;
  await until(() => world.status(4) === "done");
  await world.message("T4", "没有新内容");
});
