import { expect, test } from "vitest";
import { call, FILE, forever, MENDED, PRICE } from "../support/model-server.ts";
import { obliging } from "../support/planner.ts";
import { startWorld, until } from "../support/world.ts";

const briefs = (world, isReview: boolean) =>
  world.model.requests.filter((asked) => asked.step === 0 && asked.isReview === isReview).map(({ brief }) => brief);
const rounds = (world) => world.store.values("SELECT state FROM rounds");

test("the 修改 button tweaks; the author is told to leave the rest, and the reviewer to check only that", async () => {
  const world = await startWorld();
  const card = await world.write();
  expect((await world.click(card, "修改")).toast?.type).toBe("warning");
  // The old card says so only until the new version comes, so the author waits for that.
  world.model.script = () => world.message("第 1 版 · 修改中").then(() => (world.model.script = undefined));
  await world.click(card, "修改", { reason: "要写上价格" });
  expect((await world.review("T1", 2)).text).toContain("修改要求：要写上价格");
  expect(briefs(world, false)[1]).toMatch(/要写上价格.*change only what is asked/s);
  expect(briefs(world, true)[1]).toMatch(/Only a tweak.*- 要写上价格.*\+每人每月 29 元/s);
  expect(briefs(world, true)[0]).not.toContain("Only a tweak");
});

test.for(["author", "reviewer"])("a tweak that comes while the %s is at the last one joins its round", async (busy) => {
  const world = await startWorld();
  const card = await world.write();
  const before = world.model.requests.length;
  world.model.script = ({ isReview }) => (isReview === (busy === "reviewer") ? forever() : undefined);
  await world.say("改 标题短一点", { quote: card });
  await until(() => world.model.requests.slice(before).some(({ isReview }) => isReview === (busy === "reviewer")));
  world.model.script = undefined;
  expect(await world.ask("@bot 改 要写上价格")).toContain("T1 按这个修改");
  expect((await world.review("T1", 2)).text).toMatch(/标题短一点.*要写上价格/s);
  await world.settled();
  expect(rounds(world)).toEqual(["rejected", "open"]);
  expect(briefs(world, true).at(-1)).toMatch(/- 标题短一点\n- 要写上价格/);
});

test("a tweak under an older card changes the latest version; one by a bystander changes nothing", async () => {
  const world = await startWorld();
  const first = await world.write();
  await world.say("改 要写上价格", { quote: first });
  await world.review("T1", 2);
  expect(await world.ask("改 全删了", { quote: first, from: world.colleague })).toContain("T1");
  expect(await world.ask("改", { quote: first })).toContain("哪里要改");
  expect(rounds(world)).toEqual(["rejected", "open"]);
  await world.say("改：语气轻松点", { quote: first });
  await world.review("T1", 3);
});

test("with several to choose from the bot asks, and before a first version it is a comment", async () => {
  const world = await startWorld();
  await world.write("一");
  await world.write("二");
  expect(await world.ask("@bot 改 短一点")).toMatch(/T1 一\nT2 二/);
  world.model.script = forever;
  await world.ask("@bot /write 三");
  await world.ask("@bot 改 T3 短一点");
  expect([rounds(world), world.comments(3)]).toEqual([["open", "open"], ["note: 短一点"]]);
});

test("a remark that the planner leaves alone is offered as a tweak, once", async () => {
  const world = await startWorld();
  const card = await world.write();
  await world.ask("好的", { quote: card });
  expect(world.fromBot().at(-1)?.buttons).toEqual([]);
  await world.ask("要写上价格", { quote: card });
  const offer = await world.message("军师收到");
  await world.click(offer, "按这个修改 T1", undefined, world.colleague);
  await world.message("军师收到", "只有发起人");
  await world.click(offer, "按这个修改 T1");
  await world.review("T1", 2);
  expect((await world.click(offer, "按这个修改 T1")).toast?.type).toBe("error");
  expect(rounds(world)).toEqual(["rejected", "open"]);
});

test.for([
  "用 v1",
  "用 V1 版本吧，谢谢",
  "用第1个版本",
  "@bot 还是用第一版吧",
  "@bot T1 用V1",
  "@bot /restore T1 v1",
  "@bot use v1",
])("%s brings a version back as a new round, with no model call", async (words) => {
  const world = await startWorld();
  await world.say("改 要写上价格", { quote: await world.write() });
  const second = await world.review("T1", 2);
  const calls = world.model.requests.length;
  expect(await world.ask("用 v7", { quote: second })).toContain("没有第 7 版");
  await world.say(words, words.startsWith("@") ? {} : { quote: second });
  const third = await world.review("T1", 3);
  expect(third.text).toContain("恢复自第 1 版");
  await world.click(third, "通过");
  await world.message("已交付");
  expect([world.files(), world.model.requests.length]).toEqual([[[FILE, MENDED]], calls]);
});

test("a person's own version is not edited or sent back, whatever the reviewer agent tries", async () => {
  const world = await startWorld();
  const card = await world.write();
  expect(await world.ask("定稿", { quote: card })).toContain("通过 T1");
  world.model.script = ({ step }) =>
    step === 0
      ? call("write_file", { path: FILE, content: "改掉" })
      : call("kanban_request_changes", { reason: "价格存疑" });
  const file = await world.feishu.attach({ from: world.colleague, name: "产品介绍.v1.md", bytes: Buffer.from(PRICE) });
  await world.say("定稿 T1", { quote: file, from: world.colleague });
  const second = await world.review("T1", 2);
  expect(second.text).toMatch(new RegExp(`${world.colleague.name} 的定稿.*未通过.*价格存疑`, "s"));
  await world.click(second, "通过");
  await world.message("已交付");
  expect(world.files()).toEqual([[FILE, PRICE]]);
  expect(await world.ask("定稿 T1", { quote: file, from: world.colleague })).not.toContain("已作为");
});

test("补充 reaches work under way, and once that is written offers a tweak", async () => {
  const world = await startWorld();
  const { promise, resolve } = held();
  world.model.script = ({ step, isReview }) => (step === 0 && !isReview ? promise : undefined);
  await world.ask("@bot /write 产品介绍");
  const file = await world.feishu.attach({ from: world.colleague, name: "价格.txt", bytes: Buffer.from("29 元") });
  expect(await world.ask("补充 T1", { quote: file, from: world.colleague })).toContain("已补充给 T1");
  resolve(undefined);
  await world.review();
  expect(JSON.stringify(world.model.requests.findLast(({ isReview }) => !isReview)?.messages)).toContain("价格.txt");
  await world.ask("补充 T1", { quote: await world.say("要写上价格", { from: world.colleague }) });
  await world.click(await world.message("已经写完了"), "按这个修改");
  expect((await world.review("T1", 2)).text).toContain("29 元");
});

function held() {
  let resolve: (value: undefined) => void = () => {};
  const promise = new Promise<undefined>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

test.for(["修改：按 29 元写", "补充：价格是 29 元"])("%s, unquoted, answers an agent's question", async (words) => {
  const world = await startWorld();
  const chat = world.feishu.directChat(world.requester);
  world.model.script = () => call("kanban_block", { reason: "价格是多少？" });
  await world.say("/write 产品介绍", { chat });
  await world.messageIn(chat, "价格是多少");
  await world.settled();
  world.model.script = obliging;
  await world.say(words, { chat });
  await until(() => world.comments().includes(`answer: ${words}`));
});

test.for(["补充：受众是学生", "改 给学生看"])("%s answers the planner, and reopens no delivery", async (words) => {
  const world = await startWorld();
  const chat = world.feishu.directChat(world.requester);
  await world.say("/write 产品介绍", { chat });
  await world.click(await world.review("T1", 1, chat), "通过");
  world.model.script = () => call("kanban_block", { reason: "写给谁看？" });
  await world.say("做个发布会方案", { chat });
  await world.messageIn(chat, "写给谁看");
  await world.ask(words, { chat });
  await world.settled();
  expect([world.status(), world.model.requests.at(-1)?.brief]).toEqual(["done", expect.stringContaining(words)]);
});

test("talk that begins like a command changes nothing", async () => {
  const world = await startWorld();
  const card = await world.write();
  for (const words of ["改天再看", "补充一下，我下午看", "定稿了吗", "用 v1 的标题", "改得不错", "定稿 T1 了吗？"])
    await world.ask(words, { quote: card });
  const file = await world.feishu.attach({ from: world.colleague, name: "稿.md", bytes: Buffer.from(PRICE) });
  await world.ask("定稿 T1 了吗？", { quote: file });
  await world.settled();
  expect(rounds(world)).toEqual(["open"]);
});

test("定稿 in the work's own thread does not make the brief its next version", async () => {
  const world = await startWorld();
  const brief = await world.feishu.attach({ from: world.requester, name: "需求.md", bytes: Buffer.from("需求") });
  await world.write("按这份写", { inThread: brief.id });
  expect(await world.ask("定稿", { inThread: brief.id })).toContain("通过 T1");
  expect(rounds(world)).toEqual(["open"]);
});
