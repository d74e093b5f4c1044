import { expect, test } from "vitest";
import { type Block, readBlocks } from "../../src/base/markdown/read.ts";
import type { Span } from "../../src/base/markdown/spans.ts";

function line(spans: Span[]): string {
  const drawn = spans.map(({ text, bold, italic, strike, code, link, target, picture }) => {
    const marks = [bold && "b", italic && "i", strike && "s", code && "code", link, target, picture].filter(Boolean);
    return marks.length > 0 ? `{${text}→${marks.join()}}` : text;
  });
  return drawn.join("");
}

function outline(blocks: Block[]): string {
  const drawn = blocks.map((block) => {
    if (block.type === "list")
      return block.items.map((item, at) => `(${block.start ? block.start + at : "•"})${outline(item.blocks)}`).join("");
    if (block.type === "table") return block.rows.map((row) => row.map(line).join("¦")).join("/");
    if (block.type === "quote") return `«${outline(block.blocks)}»`;
    if (block.type === "code") return `${block.language}‹${block.text}›`;
    return block.type === "rule" ? "—" : (block.type === "footnote" ? `^${block.label} ` : "") + line(block.spans);
  });
  return drawn.join("¶");
}

test.each([
  "交期 3~5 天，单价 100~200 元",
  "3~~5 天，100~~200 元",
  "30*40*50 cm",
  "30cm*40cm*50cm，长*宽*高，(a+b)*(c+d)*(e+f)，5%*2*3",
  "2**10 与 3**2",
  "138****1234，139****5678",
  "张**、李**，王*明、赵*亮",
  "姓名：____，日期：____。",
  "__init__.py 和 snake_case_name",
  "*.md,*.txt",
  "价格* 含税*",
  ">100 万",
  "[注]: 含税",
  "List<String> <!-- 待核 -->",
  "a&copy=1 &notes;",
])("%s is read as itself", (text) => {
  expect(outline(readBlocks(text))).toBe(text);
});

test.each([
  ["**结论：**可行，**注意： **别急", "{结论：→b}可行，{注意： →b}别急"],
  ["称为**“轻店”**的模式，**100**kg", "称为{“轻店”→b}的模式，{100→b}kg"],
  ["*斜体*，an *odd*. _one_ ~~旧~~价", "{斜体→i}，an {odd→i}. {one→i} {旧→s}价"],
  ["**30*40*50**", "{30*40*50→b}"],
  ["见https://a.cn/x?a=1&reg=2了解详情", "见{https://a.cn/x?a=1&reg=2→https://a.cn/x?a=1&reg=2}了解详情"],
  [
    "https://a.cn/了解 (https://a.cn/a_(b)).",
    "{https://a.cn/→https://a.cn/}了解 ({https://a.cn/a_(b)→https://a.cn/a_(b)}).",
  ],
  ["https://a.cn/item/京，好", "{https://a.cn/item/京→https://a.cn/item/%E4%BA%AC}，好"],
  ['[报价](https://a.cn "仅限三月")', "{报价→https://a.cn/} (仅限三月)"],
  ["[附件](报价 单.pdf) [附件](报价.pdf) [x](javascript:y)", "[附件](报价 单.pdf) {附件→报价.pdf} {x→javascript:y}"],
  ["[甲][1]\n\n[1]: https://a.cn\n[2]: 未用", "{甲→https://a.cn/}¶[2]: 未用"],
  ["![封面](图/封面.png)", "{封面→图/封面.png}"],
  ["|品名|价|\n|-|-|\n|甲|1|不含税|\n|乙|\n注：完", "品名¦价¦/甲¦1¦不含税/乙¦¦¶注：完"],
  ["1. 甲\n3. 乙\n4. 丙\n7. 丁", "(1)甲¶(3)乙(4)丙¶(7)丁"],
  ["1. 甲\n1. 乙", "(1)甲(2)乙"],
  ["```仅供参考\na\n```\n```js\nb\n```", "‹仅供参考\na›¶js‹b›"],
  ["增长[^1]\n[^1]: 年报\n  第 3 页", "增长[^1]¶^1 年报 第 3 页"],
  ["\ufeff> 引\r\n> 文\r\n", "«引\n文»"],
])("%j is read as it was meant", (text, expected) => {
  expect(outline(readBlocks(text))).toBe(expected);
});

test.each(["> ", "- ", "1. ", "[", "![", "**注意："])("nothing is dropped after %j 2,200 times", (stutter) => {
  expect(outline(readBlocks(`${stutter.repeat(2200)}末尾\n\n下一段`))).toMatch(/末尾.*下一段$/s);
});
