import { createRequire } from "node:module";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readDocument } from "../../../src/documents/read/index.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

async function deck(): Promise<Buffer> {
  const Deck = createRequire(import.meta.url)("pptxgenjs");
  const slides = new Deck();
  slides.defineSlideMaster({
    title: "main",
    objects: [{ placeholder: { options: { name: "title", type: "title" } } }],
  });
  slides
    .addSlide({ masterName: "main" })
    .addText("增长", { bullet: true })
    .addText("季度回顾", { placeholder: "title" })
    .addTable([
      ["地区", "收入"],
      ["华东", "12"],
    ])
    .addImage({ data: `image/png;base64,${PIXEL}`, altText: "门店" })
    .addNotes("先讲结论");
  const second = slides.addSlide().addChart("bar", [{ name: "收入", labels: ["一月", "二月"], values: [3, 5] }]);
  second.hidden = true;
  return slides.write({ outputType: "nodebuffer" });
}

test("slides give their titles, text, tables, pictures, notes and chart data", async () => {
  expect((await readDocument("a.pptx", await deck())).split("\n\n")).toEqual([
    "## Slide 1: 季度回顾",
    "- 增长",
    "| 地区 | 收入 |\n| --- | --- |\n| 华东 | 12 |",
    "[Picture: 门店]",
    "Notes: 先讲结论",
    "## Slide 2 (hidden)",
    "[Chart]\n| Series | 一月 | 二月 |\n| --- | --- | --- |\n| 收入 | 3 | 5 |",
  ]);
});

test("slides come in the presentation's order, not their files'", async () => {
  const parts = unzipSync(await deck());
  const list = strFromU8(parts["ppt/presentation.xml"] as Uint8Array);
  parts["ppt/presentation.xml"] = strToU8(list.replace(/(<p:sldId [^>]+>)(<p:sldId [^>]+>)/, "$2$1"));
  const text = await readDocument("a.pptx", Buffer.from(zipSync(parts)));
  expect(text.match(/^## .*/gm)).toEqual(["## Slide 1 (hidden)", "## Slide 2: 季度回顾"]);
});

test("a slide's struck, raised and linked text is marked, and a chart's two levels are joined", async () => {
  const slides = new (createRequire(import.meta.url)("pptxgenjs"))();
  const labels = [
    ["一月", "二月", "四月"],
    ["一季度", "", "二季度"],
  ];
  slides
    .addSlide()
    .addText([
      { text: "80", options: { strike: true } },
      { text: "10" },
      { text: "5", options: { superscript: true } },
      { text: "官网", options: { hyperlink: { url: "https://example.com/" } } },
    ])
    .addChart("bar", [{ name: "收入", labels, values: [3, 5, 7] }]);
  const text = await readDocument("a.pptx", await slides.write({ outputType: "nodebuffer" }));
  expect(text).toContain("~~80~~10<sup>5</sup>[官网](https://example.com/)");
  expect(text).toContain("| Series | 一季度 / 一月 | 一季度 / 二月 | 二季度 / 四月 |");
});
