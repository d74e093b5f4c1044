import { parseHTML } from "linkedom";
import sharp from "sharp";
import { expect, test } from "vitest";
import { makeHtml } from "../../../src/documents/make/html/html.ts";

const picture = await sharp({ create: { width: 40, height: 20, channels: 3, background: "red" } })
  .png()
  .toBuffer();

async function typeset(markdown: string) {
  const { bytes, warnings } = await makeHtml(markdown, () => picture);
  const { document } = parseHTML(bytes.toString());
  const all = (selector: string) => [...document.body.querySelectorAll(selector)];
  return { document, warnings, all, texts: (selector: string) => all(selector).map((one) => one.textContent) };
}

test("every kind of block is styled inline, and the title stays out of the body", async () => {
  const { document, all, texts } = await typeset(
    "# 题目\n\n## 小节\n\n> 引语\n\n3. 甲\n   - 乙\n4. 丙\n\n- [x] 丁\n\n| 项 |\n|--:|\n| 一<br>二 |\n\n```\nif a:\n  b\n```\n\n![图注](a.png)",
  );
  expect(document.title).toBe("题目");
  expect(texts("h2")).toEqual(["小节"]);
  expect(texts("p")).toEqual(["引语", "3.甲", "•乙", "4.丙", "☑丁", "图注"]);
  expect(all("td br")).toHaveLength(1);
  expect(document.body.textContent).toContain("if\u00a0a:\u00a0\u00a0b");
  expect(all("img")[0]?.getAttribute("src")).toMatch(/^data:image\/png;base64,/);
  expect(all("style, [class], [id], :not([style], br, tr, tbody)")).toEqual([]);
});

test("only WeChat's links stay links, and the others are numbered with the footnotes", async () => {
  const { all, texts, warnings } = await typeset(
    "[旧文](https://mp.weixin.qq.com/s/a) [**年度**报告](https://example.com/r) 注[^a] [年度报告](https://example.com/r) https://example.org [信](mailto:a@example.com) [点](javascript:void(0)) [^b]\n\n[^a]: 见[原文](https://example.com/o)",
  );
  expect(all("a").map((link) => link.getAttribute("href"))).toEqual(["https://mp.weixin.qq.com/s/a"]);
  expect(texts("p")).toEqual([
    "旧文 年度报告[1] 注[2] 年度报告[1] https://example.org 信 点 [^b]",
    "参考资料",
    "[1] 年度报告 https://example.com/r",
    "[2] 见原文 https://example.com/o",
  ]);
  expect(warnings).toEqual([expect.stringContaining("[^b] has no text")]);
});

test("HTML in the Markdown stays text", async () => {
  const lines = ["<script>let a</script>", '用 <span class="x">标签</span> 和 <img src="a.png">'];
  const { all, texts } = await typeset(lines.join("\n\n"));
  expect(texts("p")).toEqual(lines);
  expect(all("p *")).toEqual([]);
});

test("a title alone, and a picture on the web, are refused with the cause", async () => {
  await expect(typeset("# 题目")).rejects.toThrow("no text below its title");
  await expect(typeset("![](https://example.com/a.png)")).rejects.toThrow("URLs are not fetched");
});

test("a page takes the brand's colour and font, and a pale colour is darkened for text", async () => {
  const brand = { colours: ["FFD100"], fonts: { chinese: "思源宋体" } };
  const page = (await makeHtml("## 一\n\n**重点**", () => Buffer.alloc(0), undefined, brand)).bytes.toString();
  expect(page).toMatch(/思源宋体.*solid #ffd100/s);
  expect(page).not.toContain("color:#ffd100");
});

test("marks meant for a Word file's contents stay off the page", async () => {
  const { bytes } = await makeHtml("<!-- no toc -->\n\n[TOC]\n\n正文", () => Buffer.alloc(0));
  expect(bytes.toString()).not.toMatch(/toc/i);
});
