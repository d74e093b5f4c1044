import { expect, test } from "vitest";
import { makeDocx } from "../../src/documents/make/docx/docx.ts";
import { call, FILE } from "../support/model-server.ts";
import { startWorld, until } from "../support/world.ts";

test("a content team's week: a document, two tweaks, a colleague's Word file, two signatures, one delivery", async () => {
  let release = () => {};
  const secondTweak = new Promise<undefined>((resolve) => {
    release = () => resolve(undefined);
  });
  const world = await startWorld({
    built: true,
    script({ isReview, step, brief, lastResult }) {
      if (isReview && brief.includes("A person wrote this version"))
        return step === 0
          ? call("read_file", { path: "产品介绍.docx" })
          : call("kanban_approve", { comment: lastResult.includes("同事重写") ? "读过 Word 版" : "读不了" });
      if (isReview) return call("kanban_approve", { comment: "看过了" });
      if (brief.includes("标题短一点") && !brief.includes("加上价格")) return secondTweak;
      if (brief.includes("加上价格"))
        return step === 0
          ? call("edit_file", { path: FILE, old: "# 云雀笔记秋季新版介绍", new: "# 云雀笔记\n\n每月 29 元。" })
          : undefined;
      if (step === 0) return call("read_file", { path: "秋季简报.md" });
      return step === 1
        ? call("write_file", { path: FILE, content: `# 云雀笔记秋季新版介绍\n\n${lastResult}` })
        : undefined;
    },
  });
  const { feishu, requester, colleague } = world;
  const [lead, boss] = [feishu.addPerson("组长"), feishu.addPerson("老板")];
  feishu.leave(feishu.group, boss);
  await world.ask("@bot /reviewers @组长 然后 @老板");

  const { url } = feishu.addDocument({ title: "秋季简报", markdown: "主打离线同步。", owner: requester });
  const first = await world.write(`按这份简报写产品介绍 ${url}`);
  expect(first.text).toContain("主打离线同步");

  await world.say("改 标题短一点", { quote: first, from: lead });
  await until(() => world.model.requests.some(({ brief }) => brief.includes("标题短一点")));
  await world.ask("改 加上价格", { quote: first, from: lead });
  release();
  expect((await world.review("T1", 2)).text).toMatch(/每月 29 元.*主打离线同步.*标题短一点、加上价格/s);

  const { bytes } = await makeDocx("# 云雀笔记\n\n同事重写的一段。", () => Buffer.alloc(0));
  const word = await feishu.attach({ from: colleague, name: "产品介绍.docx", bytes });
  await world.say("定稿 T1", { quote: word, from: colleague });
  const third = await world.review("T1", 3);
  expect(third.text).toMatch(new RegExp(`${colleague.name} 的定稿.*读过 Word 版`, "s"));

  await world.click(third, "通过", undefined, lead);
  const bossChat = feishu.directChat(boss);
  const own = await world.review("T1", 3, bossChat);
  await world.settled();
  expect(world.deliveries()).toEqual([]);
  expect(world.fromBot(bossChat).map(({ file }) => file?.name)).toEqual(["产品介绍.v3.docx", undefined]);

  await world.restart();
  await world.say("通过", { quote: own, from: boss });
  await world.message("已交付");
  await world.settled();
  const all = world.fromBot();
  const delivered = all.slice(all.findIndex(({ id }) => id === world.deliveries()[0]?.id) + 1);
  expect(world.deliveries()).toHaveLength(1);
  expect(delivered.map(({ file }) => file)).toEqual([{ name: "产品介绍.docx", bytes: Buffer.from(bytes) }]);
});
