import { expect, test } from "vitest";
import { isPlanner, planning } from "../support/planner.ts";
import { startWorld, type World } from "../support/world.ts";

const briefOf = (world: World, task: string, isReview = false) =>
  world.model.requests.find((asked) => asked.task === task && asked.isReview === isReview)?.brief;

test("a saved flow is its chat's own, and is shown, changed and removed by whoever may set the reviewers", async () => {
  const world = await startWorld({ script: planning(() => ({ text: "有这些流程" })) });
  const from = world.colleague;
  await world.ask("@bot /role 法务 审合同");
  await world.say("@bot /法务 看采购合同");
  const review = await world.review("T1");
  expect(await world.ask("@bot /flow save T1 审合同")).toContain("还没有通过审核的结果");
  await world.say("通过", { quote: review });
  await world.settled();
  expect(await world.ask("@bot /flow save T1 审合同", { from })).toContain("只有群主或管理员");
  expect(await world.ask("@bot 流程 保存 T1 为「审合同」")).toContain("已把 T1 存为流程「审合同」");
  expect(await world.ask("@bot /flow", { from })).toContain("审合同（这里专用）");
  expect(await world.ask("@bot /role remove 法务")).toMatch(/还在用.*\/flow 审合同/);

  const chat = world.feishu.addGroup();
  for (const text of ["/flow", "/flow show 审合同", "/flow 审合同 甲", "/flow save T1 别人的"])
    expect(await world.ask(`@bot ${text}`, { chat }), text).not.toMatch(/采购|专用|已把/);
  for (const saying of [{ chat }, {}]) await world.say("@bot 有哪些流程？", saying).then(world.settled);
  expect(world.model.requests.filter(isPlanner).map(({ brief }) => /^- 审合同: /m.test(brief))).toEqual([false, true]);

  for (const text of ["edit 审合同 随便", "remove 审合同"])
    expect(await world.ask(`@bot /flow ${text}`, { from })).toContain("只有群主或管理员");
  await world.ask("@bot /flow edit 审合同 列出每条的风险等级");
  await world.say("@bot /flow 审合同看租赁合同", { from });
  expect((await world.review("P1")).text).toContain("看租赁合同");
  expect(briefOf(world, "T2", true)).toMatch(/Acceptance criteria\n.*\n- 列出每条的风险等级/);

  expect(briefOf(world, "T2")).toContain("只按靠后的那条做");
  const words = await world.ask("@bot /flow show 审合同", { from });
  expect(words).toMatch(/第 1 步，法务：（本次目标）[\s\S]*风险等级/);
  expect(words).not.toMatch(/assignee|\{goal\}/);

  // Its file can be sent back edited.
  await world.say("@bot /flow show 审合同 文件", { from });
  await world.settled();
  const shown = world.files().find(([name]) => name === "审合同.yaml")[1];
  const quoting = async (text: string) => ({
    quote: await world.feishu.attach({ from, name: "流程.yaml", bytes: Buffer.from(text) }),
  });
  expect(await world.ask("@bot /flow edit 审合同", await quoting(shown.replace("法务", "墨客")))).toContain(
    "各步由谁来做：墨客",
  );
  const withCommand = "tasks: [{ key: a, assignee: coder, title: 甲, verify: 'true' }]";
  expect(await world.ask("@bot /flow edit 审合同", await quoting(withCommand))).toContain("不能运行命令");

  await world.ask("@bot /every 每天 9:00 /flow 审合同");
  expect(await world.ask("@bot /flow 审合同 删除")).toMatch(/还在用.*S1/);
  await world.ask("@bot /every S1 删除");
  expect(await world.ask("@bot /flow 审合同 删除")).toMatch(/已删除「审合同」[\s\S]*风险等级/);
  expect(await world.ask("@bot /flow")).not.toContain("审合同");
});
