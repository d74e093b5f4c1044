import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { MINIMUM_SCOPES } from "../../src/playground/index.ts";
import { FILE, MENDED, PRICE } from "../support/model-server.ts";
import { MODEL_KEY, startWorld, TRANSPORTS, type World } from "../support/world.ts";

async function expectOneDeliveryOfVersion2(world: World) {
  await world.message("已交付");
  await world.settled();
  expect(world.deliveries()).toHaveLength(1);
  expect(world.deliveries()[0]?.mentioned).toEqual([world.requester.openId]);
  expect(world.files()).toEqual([[FILE, MENDED + PRICE]]);
  expect(Object.values(world.archived())).toEqual([MENDED + PRICE]);
  // One live card, a review card for each version, the delivery and its file.
  expect(world.fromBot().map(({ type }) => type)).toEqual([...Array(4).fill("interactive"), "file"]);
}

test.for(TRANSPORTS)("from /write to an approved delivery, by replies (%s)", async (transport) => {
  const world = await startWorld({ built: true, transport });
  await world.say("早上好");
  const command = await world.say("@bot /write 产品介绍");

  const first = await world.review("T1", 1);
  const [live] = world.fromBot();
  expect(live).toMatchObject({ parentId: command.id, text: expect.stringContaining("T1 产品介绍") });
  expect(first.text).toContain("云雀笔记是一款轻快的团队笔记。");
  expect(first.text).toMatch(/包拯的意见\s+通读过，文字已理顺/);
  expect(first.text).toContain("引用本卡片回复「通过」「改 哪里」或「驳回：理由」");
  expect(first).toMatchObject({ buttons: ["通过", "修改", "驳回"], mentioned: [world.requester.openId] });
  expect(world.deliveries()).toEqual([]);

  await world.say("驳回：要写上价格", { quote: first });
  const second = await world.review("T1", 2);
  const rewrite = world.model.requests.findLast(({ isReview }) => !isReview);
  expect(rewrite?.system).toContain("You are the crew's writer");
  expect(rewrite?.brief).toMatch(/^## Changes requested.*\n- .*要写上价格\n\n# Task T1/);
  expect(second.text).toMatch(/相比第 1 版的改动\s+修改要求：要写上价格\s+＋ 每人每月 29 元。/);

  await world.say("通过", { quote: second });
  await expectOneDeliveryOfVersion2(world);
  expect(world.fromBot()[0]).toMatchObject({ id: live?.id, text: expect.stringContaining("已交付") });
  expect(world.fromBot().flatMap(({ buttons }) => buttons)).toEqual([]);
  expect(Object.keys(world.archived())[0]).toMatch(
    new RegExp(`^${world.feishu.group.id}/\\d{4}-\\d\\d-\\d\\d/T1 产品介绍/${FILE}$`),
  );

  const shown = JSON.parse((await world.cli("kanban", "show", "T1", "--json")).stdout);
  expect(shown.task).toMatchObject({ id: "T1", status: "done", assignee: "writer", priority: 50 });
  expect(shown.comments.map(({ author, body }) => [author, body])).toEqual([
    ["writer", "产品介绍写好了"],
    ["reviewer", "通读过，文字已理顺"],
    [world.requester.openId, "要写上价格"],
    ["writer", "产品介绍写好了"],
    ["reviewer", "通读过，文字已理顺"],
    [world.requester.openId, ""],
  ]);

  expect(await world.bot().stop()).toBe(0);
  expect(world.model.requests[0]?.authorization).toBe(`Bearer ${MODEL_KEY}`);
});

test.for(TRANSPORTS)("the same story with buttons (%s)", async (transport) => {
  const world = await startWorld({ built: true, transport });
  world.feishu.switches.earlyPatch = "reverted";
  const first = await world.write();
  expect((await world.click(first, "驳回", { reason: " " })).toast).toEqual({
    type: "warning",
    content: "请先写下哪里要改",
  });
  expect((await world.click(first, "驳回", { reason: "要写上价格" })).toast?.type).toBe("success");
  const second = await world.review("T1", 2);
  expect((await world.click(second, "通过")).toast).toEqual({ type: "success", content: "T1 已通过" });
  await expectOneDeliveryOfVersion2(world);
});

test.for(TRANSPORTS)("the same story where only @mentions reach the bot (%s)", async (transport) => {
  const world = await startWorld({ built: true, transport });
  world.feishu.scopes.clear();
  for (const scope of MINIMUM_SCOPES) world.feishu.scopes.add(scope);
  await world.say("早上好");
  const first = await world.write();
  expect(first.text).toContain("「@Larkcrew 通过 T1」「@Larkcrew 改 T1 哪里」或「@Larkcrew 驳回 T1 理由」");
  await world.say("@bot 驳回：要写上价格", { quote: first });
  await world.review("T1", 2);
  await world.say("@bot 通过");
  await expectOneDeliveryOfVersion2(world);
});

test("a request costs at most 15 Feishu calls with start-up, one more for a new name, and an idle bot makes none", async () => {
  // The dearest case: every stage lasts long enough for its own card edit, and the file is too long to preview.
  const long = "这是很长的一段。\n\n".repeat(2000);
  const world = await startWorld({
    built: true,
    config: { plans: { resume_cron: "* * * * * *" } },
    async script({ isReview, step }) {
      if (step === 0) await sleep(900);
      return !isReview && step === 0 ? { calls: [["write_file", { path: FILE, content: long }]] } : undefined;
    },
  });
  const card = await world.write();
  await world.settled();
  await world.say("通过", { quote: card });
  await world.message("已交付");
  await world.settled();
  expect(world.files()).toEqual([[FILE, long]]);
  expect(world.feishu.copies().map(({ markdown }) => markdown)).toEqual([long]);
  const spent = [world.feishu.calls.length, world.model.requests.length];
  expect(world.feishu.calls.filter(({ path }) => /\/chats\/\w+\/members$/.test(path))).toHaveLength(1);
  expect(spent[0]).toBeLessThanOrEqual(15 + 1);

  await sleep(2500);
  expect([world.feishu.calls.length, world.model.requests.length]).toEqual(spent);
});

test("a form's click that comes with only its button's name counts all the same", async () => {
  const world = await startWorld();
  world.feishu.switches.submitSendsValue = false;
  await world.click(await world.write("产品介绍"), "驳回", { reason: "要写上价格" });
  await world.click(await world.review("T1", 2), "通过");
  await expectOneDeliveryOfVersion2(world);
});
