import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { type Brand, NO_BRAND } from "../../../src/documents/make/brand.ts";
import { deckSchema } from "../../../src/documents/make/slides/deck.ts";
import { makeSlides } from "../../../src/documents/make/slides/slides.ts";
import { EditablePackage } from "../../../src/documents/office/package.ts";
import { xml } from "../../../src/documents/office/xml.ts";
import { slidesOf } from "../../../src/documents/pages/shapes.ts";
import { folder, partsOf, solid } from "./support.ts";

const logo = await solid(600, 180, "green").png().toBuffer();
const files = folder({ "mark.png": logo, "field.jpg": await solid(1500, 1000).jpeg().toBuffer() });
const chart = { labels: ["甲"], series: [{ name: "收入", values: [1] }] };
const SLIDES = [
  { title: "封面", subtitle: "战略部", notes: "先问好" },
  { title: "章节" },
  { title: "要点", bullets: ["一", "二"] },
  { title: "图表", chart },
  { title: "谢谢" },
];

async function make(slides: unknown[], brand: Partial<Brand> = {}) {
  const { bytes, warnings } = await makeSlides(deckSchema.parse({ slides }), files, { ...NO_BRAND, ...brand });
  const office = new EditablePackage("a.pptx", bytes);
  const layouts = office.related(office.main, "slide").flatMap((slide) => office.related(slide, "slideLayout"));
  const names = layouts.map((path) => office.xml(path).child("cSld")?.get("name"));
  return { bytes, warnings, office, names, parts: await partsOf(bytes) };
}

/** A deck that someone has presented: a band down the left, a last layout of its own, and slides that must not travel. */
async function companyTemplate(): Promise<EditablePackage> {
  const { office } = await make(
    [{ title: "机密" }, { title: "机密", chart: { ...chart, labels: ["机密"] }, notes: "机密" }],
    { colours: ["9E2B25"] },
  );
  for (const [at, name] of ["封面", "正文", "仅标题", "封底"].entries())
    office
      .xml(`ppt/slideLayouts/slideLayout${at + 1}.xml`)
      .child("cSld")
      ?.set("name", name);
  const bare = "ppt/slideLayouts/slideLayout3.xml";
  office
    .xml(bare)
    .child("cSld", "spTree")
    ?.append(xml`<p:sp><p:nvSpPr><p:cNvPr id="90" name="Band">
    <a:hlinkClick r:id="${office.relate(bare, "slide", "ppt/slides/slide2.xml")}"/></p:cNvPr><p:cNvSpPr/><p:nvPr/></p:nvSpPr>
    <p:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="${200 * 12_700}" cy="6858000"/></a:xfrm></p:spPr></p:sp>`);
  return office;
}

test("a deck takes the brand's colours and fonts into its theme, and its logo onto the master and the cover", async () => {
  const { parts, names } = await make(SLIDES, { colours: ["1F6B4A", "D9A441"], fonts: { chinese: "思源宋体" }, logo });
  expect(names).toEqual(["Cover", "Section", "Title and Content", "Title Only", "Cover"]);
  expect(parts["ppt/theme/theme1.xml"]).toMatch(
    /accent1><a:srgbClr val="1F6B4A".*accent2><a:srgbClr val="D9A441".*ea typeface="思源宋体"/s,
  );
  expect(parts["ppt/charts/chart1.xml"]).toContain('<a:solidFill><a:schemeClr val="accent1"/>');
  expect(parts["ppt/slideMasters/slideMaster1.xml"]).toContain('descr="Logo"');
  expect(parts["ppt/slideLayouts/slideLayout1.xml"]).toContain('descr="Logo"');
});

test("a cover with a picture is still a cover: a photograph takes one side, and a logo stays small", async () => {
  const photo = await make([{ title: "封面", image: "field.jpg" }]);
  const [picture, title] = slidesOf("a.pptx", photo.bytes)[0]?.shapes ?? [];
  expect(photo.names).toEqual(["Cover"]);
  expect(picture?.box).toMatchObject({ top: 0, right: 960, bottom: 540 });
  expect(title?.box.right).toBeLessThan(picture?.box.left ?? 0);

  const marked = await make([{ title: "封面", image: "mark.png" }]);
  expect(marked.names).toEqual(["Cover"]);
  expect(marked.parts["ppt/slides/slide1.xml"]).not.toContain("<p:pic>");
  expect(marked.parts["ppt/slideMasters/slideMaster1.xml"]).toContain('descr="Logo"');
});

test("on a template, slides use its layouts and placeholders, and keep clear of its artwork", async () => {
  const template = await companyTemplate();
  const { bytes, names, parts, office, warnings } = await make(SLIDES, { pptx: template.save(), colours: ["1F6B4A"] });
  expect(warnings).toEqual([]);
  expect(names).toEqual(["封面", "封面", "正文", "仅标题", "封底"]);
  for (const path of ["ppt/slideMasters/slideMaster1.xml", "ppt/theme/theme1.xml", "ppt/slideLayouts/slideLayout1.xml"])
    expect(office.bytes(path)).toEqual(new Uint8Array(template.bytes(path)));
  // The title says nothing of its own place, size or colour.
  expect(/<p:sp>.*?<\/p:sp>/s.exec(parts["ppt/slides/slide3.xml"] ?? "")?.[0]).not.toMatch(/xfrm|sz=|solidFill/);
  const [, , list, charted] = slidesOf("a.pptx", bytes);
  expect(list?.shapes.find(({ role }) => role === "body")?.paragraphs).toEqual(["一", "二"]);
  expect(charted?.shapes.find(({ kind }) => kind === "chart")?.box.left).toBeGreaterThanOrEqual(200);
});

test("nothing of the template's own slides goes out, and every part is declared and reachable", async () => {
  const { bytes, office } = await make(SLIDES, { pptx: (await companyTemplate()).save() });
  for (const content of Object.values(unzipSync(bytes))) expect(strFromU8(content)).not.toContain("机密");
  const reached = new Set([""]);
  for (const from of reached) for (const { target } of office.relationships(from)) reached.add(target);
  const parts = office.paths.filter((path) => !/\.rels$|^\[/.test(path));
  expect([...reached].slice(1).sort()).toEqual(parts.sort());
  for (const path of parts) expect(office.contentType(path)).not.toBe("application/xml");
  expect(
    office
      .xml(office.main)
      .children.map(({ name }) => name)
      .slice(0, 5),
  ).toEqual(["sldMasterIdLst", "notesMasterIdLst", "sldIdLst", "sldSz", "notesSz"]);
});

test("a template drawn by hand over Office's theme gets the brand's colours, and blank layouts are reported", async () => {
  const template = await companyTemplate();
  template.xml("ppt/theme/theme1.xml").child("themeElements", "clrScheme")?.set("name", "Office");
  for (const path of template.paths.filter((path) => /slide(Layout|Master)\d\.xml$/.test(path))) {
    const drawn = template.xml(path).descendants("sp", "bg");
    for (const shape of drawn) if (shape.descendants("ph").length === 0) shape.remove();
  }
  template.xml("ppt/slides/slide1.xml").descendants("ph")[0]?.remove();
  const { parts, warnings } = await make(SLIDES, { pptx: template.save(), colours: ["1F6B4A"], logo });
  expect(parts["ppt/theme/theme1.xml"]).toContain('<a:accent1><a:srgbClr val="1F6B4A"/>');
  expect(parts["ppt/slides/slide1.xml"]).toContain('descr="Logo"');
  expect(warnings).toEqual([expect.stringContaining("layouts are blank")]);
});

test("a template that cannot be used is reported, and the deck is made without it", async () => {
  const template = await companyTemplate();
  for (const at of [2, 3]) template.xml(`ppt/slideLayouts/slideLayout${at}.xml`).set("type", "title");
  const { names, warnings } = await make(SLIDES, { pptx: template.save() });
  expect(names[0]).toBe("Cover");
  expect(warnings).toEqual([expect.stringContaining("template was not used: none of its layouts has room")]);
});
