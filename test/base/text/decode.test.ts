import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { tryDecodeText } from "../../../src/base/text/decode.ts";

const TEXT = "价格 29 元\r\n";
const little = Buffer.from(TEXT, "utf16le");
const big = Buffer.from(little).swap16();

test.for([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${TEXT}`)],
  ["UTF-16LE", Buffer.concat([Buffer.from("fffe", "hex"), little])],
  ["UTF-16BE", Buffer.concat([Buffer.from("feff", "hex"), big])],
  ["UTF-16LE with no mark", little],
  ["UTF-16BE with no mark", big],
  ["GBK", Buffer.from("bcdbb8f120323920d4aa0d0a", "hex")],
] as const)("%s is read", ([, bytes]) => {
  expect(tryDecodeText(bytes)).toBe(TEXT);
});

test.for([
  ["big5", "品名,數量\n蘋果,3\n"],
  ["shift_jis", "品名,数量\nりんご,3\n"],
  ["gb18030", "𠮷野家,一"],
  ["gbk", "联通"],
  ["gbk", "id,name\n1,张三\n"],
  ["gbk", "Please send the report to 李四 by Friday."],
  ["utf-8", `${"a".repeat(300_000)}价格`],
  ["utf-8", "损坏处是 \ufffd"],
] as const)("%s is told from the others", ([encoding, text]) => {
  expect(tryDecodeText(iconv.encode(text, encoding))).toBe(text);
});

test.for([
  ["a PNG", "89504e470d0a1a0a0000000d49484452"],
  ["a zip", "504b03041400000008"],
  ["bytes of no encoding", "ff80ff81"],
  ["UTF-16 cut in half a character", "fffe604f7d"],
])("%s is not text", ([, hex]) => {
  expect(tryDecodeText(Buffer.from(hex as string, "hex"))).toBeUndefined();
});

test.for([
  ["colour codes", "\x1b[31m失败\x1b[0m\n"],
  ["a closing Ctrl-Z", "名称,数量\r\n\x1a"],
  ["a value padded with NUL, which is not UTF-16", "name,city\nAnn\0,Rome\n"],
])("text with %s is unchanged", ([, text = ""]) => {
  expect(tryDecodeText(Buffer.from(text))).toBe(text);
});

test("GBK with a value padded with NUL is not taken for UTF-16", () => {
  const text = `商品,价格,id\n苹果,29\0,100\n${"香蕉,18,101\n".repeat(10)}`;
  expect(tryDecodeText(iconv.encode(text, "gbk"))).toBe(text);
});

test("unmarked UTF-16 is read when one of its characters holds a line feed's byte", () => {
  const text = "以上是本周的工作总结，请查收。\n";
  expect(tryDecodeText(Buffer.from(text, "utf16le"))).toBe(text);
});

test.for([
  ["UTF-8 cut in half a character", Buffer.from("中文中文中文").subarray(0, 16)],
  ["a line and then zeros", Buffer.concat([Buffer.from("header\nname"), Buffer.alloc(500)])],
] as const)("%s is refused rather than garbled", ([, bytes]) => {
  expect(tryDecodeText(bytes)).toBeUndefined();
});
