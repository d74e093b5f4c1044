import { expect, test } from "vitest";
import { editDocument } from "../../../src/documents/edit/edit.ts";
import { accepted } from "../../../src/documents/read/word/changes.ts";
import { randomFrom } from "../../support/random.ts";
import { pdfFile } from "../read/samples.ts";
import {
  bodyOf,
  cell,
  changedParts,
  edited,
  looksOf,
  p,
  partsOf,
  run,
  table,
  textIn,
  textOf,
  word,
} from "./support.ts";

const [BOLD, RED, LINE] = ["<w:b/>", '<w:color w:val="C80000"/>', '<w:u w:val="single"/>'];
const heading = (text: string) => p('<w:pPr><w:outlineLvl w:val="1"/></w:pPr>', text);
const item = (text: string) => p('<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>', text);
const numbering = `<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`;
const mark = (type: string, inside = "") => `<w:r><w:fldChar w:fldCharType="${type}">${inside}</w:fldChar></w:r>`;
const field = (code: string, result: string) =>
  `${mark("begin")}<w:r><w:instrText>${code}</w:instrText></w:r>${mark("separate")}${result}${mark("end")}`;

test("however a paragraph is split into runs, only the passage changes, and rejecting gives the original back", () => {
  const random = randomFrom(19);
  const below = (limit: number) => Math.floor(random() * limit);
  const noise = ["", "", '<w:proofErr w:type="spellStart"/>', '<w:bookmarkStart w:id="3" w:name="a"/>', "<w:r></w:r>"];
  let spanning = 0;
  for (let round = 0; round < 300; round++) {
    // No character occurs twice, so that every passage is found once.
    const characters = [..."任何一方违约应向对支付总金额的20%𠮷ab\tc "].sort(() => random() - 0.5);
    let body = "";
    for (let at = 0; at < characters.length; ) {
      const length = 1 + below(5);
      const text = characters.slice(at, at + length).join("");
      at += length;
      const split = run(text, ["", BOLD, RED][below(3)]).replace("\t", '</w:t><w:tab/><w:t xml:space="preserve">');
      body += split + noise[below(noise.length)];
    }
    const before = word(p("前文") + p(body) + p("后文"));
    const from = below(characters.length - 2);
    const passage = characters.slice(from, from + 3 + below(8));
    const now = ["", "新", "新词 Z"][below(3)];
    const track = random() < 0.5;
    const after = edited(before, passage.join(""), now, { track });

    const looks = looksOf(before);
    const replaced = looks.slice(from + 2, from + 2 + passage.length);
    const result = looksOf(after);
    const added = result.splice(from + 2, now.length);
    expect(result, body).toEqual(looks.toSpliced(from + 2, passage.length));
    expect(added.map(([character]) => character).join("")).toBe(now);
    for (const [, look] of added) expect(replaced.map(([, had]) => had)).toContain(look);
    if (now === "新") expect(added[0][1]).toBe(replaced.find(([character]) => character.trim())[1]);
    if (track) expect(looksOf(after, "reject"), body).toEqual(looks);
    expect(bodyOf(after).match(/bookmarkStart/g)).toEqual(body.match(/bookmarkStart/g));
    spanning += Number(new Set(replaced.map(([, look]) => look)).size > 1);
  }
  expect(spanning).toBeGreaterThan(150);
});

const PRICES = table(["品名", "数量"], ["茶", "1"], ["杯", ""], [cell("合计", '<w:gridSpan w:val="2"/>')]);
const prices = (...rows: string[]) =>
  ["| 品名 | 数量 |", "| --- | --- |", ...rows, "| 合计 | [Same cell as left] |"].join("\n");
const CLAUSES = heading("第一条 内容") + p("推广。") + heading("第二条 付款") + p("五日内。");

// biome-ignore format: a table
const CASES: [what: string, body: string, old: string, now: string, read: string][] = [
  ["a heading quoted with its mark", CLAUSES, "## 第二条 付款\n\n五日内。", "## 第二条 结算\n\n十日内。", "## 第一条 内容\n\n推广。\n\n## 第二条 结算\n\n十日内。"],
  ["a new clause", CLAUSES, "五日内。", "五日内。\n\n## 第三条 保密\n\n三年。", "## 第一条 内容\n\n推广。\n\n## 第二条 付款\n\n五日内。\n\n## 第三条 保密\n\n三年。"],
  ["a paragraph before a heading", CLAUSES, "## 第二条 付款", "另议。\n## 第二条 付款", "## 第一条 内容\n\n推广。\n\n另议。\n\n## 第二条 付款\n\n五日内。"],
  ["a clause removed", CLAUSES, "## 第一条 内容\n\n推广。\n\n", "", "## 第二条 付款\n\n五日内。"],
  ["a paragraph split", p("甲。乙。丙。"), "甲。", "甲。\n", "甲。\n\n乙。丙。"],
  ["paragraphs joined", p("甲。") + p("乙。"), "。\n\n乙", "，乙", "甲，乙。"],
  ["a numbered item", item("苹果") + item("梨"), "1. 苹果\n\n2. 梨", "1. 苹果\n2. 桃\n3. 梨", "1. 苹果\n\n2. 桃\n\n3. 梨"],
  ["an item without its number", p("水果") + item("苹果"), "苹果", "苹果\n桃", "水果\n\n1. 苹果\n\n2. 桃"],
  ["a line break", p("<w:r><w:t>杭州</w:t><w:br/><w:t>西湖</w:t></w:r>"), "杭州\n西湖", "上海\n浦东", "上海\n浦东"],
  ["other spaces", p("A\u00a0B\u3000C"), "A B C", "A B D", "A\u00a0B\u3000D"],
  ["a header read as one line", p("<w:r><w:t>山岚</w:t><w:tab/><w:t>编号1</w:t></w:r>") + p("保密"), "山岚 编号1 保密", "山岚 编号2 保密", "山岚\t编号2\n\n保密"],
  ["markup as text", p("x"), "x", "</w:t> & <b>", "</w:t> & <b>"],
  ["what only looks like a mark", p("见 [a](b)"), "[a](b)", "[c](d)", "见 [c](d)"],
  ["an empty cell", PRICES, "| 杯 |  |", "| 杯 | 2 |", prices("| 茶 | 1 |", "| 杯 | 2 |")],
  ["a row above a total", PRICES, "| 合计 | [Same cell as left] |", "| 壶 | 3 |\n| 合计 | [Same cell as left] |", prices("| 茶 | 1 |", "| 杯 |  |", "| 壶 | 3 |")],
  ["a row removed", PRICES, "| 茶 | 1 |\n", "", prices("| 杯 |  |")],
];

test.for(CASES)("%s, tracked or not", async ([, body, old, now, read]) => {
  const before = word(body, { numbering });
  expect(await textOf(edited(before, old, now))).toBe(read);
  const tracked = edited(before, old, now, { track: true });
  expect(accepted(await textOf(tracked))).toBe(read);
  expect(looksOf(tracked, "reject")).toEqual(looksOf(before));
});

test("words that stay keep their look, and new paragraphs take that of their kind", () => {
  const clause = word(p("违约应付", run("总额20%的违约金", RED), "。"));
  expect(textIn(edited(clause, "违约应付总额20%的违约金。", "逾期应付总额10%的违约金。"), RED)).toBe("总额10%的违约金");
  const typed = word(p(run("第一条 内容", BOLD)) + p("推广。") + p("甲方：", run("山岚茶事", LINE)));
  const more = edited(edited(typed, "推广。", "推广。\n第二条 保密\n三年。"), "山岚茶事", "山岚茶事\n乙方：星禾");
  expect([textIn(more, BOLD), textIn(more, LINE)]).toEqual(["第一条 内容第二条 保密", "山岚茶事星禾"]);
});

test("a form is filled in on its lines, in its controls and in its boxes", async () => {
  const control = (settings: string, content: string) =>
    `<w:sdt><w:sdtPr>${settings}</w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
  const box = (state: string) => mark("begin", `<w:ffData><w:checkBox>${state}</w:checkBox></w:ffData>`) + mark("end");
  let form = word(
    p("姓名：", run("        ", LINE)) +
      p("部门：", control("<w:showingPlcHdr/><w:dataBinding/>", run("单击输入", '<w:rStyle w:val="Prompt"/>'))) +
      p(box("<w:checked/>"), "同意 ", box(""), "不同意") +
      p('<w:r><w:sym w:font="Wingdings 2" w:char="00A3"/></w:r>', "加急") +
      p(control('<w14:checkbox><w14:checked w14:val="0"/></w14:checkbox>', run("☐")), "发票") +
      p("电话：", field("FORMTEXT", run("\u2002".repeat(5)))),
  );
  for (const [old, now] of [
    ["姓名：", "姓名：王芳"],
    ["[Not filled in: 单击输入]", "市场部"],
    ["☑同意 ☐不同意", "☐同意 ☑不同意"],
    ["☐加急", "☑加急"],
    ["☐发票", "☑发票"],
    ["电话：", "电话：1380000"],
  ])
    form = edited(form, old, now);
  expect(await textOf(form)).toBe("姓名：王芳\n\n部门：市场部\n\n☐同意 ☑不同意\n\n☑加急\n\n☒发票\n\n电话：1380000");
  expect(textIn(form, LINE)).toBe("王芳    ");
  expect(bodyOf(form)).toMatch(/w14:val="1".*separate.*1380000.*"end"/);
  expect(bodyOf(form)).not.toMatch(/Prompt|dataBinding/);
});

test("headers, footers, notes and both copies of a text box are reached, one at a time or all at once", async () => {
  const boxed = `<w:txbxContent>${p("山岚印")}</w:txbxContent>`;
  const before = word(
    p("山岚", '<w:r><w:footnoteReference w:id="2"/></w:r>', "与山岚") +
      p(
        `<w:r><mc:AlternateContent><mc:Choice>${boxed}</mc:Choice><mc:Fallback>${boxed}</mc:Fallback></mc:AlternateContent></w:r>`,
      ),
    {
      header: `<w:hdr>${p("山岚茶事")}</w:hdr>`,
      footer: `<w:ftr>${p("第", field("PAGE", run("1")))}</w:ftr>`,
      footnotes: `<w:footnotes><w:footnote w:id="2">${p("山岚注")}</w:footnote></w:footnotes>`,
    },
  );
  expect(() => edited(before, "山岚", "云")).toThrow(/5 time.*4\. footnotes.*5\. header/s);
  expect(changedParts(before, edited(before, "山岚", "云", { nth: 5 }))).toEqual(["word/header.xml"]);
  const all = edited(before, "山岚", "云起", { nth: 0 });
  expect(
    Object.values(partsOf(all))
      .join()
      .match(/山岚|云起/g),
  ).toEqual(Array(6).fill("云起"));
  expect(String(partsOf(edited(before, "[Page footer: 第1]", "第1页"))["word/footer.xml"])).toMatch(/"end".*页/);
  expect(() => edited(before, "第1", "第2")).toThrow("counts the pages");
  expect(await textOf(edited(before, "山岚[^footnote-2]与山岚", ""))).not.toContain("注");
});

test("tracked changes pile up under each author's name, and an author's own are simply amended", async () => {
  const reviewer = { signature: { author: "包拯", date: "2027-01-05T10:00:00Z" } };
  const first = edited(word(p("应在5日内付款。")), "5日", "15个工作日", { track: true });
  expect(await textOf(edited(first, "{++15", "{++20"))).toContain("应在{--5--}{++20个工作++}日内");
  const second = edited(first, "{--5--}{++15个工作++}日", "15个自然日", reviewer);
  expect(accepted(await textOf(second))).toBe("应在15个自然日内付款。");
  expect(bodyOf(second)).toMatch(/<w:ins [^>]*墨客.*<w:del [^>]*包拯.*<\/w:ins><w:ins [^>]*包拯/);
  const ids = bodyOf(second).match(/w:id="\d+"/g);
  expect(new Set(ids).size).toBe(ids.length);
});

test("a comment stands beside its passage and changes no word", async () => {
  const commented = edited(
    edited(word(p("违约金为20%。")), "20%", undefined, { comment: "偏高" }),
    "违约金",
    "赔偿金",
    {
      comment: "用词",
    },
  );
  expect(await textOf(commented)).toBe("赔偿金[Comment by 墨客: 用词]为20%[Comment by 墨客: 偏高]。");
  expect(String(partsOf(commented)["[Content_Types].xml"])).toContain("/word/comments.xml");
});

test("a merged cell outlives its first row, and reaches over a new one", async () => {
  const [top, under] = [cell("小王", '<w:vMerge w:val="restart"/>'), cell("", "<w:vMerge/>")];
  const before = word(table(["人", "事"], [top, "海报"], [under, "场地"]));
  expect(await textOf(edited(before, "| 小王 | 海报 |", ""))).toMatch(/--- \|\n\| 小王 \| 场地 \|$/);
  const added = await textOf(edited(before, "| 小王 | 海报 |", "| 小王 | 海报 |\n| | 茶歇 |"));
  expect(added).toMatch(/above: 小王\] \| 茶歇 \|\n.*above: 小王\] \| 场地/);
});

test("only someone else's contract is tracked unasked", () => {
  const isTracked = (name: string, title: string, more: object) =>
    bodyOf(
      editDocument(name, word(p(title) + p("五日")), {
        old: "五",
        new: "十",
        signature: { author: "a", date: "" },
        ...more,
      }).bytes,
    ).includes("<w:ins");
  expect([
    isTracked("a.docx", "服务合同", { isSupplied: true }),
    isTracked("Lease_Agreement.docx", "租赁", { isSupplied: true }),
    isTracked("a.docx", "服务合同", { isSupplied: true, track: false }),
    isTracked("a.docx", "服务合同", {}),
    isTracked("a.docx", "周报", { isSupplied: true }),
  ]).toEqual([true, true, false, false, false]);
});

test("what cannot be done is refused with its cause", () => {
  const file = word(p("合同签订后五日内付款。") + PRICES);
  const refusals: [Buffer, string, string, RegExp][] = [
    [file, "合同签定后五日内付款", "x", /nearest is: 合同签订后/],
    [file, "五日", "**五日**", /same words/],
    [file, "| 茶 | 1 |", "| 茶 | 1 | 罐 |", /columns cannot/],
    [file, "| 合计 | |", "| 合计 | 9 |", /merged/],
    [file.subarray(0, 200), "a", "b", /damaged/],
    [pdfFile(["a"]), "a", "b", /\.pdf format.*as \.docx/],
    [Buffer.from("{\\rtf1 a}"), "a", "b", /\.rtf format/],
  ];
  for (const [bytes, old, now, cause] of refusals) expect(() => edited(bytes, old, now)).toThrow(cause);
});

test("a clean copy has every kind of change accepted, and no comments or tracking", async () => {
  const by = 'w:id="1" w:author="法务"';
  const gone = (inside: string) => `<w:del ${by}><w:r>${inside}</w:r></w:del>`;
  const joined = `<w:pPr><w:rPr><w:del ${by}/></w:rPr></w:pPr>`;
  const marked = word(
    p(
      "总价",
      gone('<w:delText>18万</w:delText><w:footnoteReference w:id="2"/>'),
      `<w:ins ${by}>${run("19万")}</w:ins>`,
    ) +
      p(joined, `<w:moveFrom ${by}>${run("保密")}</w:moveFrom>`) +
      p(joined, "前半") +
      p(run("后半", `${BOLD}<w:rPrChange ${by}><w:rPr/></w:rPrChange>`)) +
      table(["茶"], ["杯"]).replace("<w:tr>", `<w:tr><w:trPr><w:del ${by}/></w:trPr>`) +
      p(`<w:moveToRangeStart ${by}/><w:moveTo ${by}>${run("保密")}</w:moveTo><w:moveToRangeEnd w:id="1"/>`),
    {
      header: `<w:hdr>${p("山岚", gone("<w:delText>草稿</w:delText>"))}</w:hdr>`,
      footnotes: `<w:footnotes><w:footnote w:id="2">${p("底价")}</w:footnote></w:footnotes>`,
      settings: "<w:settings><w:trackRevisions/></w:settings>",
    },
  );
  const clean = edited(edited(marked, "总价", undefined, { comment: "还能让" }), "", undefined, { clean: true });
  expect(await textOf(clean)).toBe("总价19万\n\n前半后半\n\n| 杯 |\n| --- |\n\n保密\n\n[Page header: 山岚]");
  expect(Object.values(partsOf(clean)).join()).not.toMatch(/法务|还能让|底价|comment|trackRevisions|Range/);
  expect(textIn(clean, BOLD)).toBe("后半");
  expect(bodyOf(clean).match(/<w:p>/g)).toHaveLength(4);
});
