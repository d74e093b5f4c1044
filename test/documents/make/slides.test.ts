import fc from "fast-check";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { z } from "zod";
import { fontsOf, NO_BRAND } from "../../../src/documents/make/brand.ts";
import { lineStarts } from "../../../src/documents/make/measure.ts";
import { deckSchema } from "../../../src/documents/make/slides/deck.ts";
import { houseTemplate } from "../../../src/documents/make/slides/design/house.ts";
import { framesOf, sizeOf } from "../../../src/documents/make/slides/design/layouts.ts";
import { themeOf } from "../../../src/documents/make/slides/design/themes.ts";
import { layOut } from "../../../src/documents/make/slides/layout/layout.ts";
import { Labeller } from "../../../src/documents/make/slides/layout/page.ts";
import { heightOf } from "../../../src/documents/make/slides/layout/text.ts";
import { makeSlides } from "../../../src/documents/make/slides/slides.ts";
import { readDocument } from "../../../src/documents/read/index.ts";
import { CONTROL_CHARACTERS, captures, folder, partsOf, solid } from "./support.ts";

const files = folder({ "tall.png": await solid(600, 1200).png().toBuffer() });
const textOf = (xml: string | undefined): string => captures(xml, /<a:t>([^<]*)/g).join("");

async function make(...slides: unknown[]) {
  const { bytes, warnings } = await makeSlides(deckSchema.parse({ slides }), files);
  const parts = await partsOf(bytes);
  const pages = Object.entries(parts).flatMap(([name, xml]) => (/slides\/slide\d+\.xml$/.test(name) ? xml : []));
  return { bytes, parts, pages, warnings };
}

test("the schema has no unions of objects, and tells a model what is required", () => {
  const schema = JSON.stringify(z.toJSONSchema(deckSchema, { io: "input" }), (key, value) => {
    if (key === "anyOf") expect(value.filter((option: { type: string }) => option.type !== "null")).toHaveLength(1);
    return value;
  });
  expect(schema).toContain('"required":["title"]');
});

test("numbers for text, and nulls or empty lists for unused fields, are accepted", async () => {
  const unused = { image: "", notes: null, columns: [], chart: { labels: [], series: [] } };
  const { pages, warnings } = await make({
    ...unused,
    title: 2026,
    table: { header: ["a", "b"], rows: [[7, null], []] },
  });
  expect(pages.map(textOf)).toEqual(["2026ab71"]); // the last 1 is the slide's number
  expect(warnings).toEqual([]);
});

const columns = [..."甲乙丙"].map((name) => ({ heading: `${name}名`, bullets: [`${name}职`, `${name}事`] }));

test.for([
  ["figures", { figures: [..."甲乙丙"].map((name) => ({ value: `${name}数`, label: `${name}注` })) }],
  ["cards", { columns: columns.map((each) => ({ ...each, bullets: [...each.bullets, ...each.bullets] })) }],
  ...["content", "agenda", "timeline", "process", "comparison", "team"].map((layout) => [layout, { layout, columns }]),
] as [string, object][])("%s is read one item after another", async ([, slide]) => {
  const { pages } = await make({ title: "题", ...slide });
  expect(textOf(pages[0]).replace(/[^甲乙丙]/g, "")).toMatch(/^甲{2,}乙{2,}丙{2,}$/);
});

test("every slide has a real title, and notes and fonts are in place", async () => {
  const { parts, pages } = await make(
    { title: "封面", subtitle: "战略部", notes: "先问好" },
    { title: "章节" },
    { title: "要点", bullets: ["**结论：**可行", "  - 细节"] },
  );
  expect(pages.map((xml) => textOf(/type="(?:title|ctrTitle)".*?<\/p:sp>/s.exec(xml)?.[0]))).toEqual([
    "封面",
    "章节",
    "要点",
  ]);
  expect(parts["ppt/notesSlides/notesSlide1.xml"]).toContain("先问好");
  expect(parts["ppt/theme/theme1.xml"]).toContain('<a:ea typeface="Microsoft YaHei"');
  const [bold, indented] = captures(pages[2], /<a:p>.*?<\/a:p>/gs).slice(1);
  expect(bold).toMatch(/ b="1".*结论：.*可行/s);
  expect(captures(bold, /<a:pPr/g)).toHaveLength(1);
  expect(indented).toMatch(/lvl="1".*>细节/s);
});

test("text shrinks first, then continues with a warning and loses nothing", async () => {
  const bullets = (count: number): string[] =>
    Array.from({ length: count }, (_, at) => `第${at}点：${"字".repeat(20)}`);
  const size = async (count: number): Promise<number> => {
    const { pages } = await make({ title: "要点", bullets: bullets(count) });
    expect(pages).toHaveLength(1);
    return Number(/sz="(\d+)"[^第]*第0点/.exec(pages[0]?.replace(/.*<p:ph idx="1"/s, "") ?? "")?.[1]);
  };
  expect(await size(12)).toBeLessThan(await size(4));

  const { pages, warnings } = await make({ title: "要点", bullets: [...bullets(20), "长".repeat(1500)] });
  const shown = pages.map(textOf).join("");
  expect(captures(shown, /第(\d+)点/g).map(Number)).toEqual([...Array(20).keys()]);
  expect(captures(shown, /长/g)).toHaveLength(1500);
  expect(textOf(pages[1])).toMatch(/^要点（续）/);
  expect(warnings).toEqual([expect.stringContaining(`became slides 1 to ${pages.length}`)]);
});

test("a long table continues under its header, even through a row taller than a slide", async () => {
  const rows = Array.from({ length: 30 }, (_, at) => [`店${at}号`, at === 9 ? "长".repeat(3000) : "正常"]);
  const { pages } = await make({ title: "明细", table: { header: ["门店", "备注"], rows } });
  for (const page of pages) expect(textOf(page)).toContain("门店备注");
  const shown = pages.map(textOf).join("");
  expect(captures(shown, /店(\d+)号/g).map(Number)).toEqual([...rows.keys()]);
  expect(captures(shown, /长/g)).toHaveLength(3000);
});

test("a title that cannot fit is cut, kept in the notes and reported", async () => {
  const title = "题".repeat(200);
  const { parts, pages, warnings } = await make({ title, bullets: ["a"] });
  expect(textOf(pages[0])).toMatch(/^题{100,140}…/);
  expect(parts["ppt/notesSlides/notesSlide1.xml"]).toContain(title);
  expect(warnings).toEqual([expect.stringContaining("cut short")]);
});

test("a picture keeps its shape", async () => {
  const { pages } = await make({ title: "图", image: "tall.png", bullets: ["a"] });
  const [, cx, cy] = /<p:pic>.*?<a:ext cx="(\d+)" cy="(\d+)"/s.exec(pages[0] ?? "") ?? [];
  expect(Number(cy) / Number(cx)).toBeCloseTo(2);
});

test("a chart carries the workbook that its cells refer to", async () => {
  const chart = {
    labels: ["一月", "二月"],
    series: [
      { name: "收入", values: [3, 5] },
      { name: "成本", values: [0, 2.5] },
    ],
  };
  const { bytes, parts } = await make({ title: "图", chart, takeaway: "收入在涨" });
  expect(captures(parts["ppt/charts/chart1.xml"], /<c:val>.*?<c:f>([^<]*)/gs)).toEqual([
    "Data!$B$2:$B$3",
    "Data!$C$2:$C$3",
  ]);
  expect(parts["ppt/charts/_rels/chart1.xml.rels"]).toContain("../embeddings/data1.xlsx");
  const book = await readDocument("a.xlsx", Buffer.from(unzipSync(bytes)["ppt/embeddings/data1.xlsx"] as Uint8Array));
  expect(book).toMatch(/Data.*收入 \| 成本.*一月 \| 3 \| 0.*二月 \| 5 \| 2.5/s);
});

test.each(["agenda", "timeline", "process", "comparison", "team"])(
  "the %s layout takes items as bullets too, and loses none of too many or too long",
  async (layout) => {
    const few = await make({ title: "题", layout, bullets: ["甲：一", "**乙**：二"] });
    expect(captures(few.pages[0], /<a:t>([^<]*)/g)).toEqual(expect.arrayContaining(["甲", "一", "乙", "二"]));
    expect(few.warnings).toEqual([]);

    const columns = Array.from({ length: 11 }, (_, at) => ({
      heading: `第${at}项`,
      bullets: ["短", "长".repeat(at ? 1 : 900)],
    }));
    const { pages, warnings } = await make({ title: "题", layout, columns });
    const shown = pages.map(textOf).join("");
    expect([...new Set(captures(shown, /第(\d+)项/g).map(Number))]).toEqual([...columns.keys()]);
    expect(captures(shown, /长/g)).toHaveLength(910);
    expect(warnings[0]).toContain(`too long for the ${layout} layout`);
  },
);

test("control characters and markup corrupt no part, and a chart keeps zeros and gaps apart", async () => {
  const bad = `a${CONTROL_CHARACTERS}<&"`;
  const chart = { title: bad, labels: [bad, "b", "c"], series: [{ name: bad, values: [0, null, "1,200"] }] };
  const { parts } = await make(
    { title: bad, subtitle: bad, notes: bad, source: bad, image: "tall.png", chart },
    { title: bad, bullets: [`[${bad}](https://example.com/?a&b)`], table: { header: [bad], rows: [[bad]] } },
    { title: bad, figures: [{ value: bad, label: bad }], columns: [{ heading: bad, bullets: [bad] }] },
  );
  const xml = Object.entries(parts).find(([name]) => /charts\/chart\d+\.xml$/.test(name))?.[1];
  expect(captures(/<c:numCache>.*<\/c:numCache>/s.exec(xml ?? "")?.[0], /<c:v>([^<]*)/g)).toEqual(["0", "1200"]);
});

test.each([
  [{ image: "gone.png" }, /^Slide 1 \("题"\): The picture "gone.png" cannot be used/],
  [{ chart: { labels: ["a", "b"], series: [{ name: "s", values: [1] }] } }, /2 labels, but the series "s" has 1/],
  [{ table: { header: Array(13).fill("a"), rows: [] } }, /13 columns/],
])("says what is wrong with %j", async (content, error) => {
  await expect(make({ title: "题", ...content })).rejects.toThrow(error);
});

test("lines break between Han characters and at spaces, never before closing punctuation", () => {
  expect(lineStarts([{ text: "一二三四五六七" }], 3)).toEqual([0, 3, 6]);
  expect(lineStarts([{ text: "一二三。四" }], 3)).toEqual([0, 2]);
  expect(lineStarts([{ text: "one two\nx" }], 3)).toEqual([0, 4, 8]);
});

test("whatever a slide holds, text fits its box, and boxes stay on the slide and apart", () => {
  const text = fc.string({
    unit: fc.constantFrom("汉字，", "word ", "W".repeat(12), "长".repeat(25), "\n"),
    minLength: 1,
    maxLength: 14,
  });
  const some = <T>(item: fc.Arbitrary<T>, maxLength: number) => fc.array(item, { maxLength });
  const slide = fc.record(
    {
      layout: fc.constantFrom("content", "agenda", "timeline", "process", "comparison", "team"),
      takeaway: text,
      title: text,
      subtitle: text,
      source: text,
      bullets: some(text, 10),
      figures: some(fc.record({ value: text, label: text }), 6),
      columns: some(fc.record({ heading: text, bullets: some(text, 4) }), 5),
      table: fc.record({ header: fc.constant(["甲", "乙"]), rows: some(some(text, 6), 8) }),
    },
    { requiredKeys: ["title"] },
  );
  const office = houseTemplate(themeOf("blue", []), fontsOf(NO_BRAND), undefined);
  const frames = framesOf(office, sizeOf(office));
  fc.assert(
    fc.property(slide, fc.boolean(), (slide, charted) => {
      const visuals = charted ? [{ kind: "chart" as const, chart: { labels: [], series: [] } }] : [];
      for (const { parts } of layOut({ columns: [], ...slide, visuals }, "middle", frames, new Labeller())) {
        const solids = parts.filter((part) => part.kind !== "shape");
        for (const [index, part] of solids.entries()) {
          const { x, y, w, h } = part.box;
          if (part.kind === "text") expect(heightOf(part.text, w)).toBeLessThanOrEqual(h + 0.02);
          expect(x + w <= 960 && y + h <= 530).toBe(true);
          const hit = solids
            .slice(0, index)
            .find(({ box }) => Math.min(box.x + box.w - x, x + w - box.x, box.y + box.h - y, y + h - box.y) > 0.01);
          expect(hit).toBeUndefined();
        }
      }
    }),
    { numRuns: 100, seed: 1 },
  );
});
