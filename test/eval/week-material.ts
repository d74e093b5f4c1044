import { strToU8, zipSync } from "fflate";
import sharp from "sharp";

// What the week's people bring. It is model-written, and the company in it is made up.

/** Each product's amount per order in the first and the second quarter. Only 桂花酥 (by 40%) and 山楂条 (by 10%) fall. */
const PRODUCTS = { 桂花酥: [250, 150], 山楂条: [100, 90], 核桃糕: [180, 198], 芝麻片: [120, 150] };

export function salesSheet(): Buffer {
  const rows = Array.from({ length: 6 * 20 }, (_, at) => {
    const [month, day] = [Math.floor(at / 20) + 1, (at % 20) + 1];
    const wobble = day % 2 ? day : 1 - day;
    return Object.entries(PRODUCTS).map(
      ([name, amounts]) => `2026/${month}/${day},${name},${amounts[month > 3 ? 1 : 0] + wobble}`,
    );
  });
  return Buffer.from(["日期,产品,金额", ...rows.flat(), ""].join("\r\n"));
}

export const DISCUSSION = [
  ["市场", "中秋礼盒今天得定下来，价格 168 还是 188？"],
  ["采购", "168 毛利太薄，包装一涨就亏"],
  ["市场", "那就 188，首批 2000 盒"],
  ["采购", "行，包装报价我下周三前问回来"],
  ["市场", "海报请设计下周五前出一版"],
  ["设计", "收到"],
];

export const CLAUSES = [
  "第一条 乙方向甲方供应中秋礼盒 2000 盒。",
  "第二条 乙方应于下单后 30 日内交货。",
  "第三条 甲方应于验收后 30 日内付清货款。",
  "第四条 逾期交货的，每日按货款的 0.5% 支付违约金。",
];

export function contract(): Buffer {
  const word = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
  const office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const paragraph = (text: string, look = "") => `<w:p><w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r></w:p>`;
  const relationships = (type: string, target: string) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="rId1" Type="${office}/${type}" Target="${target}"/></Relationships>`;
  const typed = (part: string, type: string) =>
    `<Override PartName="/word/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.${type}+xml"/>`;
  const clauses = CLAUSES.map((text, at) => paragraph(text, at === 3 ? '<w:color w:val="C00000"/>' : "")).join("");
  const parts = {
    "[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${typed("document", "document.main")}${typed("header1", "header")}</Types>`,
    "_rels/.rels": relationships("officeDocument", "word/document.xml"),
    "word/_rels/document.xml.rels": relationships("header", "header1.xml"),
    "word/header1.xml": `<w:hdr ${word}>${paragraph("示例食品有限公司")}</w:hdr>`,
    "word/document.xml": `<w:document ${word} xmlns:r="${office}"><w:body>${paragraph("采购合同", "<w:b/>")}${clauses}<w:sectPr><w:headerReference w:type="default" r:id="rId1"/></w:sectPr></w:body></w:document>`,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
}

export const BRAND_COLOUR = "8A3B12";

export const logo = () =>
  sharp({ create: { width: 240, height: 80, channels: 3, background: `#${BRAND_COLOUR}` } })
    .png()
    .toBuffer();

export const PITCH = `# 经销商招募说明

我们做手工糕点，有 12 家直营店，复购率 46%。
经销政策：首单五五折，区域独家，临期包退。
门店数：2024 年 5 家，2025 年 8 家，2026 年 12 家。
加入步骤：提交申请、实地考察、签约、开业支持。
`;

export const NOTICE = "各位同事：仓库将于 3 月 18 日盘点，当天暂停发货。";
