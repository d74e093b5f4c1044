import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { startApp } from "../../src/app.ts";
import { createLog } from "../../src/base/log.ts";
import { locate, openRuntime } from "../../src/runtime.ts";
import { migrations } from "../../src/store/migrations.ts";
import { MENDED, startModelServer } from "../support/model-server.ts";
import { isPlanner, withObligingPlanner } from "../support/planner.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { until } from "../support/world.ts";

// Each home was left by its release in the middle of five things, with its playground's chat: see make-open-work.ts.

const HOMES = join(import.meta.dirname, "open-work");

test("every format has a home with open work", () => {
  expect(readdirSync(HOMES)).toEqual(migrations.map((_, at) => `format-${at + 1}.zip`));
});

test.for(readdirSync(HOMES))("%s carries on from the cards that people already have", async (name) => {
  const home = writeFiles(tempFolder(), unzipSync(readFileSync(join(HOMES, name))) as never);
  const before = new Database(join(home, "larkcrew.db"));
  const [leftAt, dueAt] = before
    .prepare("SELECT max(created_at), (SELECT next_at FROM schedules) FROM events")
    .raw()
    .get();
  before.close();
  // The clock goes on from where the release stopped, whatever the year is now.
  let skew = leftAt + 60_000 - Date.now();
  const model = await startModelServer(withObligingPlanner());
  writeFiles(home, { "config.yaml": 'plans: { resume_cron: "* * * * * *" }' });
  const env = { LARKCREW_HOME: home, LARKCREW_PORT: "0", LARKCREW_MODEL_URL: model.url, LARKCREW_MODEL: "scripted" };
  const runtime = await openRuntime(locate(env, home), () => Date.now() + skew);
  const app = await startApp(runtime, createLog("silent", []));
  onTestFinished(async () => {
    await app.stop();
    model.close();
    runtime.board.store.close();
  });
  const { feishu } = app.playground;
  const [from] = feishu.people;
  const shown = (...words: string[]) =>
    until(() => feishu.messages().findLast(({ fromBot, text }) => fromBot && words.every((one) => text.includes(one))));
  const reply = async (words: string, text: string) => feishu.say({ from, text, quote: (await shown(words)).id });
  const tap = async (words: string, label: string) => feishu.click({ from, messageId: (await shown(words)).id, label });

  await tap("第 1 版 · 待审核", "通过");
  const delivered = await until(() => feishu.messages().find(({ file }) => file)?.file);
  expect(delivered.bytes.toString()).toBe(MENDED);

  await reply("招什么岗位？", "招一名会计");
  await shown("招聘启事", "第 1 版 · 待审核");
  expect(model.requests.findLast(({ isReview }) => !isReview)?.brief).toContain("招一名会计");

  await tap("计划草稿", "开始");
  await shown("P1 ", "第 1 版 · 待审核");

  await reply("预算多少？", "五万以内");
  const { brief } = await until(() => model.requests.find((one) => isPlanner(one) && one.brief.includes("五万以内")));
  expect(brief).toMatch(/帮我想想年会怎么办[\s\S]*预算多少？/);
  await shown("军师收到");

  skew = dueAt - Date.now();
  await shown("日报", "第 1 版 · 待审核");
});
