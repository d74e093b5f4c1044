import { expect, test } from "vitest";
import { DOCUMENTS } from "../../src/feishu/api/documents.ts";
import { classify, errorFor } from "../../src/feishu/errors.ts";

test("a gateway's answer is waited out, unless it says that the message is too large", () => {
  expect([403, 413, 429, 502].map((status) => errorFor({ status }).isPassing)).toEqual([true, false, true, true]);
});

test("a quota that resets in weeks is still tried within a minute", () => {
  const waitFor = (code: number, resetSeconds: number) => errorFor({ status: 429, code, resetSeconds }).retryAfterMs;
  expect([waitFor(99991400, 3), waitFor(99991403, 30 * 86_400)]).toEqual([3000, 60_000]);
});

test("a wiki's internal error is tried again, though it comes as HTTP 400", () => {
  expect(classify(errorFor({ status: 400, code: 131001 }), DOCUMENTS.errors).isPassing).toBe(true);
});
