import { expect, test } from "vitest";
import { tryDecodeText } from "../../src/text/decode.ts";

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
