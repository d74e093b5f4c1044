import { expect, test } from "vitest";
import { readDocument } from "../../../src/documents/read/index.ts";
import { pdfFile, wordFile } from "./samples.ts";

const WORD = wordFile("<w:p><w:r><w:t>正文</w:t></w:r></w:p>");

function compoundFile(stream: string): Buffer {
  const bytes = Buffer.alloc(1024);
  bytes.write("d0cf11e0a1b11ae1", "hex");
  bytes.write(stream, 640, "utf16le");
  return bytes;
}

/** Changes the unpacked size that the zip's directory declares for the body. */
function declaring(size: number): Buffer {
  const bytes = Buffer.from(WORD);
  bytes.writeUInt32LE(size, bytes.lastIndexOf("word/document.xml") - 22);
  return bytes;
}

test.for([
  ["GBK.csv", Buffer.from("bcdbb8f12c32390d0a", "hex"), "价格,29\r\n"],
  ["export.xls", Buffer.from("名称\t数量\n"), "名称\t数量\n"],
  ["notes.md", Buffer.from("PDFs start with %PDF-1.7"), "PDFs start with %PDF-1.7"],
  ["empty.txt", Buffer.alloc(0), ""],
  ["renamed.doc", WORD, "正文"],
  ["download", pdfFile(["正文"]), "--- Page 1 of 1 ---\n正文"],
] as const)("%s is read by its content", async ([name, bytes, text]) => {
  expect(await readDocument(name, bytes)).toBe(text);
});

test.for([
  ["locked.xlsx", compoundFile("EncryptedPackage"), /password-protected/],
  ["cut.docx", WORD.subarray(0, 200), /damaged/],
  ["empty.docx", Buffer.alloc(0), /it is empty/],
  ["protected.docx", Buffer.from("ff80ff81", "hex"), /protection software/],
  ["photo.txt", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), /is a picture/],
  ["data.bin", Buffer.from("ff80ff81", "hex"), /unknown kind/],
] as const)("%s is refused with its cause", async ([name, bytes, cause]) => {
  await expect(readDocument(name, bytes)).rejects.toThrow(cause);
});

test("a small file that unpacks to a huge one is refused", async () => {
  const bytes = wordFile(" ".repeat(150 * 2 ** 20));
  await expect(readDocument("a.docx", bytes)).rejects.toThrow(/too large.*unpacks to 151 MB/);
});

test("a part that understates its size is not passed off as the whole document", async () => {
  await expect(readDocument("a.docx", declaring(50))).rejects.toThrow(/damaged/);
});

test("a read past either cap is stopped, and those waiting behind it still run", async () => {
  const long = wordFile("<w:p><w:r><w:t>正文</w:t></w:r></w:p>".repeat(200_000));
  await Promise.all([
    expect(readDocument("a.docx", long, { chat: null, seconds: 0.001 })).rejects.toThrow(/takes more than/),
    expect(readDocument("a.docx", long, { chat: null, megabytes: 64 })).rejects.toThrow(/more than 64 MB of memory/),
    expect(readDocument("a.docx", WORD)).resolves.toBe("正文"),
  ]);
});
