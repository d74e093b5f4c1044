import { expect, test } from "vitest";
import { changedParts, p, run, textIn, textOf, word } from "../documents/edit/support.ts";
import type { Call } from "../support/model-server.ts";
import { startWorld, until, type World } from "../support/world.ts";

const RED = '<w:color w:val="C80000"/>';
const DONE: Call = ["kanban_complete", { summary: "改好了" }];
const APPROVE: Call = ["kanban_approve", { comment: "可以" }];

/** Each run takes the next list, one call a step. */
async function startWith(...runs: Call[][]) {
  const results: string[] = [];
  let calls: Call[] = [];
  const world = await startWorld({
    script({ step, lastResult }) {
      if (step === 0) calls = runs.shift();
      else results.push(lastResult);
      return { calls: [calls[step]] };
    },
  });
  return { world, results };
}

const attach = (world: World, name: string, bytes: Buffer) =>
  world.feishu.attach({ from: world.requester, name, bytes });
const delivered = (world: World, name: string) =>
  until(() => world.feishu.messages().find(({ fromBot, file }) => fromBot && file?.name === name)?.file.bytes);

test("a person's contract cannot be made anew, and comes back with tracked changes that the card shows", async () => {
  const path = "合同.docx";
  const contract = word(p("服务合同") + p("签订后5个工作日内付款。") + p(run("违约金20%", RED)), {
    header: `<w:hdr>${p("山岚")}</w:hdr>`,
  });
  const remake: Call = ["make_docx", { path, markdown: "# 合同" }];
  const { world, results } = await startWith(
    [remake, ["edit_file", { path, old: "5个", new: "15个" }], DONE],
    [remake, ["edit_file", { path, old: "20%", comment: "偏高" }], APPROVE],
    [remake, ["edit_file", { path, old: "20%", new: "10%" }], DONE],
    [APPROVE],
  );
  const first = await world.write("付款改为 15 天", { quote: await attach(world, path, contract) });
  expect(first.text).toMatch(/相比原件的改动.*－ 签订后5个工作日内付款。.*＋ 签订后15个工作日内付款。/s);
  expect(JSON.stringify(first)).toContain("签订后<font color='green'>15</font>个工作日");
  const { brief } = world.model.requests.find(({ isReview }) => isReview);
  expect(brief).toMatch(/Editing in place.*签订后5个工作日内付款。 → 签订后15个/s);
  await world.say("@bot /revise T1 违约金改为 10%");
  const second = await world.review("T1", 2);
  expect(second.text).toMatch(/相比第 1 版的改动.*－ 违约金20%.*＋ 违约金10%/s);
  expect(second.text).not.toContain("签订后");
  expect(results.filter((result) => /person's own file.*edit_file/.test(result))).toHaveLength(3);

  await world.click(second, "通过");
  const result = await delivered(world, path);
  expect(await textOf(result)).toMatch(/\{--5--\}\{\+\+15\+\+\}.*Comment by 包拯: 偏高/s);
  expect(textIn(result, RED)).toBe("违约金10%");
  expect(changedParts(contract, result)).not.toContain("word/header.xml");
  expect(results).toContainEqual(expect.stringContaining('now reads "签订后15个工作日内付款。"'));
  const delivery = world.feishu.messages().findLast(({ text }) => text.includes("📎 合同.docx"));
  for (const { text } of [second, delivery]) expect(text).toContain("合同.docx 带有修订痕迹");
});

test("a contract is made clean, swapped for a colleague's and brought back, and each time all are told what differs", async () => {
  const [path, theirs] = ["合同.docx", "法务版.docx"];
  const terms = (penalty: string) => word(p("30天内付款。") + p(`违约金${penalty}。`) + p("服务到6月。"));
  const { world } = await startWith(
    [["edit_file", { path, old: "30天", new: "45天" }], DONE],
    [APPROVE],
    [["edit_file", { path, clean: true }], ["write_file", { path: "说明.txt", content: "请盖章" }], DONE],
    [APPROVE],
    [["edit_file", { path: theirs, old: "6月", new: "9月", clean: true }], ["delete_file", { path }], DONE],
    [APPROVE],
  );
  const lastBrief = () => world.model.requests.findLast(({ isReview }) => isReview).brief;
  await world.write("付款改为 45 天", { quote: await attach(world, path, terms("20%")) });
  await world.say("@bot /revise T1 去掉修订痕迹");
  const clean = await world.review("T1", 2);
  expect(clean.text).toContain("合同.docx 已不带修订痕迹");
  expect(clean.text).not.toContain("带有修订痕迹");
  expect(lastBrief()).toContain("New file: 说明.txt\nFiles differ: 合同.docx");

  await world.say("@bot /revise T1 以法务版为准，服务到9月", { quote: await attach(world, theirs, terms("5%")) });
  await world.review("T1", 3);
  expect(lastBrief()).toMatch(
    /法务版.docx takes the place of 合同.docx.*3 change.*45天内付款。 → 30天.*1 change\(s\) since the original/s,
  );
  await world.say("@bot /restore T1 v1");
  expect((await world.review("T1", 4)).text).toMatch(
    /法务版.docx 换成了 合同.docx\s+－ 30天内付款。\s+＋ 45天内付款。/,
  );
});

test("a card says when a file changed and its words did not", async () => {
  const path = "报价.docx";
  const { world } = await startWith([["edit_file", { path, old: "5元", new: "6元" }], DONE], [APPROVE], [APPROVE]);
  await world.write("涨价", { quote: await attach(world, path, word(p("龙井5元"))) });
  await world.say("@bot /replace T1", { quote: await attach(world, path, word(p(run("龙井6元", RED)))) });
  expect((await world.review("T1", 2)).text).toContain("报价.docx 有改动，但没有发现文字或数字的变化");
});

test("a card shows whole changes, and counts those that it leaves out", async () => {
  const path = "报价.docx";
  const lines = (price: number) => [..."甲乙丙丁戊己庚辛壬癸"].map((name) => `${name}${price}元`);
  const edit: Call = ["edit_file", { path, old: "5元", new: "6元", nth: 0 }];
  const { world } = await startWith([edit, DONE], [APPROVE]);
  const quote = await attach(
    world,
    path,
    word(
      lines(5)
        .map((line) => p(line))
        .join(""),
    ),
  );
  expect((await world.write("涨价", { quote })).text).toMatch(/－ 辛5元\s+＋ 辛6元\s+……还有 2 处/);
});

test("a made file is changed through its source, and a colleague's own version in place", async () => {
  const path = "方案.docx";
  const { world, results } = await startWith(
    [["make_docx", { path, markdown: "周一发布。" }], ["edit_file", { path, old: "周一", new: "周二" }], DONE],
    [APPROVE],
    [APPROVE],
    [["make_docx", { path, markdown: "周五发布。" }], ["edit_file", { path, old: "周三", new: "周五" }], DONE],
    [APPROVE],
  );
  await world.write("方案");
  await world.say("@bot /replace T1", { quote: await attach(world, path, word(p(run("周三", RED), "发布。"))) });
  expect((await world.review("T1", 2)).text).toMatch(/－ 周一发布。.*＋ 周三发布。/s);
  await world.say("@bot /revise T1 改到周五");
  await world.click(await world.review("T1", 3), "通过");
  expect(textIn(await delivered(world, path), RED)).toBe("周五");
  expect(results.slice(1, 3)).toEqual([
    expect.stringContaining("Edit 方案.md and make the file again"),
    expect.stringContaining("person's own file"),
  ]);
});

test("one template gives several letters, each shown against it", async () => {
  const letter = (name: string): Call => [
    "edit_file",
    { path: "模板.docx", old: "【姓名】", new: name, save_as: `${name}.docx` },
  ];
  const { world, results } = await startWith([letter("王芳"), letter("王芳"), letter("李雷"), DONE], [APPROVE]);
  const card = await world.write("两份邀请函", {
    quote: await attach(world, "模板.docx", word(p("尊敬的【姓名】："))),
  });
  expect(card.text).toMatch(/李雷.docx 有改动.*＋ 尊敬的李雷：.*王芳.docx 有改动.*＋ 尊敬的王芳：/s);
  expect(card.text).not.toContain("模板.docx");
  expect(results[1]).toContain("there already");
});
