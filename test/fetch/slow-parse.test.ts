import { expect, test, vi } from "vitest";
import { fetchPage } from "../../src/fetch/fetch-page.ts";
import { local, send, startSite } from "./site.ts";

// No real page is slow on every machine.
vi.mock("../../src/fetch/html.ts", () => ({
  readHtml: () => {
    const giveUp = Date.now() + 50_000;
    while (Date.now() < giveUp);
    return { title: "", text: "late", asksPassword: false, markdown: "late" };
  },
}));

test("parsing that blocks the process is interrupted", async () => {
  const site = await startSite({ "/": send("<p>x</p>") });
  expect(await fetchPage(site.url, local)).toMatchObject({ why: "failed", detail: "the page is too complex to read" });
});
