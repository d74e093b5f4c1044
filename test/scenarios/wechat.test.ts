import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { type Asked, type Call, call } from "../support/model-server.ts";
import { writeFiles } from "../support/shell.ts";
import { startWorld } from "../support/world.ts";

const [WIDE, SQUARE] = ["封面-头条-900x383.png", "封面-方形-900x900.png"];
const svg = (height: number, fill: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 ${height}"><rect width="900" height="${height}" fill="${fill}"/></svg>`;
const edit = (old: string, text: string): Call[] => [
  ["edit_file", { path: "正文.md", old, new: text }],
  ["make_html", { path: "正文.html" }],
  ["make_docx", { path: "正文.docx" }],
];

function callsFor({ task, isReview, brief, step }: Asked): Call[] {
  const asked = /^## Changes requested.*\n.*: (.*)/.exec(brief)?.[1];
  const done: Call = ["kanban_complete", { summary: "封面做好了", artifacts: [WIDE, SQUARE] }];
  const approve: Call = ["kanban_approve", { comment: "通读过" }];
  if (isReview) {
    if (brief.includes("What people asked") || brief.includes("加了结尾")) return [approve];
    const [mend, html, docx] = edit("的的", "的") as [Call, Call, Call];
    return step === 0 ? [mend, docx, approve] : [html, approve];
  }
  if (task === "T1" && asked) return [...edit("。", "。明天就试。"), ["kanban_complete", { summary: "加了结尾" }]];
  if (task === "T1")
    return [
      ["write_file", { path: "标题与摘要.md", content: "## 备选标题\n\n1. 周会减半\n\n## 摘要\n\n三个办法。" }],
      ["make_html", { path: "正文.html", markdown: "# 周会减半\n\n**省下**的的时间归你。", accent: "#aa3300" }],
      ["make_docx", { path: "正文.docx" }],
      ["kanban_complete", { summary: "价格待补充" }],
    ];
  if (brief.includes(WIDE) && brief.includes("加了结尾")) return [done];
  if (!asked && step === 0) return [["render_svg", { path: WIDE, svg: svg(500, "red") }]];
  const fill = asked ? "blue" : "red";
  return [
    ["render_svg", { path: WIDE, svg: svg(383, fill) }],
    ["render_svg", { path: SQUARE, svg: svg(900, fill) }],
    done,
  ];
}

test("公众号: one review and one delivery, in which each part is redone alone and no mend is lost", async () => {
  const world = await startWorld({
    script: (asked) => ({ calls: callsFor(asked) }),
    prepare: (home) =>
      writeFiles(join(home, "workspace/.agents/skills"), {
        "wechat-cover/SKILL.md": "---\ndescription: 封面\n---\n只用本店的颜色",
      }),
  });
  await world.say("@bot /flow 公众号 怎么开短会");
  const first = await world.review("P1");
  expect(first.text).toMatch(/价格待补充[\s\S]*封面做好了[\s\S]*三个办法[\s\S]*的时间归你/);
  expect(JSON.stringify(first.content).match(/"tag":"img"/g)).toHaveLength(2);
  await world.say("驳回 画师 换成蓝色", { quote: first });
  await world.say("驳回 墨客 加个结尾", { quote: await world.review("P1", 2) });
  await world.say("通过", { quote: await world.review("P1", 3) });
  await world.message("P1", "已交付");
  await world.settled();

  const { requests } = world.model;
  const runs = requests.filter(({ step, isReview }) => step === 0 && !isReview);
  expect(runs.map(({ task }) => task)).toEqual(["T1", "T2", "T2", "T1", "T2"]);
  expect(runs[0]?.brief).toContain("摘要的上限是 120 字");
  expect(runs[1]?.brief).toMatch(/Follow the skill wechat-cover.*\n只用本店的颜色/);
  const results = requests.map(({ lastResult }) => lastResult).join("\n");
  expect(results).toContain("comes out at 900×500");
  expect(results).toMatch(/正文\.html.*make_html/);

  const sent = world.fromBot().flatMap(({ file }) => (file && !/\.v\d\./.test(file.name) ? file : []));
  const bytesOf = (name: string) => sent.find((file) => file.name === name)?.bytes as Buffer;
  expect(world.deliveries()).toHaveLength(1);
  expect(sent.map(({ name }) => name).sort()).toEqual([WIDE, SQUARE, "标题与摘要.md", "正文.docx", "正文.html"]);
  expect(bytesOf("正文.html").toString()).toContain('color:#aa3300">省下</strong>的时间归你。明天就试。');
  expect(await sharp(bytesOf(WIDE)).metadata()).toMatchObject({ width: 900, height: 383 });
  expect(await sharp(bytesOf(SQUARE)).metadata()).toMatchObject({ width: 900, height: 900 });
  expect([...(await sharp(bytesOf(WIDE)).raw().toBuffer()).subarray(0, 3)]).toEqual([0, 0, 255]);
});

test("公众号: an article takes eight messages, and its source is archived", async () => {
  const world = await startWorld({ script: (asked) => ({ calls: callsFor(asked) }) });
  world.feishu.scopes.delete("docs:document:import");
  await world.say("@bot /flow 公众号 怎么开短会");
  const card = await world.review("P1");
  expect(card.text).not.toMatch(/随附|未显示完整/);
  expect(JSON.stringify(card.content).match(/"scale_type":"fit_horizontal"/g)).toHaveLength(2);
  await world.click(card, "通过");
  await world.message("P1", "已交付");
  await world.settled();
  expect(
    world
      .fromBot()
      .map(({ file }) => file?.name ?? "card")
      .sort(),
  ).toEqual(["card", "card", "card", WIDE, SQUARE, "标题与摘要.md", "正文.docx", "正文.html"]);
  expect(Object.values(world.archived())).toContain("# 周会减半\n\n**省下**的时间归你。");
});

test("remembered files reach the chat's later tasks and no other's, are not delivered, and can be forgotten", async () => {
  const world = await startWorld({
    script: ({ step, isReview, brief }) =>
      step === 1 && !isReview && brief.includes("范文.txt")
        ? call("read_file", { path: "remembered/范文.txt" })
        : undefined,
  });
  const { feishu, requester: from } = world;
  const attach = (name: string, text: string) => feishu.attach({ from, name, bytes: Buffer.from(text) });
  const lastBrief = () => world.model.requests.findLast(({ isReview }) => !isReview)?.brief;
  expect(await world.ask("@bot 记住 照这个口吻写", { quote: await attach("范文.txt", "各位街坊") })).toContain(
    "R1 范文.txt",
  );
  await world.ask("@bot /remember", { quote: await world.say("价格写含税价") });
  await world.ask("@bot /remember 固定结尾", { quote: await world.say("下周见") });
  expect(await world.ask("@bot /recall")).toBe(
    "R1 📎 范文.txt 照这个口吻写\n\nR2 价格写含税价\n\nR3 📎 下周见.md 固定结尾",
  );

  const card = await world.write();
  expect(lastBrief()).toMatch(/remembered\/范文\.txt \(.*: 照这个口吻写\)/);
  expect(world.model.requests.some(({ lastResult }) => lastResult.includes("各位街坊"))).toBe(true);
  expect(await world.ask("@bot /remember 不用感叹号", { quote: card })).toContain("记住了（R4）");
  await world.say("通过", { quote: card });
  await world.message("T1", "已交付");
  await world.settled();
  expect(world.files().map(([name]) => name)).toEqual(["产品介绍.md"]);

  await world.write("私事", { chat: feishu.directChat(from) });
  expect(lastBrief()).not.toContain("remembered/");
  expect(await world.ask("@bot /forget R1")).toContain("范文.txt");
  await world.write("再一篇");
  expect(lastBrief()?.match(/remembered\/\S+/g)).toEqual(["remembered/下周见.md"]);
});

test("remembered files are bounded in size and number", async () => {
  const world = await startWorld();
  const remember = async (bytes: Buffer) =>
    world.ask("@bot 记住", { quote: await world.feishu.attach({ from: world.requester, name: "a.txt", bytes }) });
  expect(await remember(Buffer.alloc(10 * 2 ** 20 + 1, "a"))).toContain("超过了 10 MB");
  for (let count = 1; count <= 10; count++) expect(await remember(Buffer.from(`${count}`))).toContain(`R${count} a`);
  expect(await remember(Buffer.from("1"))).toContain("R1 a.txt");
  expect(await remember(Buffer.from("11"))).toContain("最多记住 10 个文件");
});
