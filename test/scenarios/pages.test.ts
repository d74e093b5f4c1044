import { readdirSync } from "node:fs";
import { join } from "node:path";
import { extractText } from "unpdf";
import { expect, test } from "vitest";
import { readDocument } from "../../src/documents/read/index.ts";
import { failOnce } from "../support/faults.ts";
import { type Call, call, type Script } from "../support/model-server.ts";
import { needs, needsChineseFont } from "../support/needs.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld, until, type World } from "../support/world.ts";
import { useBrowser } from "../web/task-browser.ts";
import { linkOfChat } from "../web/visit.ts";

const open = useBrowser();
const config = { page_pictures: true };
const slides = ["路演", "市场", "产品", "团队"].map((title) => ({ title, bullets: [`${title}的要点`] }));
const DECK: Call = ["make_slides", { path: "路演.pptx", slides }];
const DONE: Call = ["kanban_complete", { summary: "做好了" }];

/** The author makes one call a step, and the reviewer approves. */
function crew(...calls: Call[]): Script {
  return ({ isReview, step }) =>
    isReview ? call("kanban_approve", { comment: "可以" }) : { calls: [calls[step] ?? DONE] };
}

const results = ({ model }: World) =>
  model.requests.filter(({ isReview, step }) => !isReview && step > 0).map(({ lastResult }) => lastResult);
const picturesOn = ({ content }: { content: object }) => JSON.stringify(content).match(/img_key/g)?.length ?? 0;

test("a deck is seen by its author, on its card and on a phone's web board, from one conversion", async (context) => {
  needs(context, "libreoffice");
  await needsChineseFont(context);
  const view = (pages: unknown): Call => ["view_pages", { path: "路演.pptx", pages }];
  const world = await startWorld({ config, script: crew(DECK, view(2), view("9")) });
  failOnce(world, (name) => name === "uploadImage", { drop: true });
  await world.say("@bot /design 路演");
  const card = await world.message("待审核", "全部 4 页");
  expect(picturesOn(card)).toBe(2);
  expect(card.text).not.toContain("预览不完整");
  expect(results(world)).toEqual([
    expect.stringMatching(/Saved 路演.pptx.*has 4 slides.*Code found/s),
    expect.stringContaining("The picture shows 2."),
    expect.stringContaining("no page 9; the last is 4"),
  ]);
  expect(JSON.stringify(world.model.requests[1]?.body)).toContain("data:image/jpeg");

  const page = await open(linkOfChat(world), "/board/task/T1", { viewport: { width: 375, height: 700 } });
  await page.getByRole("link", { name: "阅读" }).first().click();
  const last = page.getByRole("img", { name: "第 4 页，共 4 页" });
  await last.scrollIntoViewIfNeeded();
  await expect.poll(() => last.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(1280);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  const address = (await last.getAttribute("src")) as string;
  for (const number of ["5", "0", "x"])
    expect((await page.request.get(address.replace(/4$/, number))).status()).toBe(404);
  const stranger = await open(linkOfChat(world, world.feishu.addGroup().id), "/board");
  expect((await stranger.request.get(address)).ok()).toBe(false);
  expect(readdirSync(join(world.home, "pages"))).toHaveLength(1);
});

test("a report's pages take the place of its Markdown and its chart on the card", async (context) => {
  needs(context, "libreoffice");
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100"><rect width="90" height="90"/></svg>';
  const report: Call = ["make_docx", { path: "报告.docx", markdown: "# 报告\n\n营收稳步增长。\n\n![图](图.png)" }];
  const script = crew(["render_svg", { path: "图.png", svg }], report);
  const [drawn, plain] = [await startWorld({ config, script }), await startWorld({ script })];
  for (const world of [drawn, plain]) await world.say("@bot /design 报告");
  const card = await drawn.message("待审核", "全部 1 页");
  expect([picturesOn(card), card.text.includes("营收")]).toEqual([1, false]);
  expect(drawn.fromBot().flatMap(({ file }) => file?.name ?? [])).toEqual(["报告.v1.docx"]);
  expect((await plain.review()).text).toContain("营收稳步增长");
});

test("a PDF carries its Chinese, cannot be handed in stale, and its card shows how it starts", async (context) => {
  needs(context, "libreoffice");
  await needsChineseFont(context);
  const write = (content: string): Call => ["write_file", { path: "报告.md", content }];
  const make: Call = ["make_pdf", { path: "报告.pdf", source: "报告.md" }];
  const long = `# 年度报告\n\n${"营收稳步增长。\n\n".repeat(130)}`;
  const world = await startWorld({ config, script: crew(write("草稿"), make, write(long), DONE, make) });
  await world.write("报告");
  const card = await world.message("待审核", "仅前 3 页");
  expect(picturesOn(card)).toBe(3);
  expect(results(world)[3]).toContain("again with make_pdf");
  await world.click(card, "通过");
  await world.settled();
  const bytes = world.fromBot().find(({ file }) => file?.name === "报告.pdf")?.file?.bytes as Buffer;
  expect(await readDocument("报告.pdf", bytes, { chat: null })).toMatch(/年度报告.*营收稳步增长/s);
  expect(bytes.toString("latin1")).toContain("/FontFile");
});

test("a Word file's contents give the pages of its PDF, and a PDF of a marked-up file is flagged", async (context) => {
  needs(context, "libreoffice");
  const markdown = `# Report\n\n[TOC]\n\n${["Sales", "Costs", "Plans"].map((name) => `## ${name}\n\n${"Text.\n\n".repeat(40)}`).join("")}`;
  const path = "report.docx";
  const world = await startWorld({
    script: crew(
      ["make_docx", { path, markdown }],
      ["delete_file", { path: "report.md" }],
      ["edit_file", { path, old: "Report", new: "Review", track: true }],
      ["make_pdf", { path: "report.pdf", source: path }],
    ),
  });
  await world.write("报告");
  await world.message("待审核", "report.docx、report.pdf 带有修订痕迹");
  expect(results(world)[3]).toContain("clean: true");
  const { bytes } = await until(() => world.fromBot().find(({ file }) => file?.name.endsWith(".pdf"))?.file);
  const { text: pages } = await extractText(new Uint8Array(bytes));
  const pageOf = (name: string) => pages.findLastIndex((page) => page.includes(name)) + 1;
  expect(pageOf("Plans")).toBeGreaterThan(2);
  for (const name of ["Sales", "Costs", "Plans"])
    expect(pages[0]).toMatch(new RegExp(`${name}[. ]+${pageOf(name)}\\b`));
});

test("without Writer and Impress a deck is made and reviewed, and the tools say what to install", async () => {
  const onlyCalc = writeFiles(tempFolder(), { soffice: "", scalc: "" });
  const world = await startWorld({
    config,
    built: true,
    env: { PATH: `${onlyCalc}:${process.env.PATH}` },
    script: crew(DECK, ["view_pages", { path: "路演.pptx" }], ["make_pdf", { path: "路演.pdf", source: "路演.pptx" }]),
  });
  await world.say("@bot /design 路演");
  await world.review();
  await world.settled();
  expect(picturesOn(await world.review())).toBe(0);
  const advice = expect.stringContaining("libreoffice-impress");
  expect(results(world)).toEqual([expect.stringMatching(/^Saved 路演.pptx/), advice, advice]);
});
