import sharp from "sharp";
import { expect, test } from "vitest";
import { DAY_MS } from "../../src/base/time.ts";
import type { Board } from "../../src/board/board.ts";
import { readBrandWords } from "../../src/chat/language/brand-words.ts";
import { makeDocx } from "../../src/documents/make/docx/docx.ts";
import { prune } from "../../src/upkeep/prune.ts";
import { folder, partsOf } from "../documents/make/support.ts";
import { brandedCrew, deliveredParts, LOGO } from "../support/brand.ts";
import { act, planning } from "../support/planner.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld, until } from "../support/world.ts";

test.each([
  ["#1f6b4a，＃Ｄ９Ａ４４１", { colours: ["1F6B4A", "D9A441"] }],
  ["主色1F6B4A 辅色 rgb(217, 164, 65) #c00", { colours: ["1F6B4A", "D9A441", "CC0000"] }],
  ["#123456 字体：思源黑体 CN、Times New Roman", { fonts: { chinese: "思源黑体 CN", latin: "Times New Roman" } }],
  ["字体 微软雅黑 Arial", { fonts: { chinese: "微软雅黑", latin: "Arial" } }],
  ["font Georgia, Microsoft YaHei", { fonts: { latin: "Georgia", chinese: "Microsoft YaHei" } }],
  ["清除 PPT 模板和字体", { isClearing: true, parts: ["pptx", "fonts"] }],
  ["clear templates", { isClearing: true, parts: ["pptx", "docx"] }],
])("reads /brand %s", (words, expected) => {
  expect(readBrandWords(words)).toMatchObject(expected);
});

test.each([
  ["#1F6B4", "brand_usage"],
  ["#1F6B4A 墨绿", "brand_usage"],
  ["rgb(300,0,0)", "brand_usage"],
  ["清除 页眉", "brand_usage"],
  ["清除 #1F6B4A", "brand_usage"],
  ["#111 #222 #333 #444 #555 #666 #777", "brand_colours"],
  ["字体 黑体 宋体", "brand_fonts"],
  ["font a<b>", "brand_fonts"],
])("refuses /brand %s", (words, code) => {
  expect(() => readBrandWords(words)).toThrow(code);
});

test("a chat's files wear its brand unasked, and another chat's do not", async () => {
  const world = await startWorld({ script: brandedCrew });
  const logo = await world.feishu.attach({ from: world.colleague, name: "logo.png", bytes: LOGO });
  expect(await world.ask("@bot /品牌 #1F6B4A 字体 思源宋体", { quote: logo, from: world.colleague })).toMatch(
    /已更新.*#1F6B4A.*中文 思源宋体.*Logo：/s,
  );
  await world.say("@bot /write 介绍");
  const parts = await deliveredParts(world);
  expect(parts["word/styles.xml"]).toMatch(/思源宋体.*1F6B4A/);
  expect(parts["word/header1.xml"]).toContain("<w:drawing>");
  expect(world.model.requests[0]?.brief).toMatch(/remembered\/logo.png/);

  const chat = world.feishu.directChat(world.requester);
  expect(await world.ask("/brand", { chat })).toContain("还没有设置品牌");
  await world.say("/write 介绍", { chat });
  const other = await until(() => world.feishu.messages(chat).find(({ file }) => file?.name.endsWith(".docx"))?.file);
  expect(JSON.stringify(await partsOf(other.bytes))).not.toMatch(/思源宋体|1F6B4A|header1/);
  expect(await world.ask("@bot /brand 清除 logo")).not.toContain("Logo：");
  expect(await world.ask("@bot /brand 清除")).toContain("已清除");
  expect(await world.ask("@bot 品牌")).toContain("还没有设置品牌");
});

test("a file is taken for what it holds, and one that cannot be used changes nothing", async () => {
  const world = await startWorld();
  const offer = async (name: string, bytes: Buffer, words = "") =>
    world.ask(`@bot /brand ${words}`, { quote: await world.feishu.attach({ from: world.requester, name, bytes }) });
  const word = (await makeDocx("# 旧文", folder())).bytes;
  expect(await offer("坏.docx", word.subarray(0, 900), "#112233")).toContain("已损坏");
  expect(await offer("说明.txt", Buffer.from("你好"))).toContain("说明.txt 用不了");
  expect(await offer("信纸.docx", word, "logo")).toContain("Logo 用图片");
  expect(await world.ask("@bot /brand 模板")).toContain("请引用");
  expect(await world.ask("@bot /brand")).toContain("还没有设置品牌");
  expect(await offer("信纸.pptx", word)).toContain("Word 模板：信纸.pptx");
  const white = await sharp({ create: { width: 40, height: 20, channels: 4, background: "#fff" } })
    .png()
    .toBuffer();
  const reply = await offer("白.png", white);
  expect(reply).toMatch(/放在 PPT 里.*几乎是白色/s);
  expect(reply).not.toMatch(/信纸|页眉|清除/);
  expect(await world.ask("@bot /brand")).toMatch(/Logo.*信纸.*红头不会带上.*清除/s);
});

test("the planner sets the brand from plain words, and only offers to clear it", async () => {
  const commands = ["/brand #1F6B4A logo", "/brand clear"];
  const world = await startWorld({ script: planning(() => act(commands.shift())) });
  const quote = await world.feishu.attach({ from: world.requester, name: "logo.png", bytes: LOGO });
  await world.say("@bot 品牌 以后都用这个标和墨绿色", { quote });
  await world.message("品牌设置已更新", "#1F6B4A", "Logo");
  await world.say("@bot 不要品牌了");
  await world.message("/brand clear");
  expect(await world.ask("@bot /brand")).toContain("#1F6B4A");
});

test("a brand outlasts pruning, and comes back from a backup on another machine", async () => {
  const world = await startWorld({ built: true, script: brandedCrew });
  const quote = await world.feishu.attach({ from: world.requester, name: "logo.png", bytes: LOGO });
  await world.ask("@bot /brand", { quote });
  await world.bot().stop();
  await prune({ store: world.store, now: () => Date.now() + 400 * DAY_MS } as Board);
  const backup = (await world.cli("backup", tempFolder())).stdout.trim();
  world.env.LARKCREW_HOME = tempFolder();
  expect((await world.cli("restore", backup)).code).toBe(0);
  await world.start();
  await world.say("@bot /write 介绍");
  const { bytes } = await until(() => world.fromBot().find(({ file }) => file?.name.endsWith(".docx"))?.file);
  expect((await partsOf(bytes))["word/header1.xml"]).toContain("<w:drawing>");
});
