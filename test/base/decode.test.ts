import { expect, test } from "vitest";
import { tryDecodeText } from "../../src/base/text/decode.ts";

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
  const bytes = Buffer.concat([Buffer.from("bcdbb8f1", "hex"), Buffer.from(",id\n29\0,100\n")]);
  expect(tryDecodeText(bytes)).toBe("价格,id\n29\0,100\n");
});

test("unmarked UTF-16 is read when one of its characters holds a line feed's byte", () => {
  const text = "以上是本周的工作总结，请查收。\n";
  expect(tryDecodeText(Buffer.from(text, "utf16le"))).toBe(text);
});

test.for([
  ["Windows-1252", Buffer.from("Müller,Zürich\n", "latin1")],
  ["UTF-8 cut in half a character", Buffer.from("中文中文中文").subarray(0, 16)],
  ["a line and then zeros", Buffer.concat([Buffer.from("header\nname"), Buffer.alloc(500)])],
] as const)("%s is refused rather than garbled", ([, bytes]) => {
  expect(tryDecodeText(bytes)).toBeUndefined();
});
