import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import type { CallName, Chat, CloudDocument, Fault } from "../../src/playground/index.ts";
import { call, FILE } from "../support/model-server.ts";
import { startWorld, until, type World, type WorldOptions } from "../support/world.ts";

const LONG = `# 产品介绍\n\n${"云雀笔记让团队把想法写在一处。\n\n".repeat(400)}最后一句。\n`;
const BUTTON = "查看全文";

async function longWorld(options: WorldOptions = {}) {
  const world = await startWorld({
    script: ({ isReview, step, brief }) =>
      !isReview && step === 0 && !brief.includes("短文")
        ? call("write_file", { path: FILE, content: LONG + (brief.includes("再改改") ? "改过了。" : "") })
        : undefined,
    ...options,
  });
  const admin = world.feishu.addPerson("管理员");
  world.store.run("INSERT INTO admins VALUES (?, ?, 0)", admin.openId, world.playground.credentials.appId);
  return Object.assign(world, { hints: () => world.fromBot(world.feishu.directChat(admin)).map(({ text }) => text) });
}

function expectDocx(world: World, name = "产品介绍.v1.docx", chat?: Chat) {
  const messages = world.fromBot(chat);
  const at = messages.findIndex(({ file }) => file?.name === name);
  const xml = unzipSync(messages[at]?.file?.bytes as Buffer)["word/document.xml"] as Uint8Array;
  expect(strFromU8(xml)).toContain("最后一句");
  expect(messages.slice(at).find(({ text }) => text.includes("待审核"))?.buttons).not.toContain(BUTTON);
}

const briefs = (world: World) =>
  world.model.requests.filter(({ isReview, step }) => !isReview && step === 0).map(({ brief }) => brief);

test("each version has one copy, whose open comments lead the next brief, and the files are the delivery", async () => {
  const world = await longWorld();
  const { feishu, requester, colleague } = world;
  const card = await world.write();
  const copy = feishu.copies()[0] as CloudDocument;
  expect(copy).toMatchObject({ title: "T1 产品介绍（第 1 版）", markdown: LONG, collaborators: [feishu.group.id] });
  expect([card.buttons.includes(BUTTON), JSON.stringify(card.content).includes(copy.url)]).toEqual([true, true]);
  expect(await (await fetch(copy.url)).text()).toContain("最后一句");
  expect(world.files()).toEqual([]);

  feishu.limits.itemsPerPage = 1;
  feishu.addComment(copy, {
    from: colleague,
    quote: "最后一句",
    text: "太平",
    replies: [{ from: requester, text: "同意" }],
  });
  feishu.addComment(copy, { from: colleague, text: "已经解决的", isSolved: true });
  feishu.addComment(copy, { from: requester, text: "加个例子" });
  await world.say("驳回 再改改", { quote: card });
  const second = await world.review("T1", 2);
  const taken = world.store.all("SELECT author, kind, body FROM comments WHERE body LIKE '对第%'");
  expect(taken).toEqual([
    {
      author: colleague.openId,
      kind: "rejection",
      body: expect.stringMatching(/“最后一句”的评论：太平\n.*回复：同意$/),
    },
    { author: requester.openId, kind: "rejection", body: "对第 1 版全文的评论：加个例子" },
  ]);
  expect(briefs(world)[1]?.split("\n# ")[0]).toContain("太平");
  expect(feishu.copies()).toHaveLength(2);
  await world.click(second, "通过");
  await world.message("已交付");
  await world.settled();
  expect(world.files()).toEqual([[FILE, `${LONG}改过了。`]]);
  expect(world.hints()).toEqual([]);
});

test("in a direct chat the copy is shared with the person", async () => {
  const world = await longWorld();
  const card = await world.write("产品介绍", { chat: world.feishu.directChat(world.requester) });
  expect(card.buttons).toContain(BUTTON);
  expect(world.feishu.copies()[0]?.collaborators).toEqual([world.requester.openId]);
});

test.each(["docs:document.media:upload", "docs:document:import", "docs:permission.member:create"])(
  "without %s a DOCX comes before the card, and admins get one hint",
  async (scope) => {
    const world = await longWorld();
    world.feishu.scopes.delete(scope);
    await world.say("驳回 再改改", { quote: await world.write() });
    await world.review("T1", 2);
    await world.answered();
    expectDocx(world);
    expectDocx(world, "产品介绍.v2.docx");
    expect(world.hints()).toEqual([expect.stringContaining(scope)]);
  },
);

test.each(["failed", "truncated"] as const)("an import that is %s gives a DOCX", async (result) => {
  const world = await longWorld();
  world.feishu.switches.importResult = result;
  await world.write();
  await world.answered();
  expectDocx(world);
  expect(world.hints()).toEqual([expect.stringContaining("没能生成")]);
});

test("a stalled import holds up no other chat, and a DOCX that cannot be sent stops approval", async () => {
  const world = await longWorld();
  const { feishu } = world;
  feishu.switches.importResult = "waiting";
  await world.say("@bot /write 产品介绍");
  await until(() => feishu.calls.filter(({ name }) => name === "getImport").length > 1);
  await world.write("短文", { chat: feishu.addGroup() });
  expect(world.fromBot().some(({ text }) => text.includes("第 1 版 · 待审核"))).toBe(false);
  await world.say("@bot 通过 T1");
  await until(() => !world.store.value("SELECT 1 FROM inbox WHERE state <> 'done'"));
  expect(world.store.value("SELECT state FROM rounds WHERE id = 1")).toBe("open");
  feishu.scopes.delete("im:resource");
  world.clock.skew += 31_000;
  await world.click(await world.review(), "通过");
  await world.answered();
  expect(world.store.value("SELECT state FROM rounds WHERE id = 1")).toBe("open");
  feishu.scopes.add("im:resource");
  await world.ask("@bot /retry T1");
  expect(world.files().map(([name]) => name)).toEqual(["产品介绍.v1.docx"]);
});

const lost: Fault = { afterAccepting: () => {}, loseAnswer: true };

test("passing faults never make a second document", async () => {
  const world = await longWorld();
  const faults: Partial<Record<CallName, Fault[]>> = {
    uploadMedia: [lost],
    startImport: [{ code: 99991400 }],
    getImport: [{ drop: true }],
    addCollaborator: [lost],
  };
  world.feishu.intercept(({ name }) => faults[name]?.shift());
  const card = await world.write();
  expect([card.buttons.includes(BUTTON), world.feishu.copies().length]).toEqual([true, 1]);
  faults.startImport = [lost];
  await world.say("驳回 再改改", { quote: card });
  await world.review("T1", 2);
  expectDocx(world, "产品介绍.v2.docx");
  expect(world.feishu.copies()).toHaveLength(2);
});

test("a kill during the import or the fetching of comments doubles nothing", async () => {
  const world = await longWorld({ built: true });
  const { feishu } = world;
  const killAt = (wanted: CallName) =>
    new Promise<void>((resolve) => {
      const stop = feishu.intercept(({ name }) =>
        name === wanted ? { afterAccepting: () => world.bot().kill().then(stop).then(resolve) } : undefined,
      );
    }).then(world.start);
  await Promise.all([killAt("getImport"), world.say("@bot /write 产品介绍")]);
  const card = await world.review();
  expect([card.buttons.includes(BUTTON), feishu.copies().length]).toEqual([true, 1]);
  feishu.addComment(feishu.copies()[0] as CloudDocument, { from: world.colleague, text: "加个例子" });
  await Promise.all([killAt("listComments"), world.say("驳回 再改改", { quote: card })]);
  await world.review("T1", 2);
  expect(world.comments().filter((line) => line.includes("加个例子"))).toHaveLength(1);
});

test.each(["scope", "outage"])(
  "comments that cannot be fetched (%s) stop nothing, and the chat hears once",
  async (cause) => {
    const world = await longWorld();
    if (cause === "scope") world.feishu.scopes.delete("docs:document.comment:read");
    else world.feishu.intercept(({ name }) => (name === "listComments" ? { drop: true } : undefined));
    await world.say("驳回 再改改", { quote: await world.write() });
    await world.review("T1", 2);
    await world.answered();
    expect(world.fromBot().filter(({ text }) => text.includes("没能读到 T1 第 1 版"))).toHaveLength(1);
    expect(world.hints()).toHaveLength(cause === "scope" ? 1 : 0);
  },
);

test("comments join a tweak as tweaks", async () => {
  const world = await longWorld();
  const card = await world.write();
  world.feishu.addComment(world.feishu.copies()[0] as CloudDocument, { from: world.colleague, text: "加个例子" });
  await world.say("改 再改改", { quote: card });
  await world.review("T1", 2);
  expect(world.comments()).toContain("tweak: 对第 1 版全文的评论：加个例子");
  expect(briefs(world)[1]?.split("\n# ")[0]).toContain("加个例子");
});

test("the oldest copies are deleted before the folder is full, but never one that is under review", async () => {
  const world = await longWorld({ config: { feishu: { copies_kept: 2 } } });
  const { feishu } = world;
  feishu.limits.documentsPerFolder = 3;
  const kept = () => feishu.copies().map(({ title }) => title.split(" ")[0]);
  await world.write();
  await world.click(await world.write(), "通过");
  feishu.scopes.delete("space:document:delete");
  await world.click(await world.write(), "通过");
  await world.answered();
  expect([kept(), world.hints()]).toEqual([["T1", "T2", "T3"], [expect.stringContaining("space:document:delete")]]);

  feishu.scopes.add("space:document:delete");
  expect((await world.write()).buttons).toContain(BUTTON);
  expect(kept()).toEqual(["T1", "T4"]);
});
