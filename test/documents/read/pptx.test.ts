import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { deckSchema } from "../../../src/documents/make/slides/deck.ts";
import { makeSlides } from "../../../src/documents/make/slides/slides.ts";
import { readDocument } from "../../../src/documents/read/index.ts";
import { folder, solid } from "../make/support.ts";

const files = folder({ "shop.png": await solid(4, 3).png().toBuffer() });
const chart = { labels: ["一月", "二月"], series: [{ name: "收入", values: [3, 5] }] };

/** A deck of ours, changed to hold what only other writers make. */
async function changed(
  slides: unknown[],
  changes: [part: string, from: string | RegExp, to: string][],
): Promise<Buffer> {
  const parts = unzipSync((await makeSlides(deckSchema.parse({ slides }), files)).bytes);
  for (const [part, from, to] of changes) parts[part] = strToU8(strFromU8(parts[part] as Uint8Array).replace(from, to));
  return Buffer.from(zipSync(parts));
}

function deck(): Promise<Buffer> {
  const table = { header: ["地区", "收入"], rows: [["华东", "12"]] };
  return changed(
    [
      { title: "季度回顾", bullets: ["增长"], table, notes: "先讲结论" },
      { title: "", image: "shop.png", chart },
    ],
    [
      ["ppt/slides/slide1.xml", /(?<=<\/a:spcAft>)/, '<a:buChar char="•"/>'],
      ["ppt/slides/slide2.xml", "<p:sld ", '<p:sld show="0" '],
      ["ppt/slides/slide2.xml", 'descr="Picture"', 'descr="门店"'],
    ],
  );
}

test("slides give their titles, text, tables, pictures, notes and chart data", async () => {
  expect((await readDocument("a.pptx", await deck())).split("\n\n")).toEqual([
    "## Slide 1: 季度回顾",
    "- 增长",
    "| 地区 | 收入 |\n| --- | --- |\n| 华东 | 12 |",
    "Notes: 先讲结论",
    "## Slide 2 (hidden)",
    "[Chart]\n| Series | 一月 | 二月 |\n| --- | --- | --- |\n| 收入 | 3 | 5 |",
    "[Picture: 门店]",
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
  const level = (names: string[]): string =>
    `<c:lvl>${names.map((name, at) => name && `<c:pt idx="${at}"><c:v>${name}</c:v></c:pt>`).join("")}</c:lvl>`;
  const levels = `<c:ptCount val="3"/>${level(["一月", "二月", "四月"])}${level(["一季度", "", "二季度"])}`;
  const slide = {
    title: "收入",
    bullets: ["~~80~~10<sup>5</sup>[官网](https://example.com/)"],
    chart: { labels: ["a", "b", "c"], series: [{ name: "收入", values: [3, 5, 7] }] },
  };
  const categories = `<c:multiLvlStrRef><c:multiLvlStrCache>${levels}</c:multiLvlStrCache></c:multiLvlStrRef>`;
  const text = await readDocument(
    "a.pptx",
    await changed([slide], [["ppt/charts/chart1.xml", /(?<=<c:cat>).*(?=<\/c:cat>)/s, categories]]),
  );
  expect(text).toContain("~~80~~10<sup>5</sup>[官网](https://example.com/)");
  expect(text).toContain("| Series | 一季度 / 一月 | 一季度 / 二月 | 二季度 / 四月 |");
});
