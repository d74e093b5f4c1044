import { expect, onTestFinished, test } from "vitest";
import { type Asked, call, type Script, startModelServer } from "../support/model-server.ts";
import { needs } from "../support/needs.ts";
import { isPlanner, proposing, step } from "../support/planner.ts";
import { tempFolder } from "../support/temp.ts";
import { openRoom } from "./room.ts";
import { playJob } from "./week.ts";
import { WEEK } from "./week-cases.ts";
import { weekCrew } from "./week-crew.ts";

async function playWeek(script: Script) {
  const model = await startModelServer(script);
  onTestFinished(model.close);
  const env = { PATH: process.env.PATH, LARKCREW_HOME: tempFolder(), LARKCREW_MODEL_URL: model.url };
  const room = await openRoom({ ...env, LARKCREW_MODEL: "scripted" }, tempFolder());
  onTestFinished(room.close);
  const missed: Record<string, string[]> = {};
  const asked: Record<string, Asked[]> = {};
  for (const [name, job] of Object.entries(WEEK)) {
    missed[name] = (await playJob(room, job)).missed;
    asked[name] = model.requests.splice(0);
  }
  return { missed, asked };
}

test("a week's jobs can be done in one chat, and none's material reaches another's brief", {
  timeout: 180_000,
}, async (context) => {
  needs(context, "libreoffice");
  const { missed, asked } = await playWeek(weekCrew);
  expect(Object.entries(missed).filter(([, checks]) => checks.length > 0)).toEqual([]);

  expect(asked.sales.filter((one) => !isPlanner(one) && one.brief.includes("上半年销售.csv: sent by"))).toEqual([]);

  const material = { sales: "上半年销售", contract: "采购合同", deck: "招募说明", article: "绿豆糕" };
  for (const [name, requests] of Object.entries(asked)) {
    const whole = requests.flatMap((one) => (isPlanner(one) ? [] : one.brief)).join("\n\n");
    // Every brief names the chat's latest files and deliveries, which an agent may ask for.
    const index = /^## Lately in this chat.*(?:\n- .*)*/gm;
    const briefs = whole.replace(index, "");
    const carried = Object.entries(material).flatMap(([job, words]) => (briefs.includes(words) ? job : []));
    expect(carried).toEqual(name in material ? [name] : []);
  }
});

test("a crew that only says that it is done passes no job", { timeout: 120_000 }, async () => {
  const { missed } = await playWeek(
    proposing({ title: "工作", tasks: [step("工作", "writer")] }, ({ isReview }) =>
      isReview ? call("kanban_approve", { comment: "可以" }) : call("kanban_complete", { summary: "做好了" }),
    ),
  );
  expect(Object.keys(missed).filter((name) => missed[name].length === 0)).toEqual([]);
});
