import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, beforeEach, onTestFinished } from "vitest";
import { browserSkipReason, launchBrowser } from "../playground/browser.ts";

/** Returns how to open a link in a fresh profile, and go on to a page. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    if (!browserSkipReason) browser = await launchBrowser();
  }, 60_000);
  beforeEach(({ skip }) => skip(browserSkipReason !== undefined, browserSkipReason));
  afterAll(() => browser?.close());
  return async (link: string, path: string, screen: BrowserContextOptions = {}) => {
    const page = await browser.newPage({ baseURL: new URL(link).origin, ...screen });
    onTestFinished(() => page.close());
    await page.goto(link);
    await page.goto(path);
    return page;
  };
}
