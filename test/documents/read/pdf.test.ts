import { expect, test } from "vitest";
import { readDocument } from "../../../src/documents/read/index.ts";
import { ordinaryCharacters } from "../../../src/documents/read/pdf/radicals.ts";
import { pdfFile } from "./samples.ts";

test("a PDF with a predefined CMap is read page by page, and a page with no text says so", async () => {
  expect(await readDocument("对账单.pdf", pdfFile(["飞书对账单", "", "合计"]))).toBe(
    "--- Page 1 of 3 ---\n飞书对账单\n\n--- Page 2 of 3 ---\n[No text: a scan, a picture or a blank page.]\n\n--- Page 3 of 3 ---\n合计",
  );
});

test("bytes before the header do not hide a PDF", async () => {
  expect(await readDocument("a.pdf", Buffer.concat([Buffer.from("\r\n"), pdfFile(["合计"])]))).toContain("合计");
});

const LOCK = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${"11".repeat(32)}>/U<${"22".repeat(32)}>>>`;

test.for([
  ["a locked PDF", pdfFile(["合计"], LOCK), /password-protected/],
  ["a PDF cut short", pdfFile(["合计"]).subarray(0, 60), /damaged/],
] as const)("%s is refused with its cause", async ([, bytes, cause]) => {
  await expect(readDocument("a.pdf", bytes)).rejects.toThrow(cause);
});

test("radicals become the characters that they look like, and nothing else changes", () => {
  expect(ordinaryCharacters("\u2edc书\u2f64\u2f3e\u2ed3\u2ed4\u2ec4\u2ee9，①m²")).toBe("飞书用户长门西黄，①m²");
});
