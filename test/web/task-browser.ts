import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, beforeEach, onTestFinished } from "vitest";
import { launchBrowser } from "../playground/browser.ts";
import { CHROMIUM, needs } from "../support/needs.ts";

/** Returns how to open a link in a fresh profile, and go on to a page. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    if (CHROMIUM) browser = await launchBrowser();
  }, 60_000);
  beforeEach((context) => needs(context, "chromium"));
  afterAll(() => browser?.close());
  return async (link: string, path: string, screen: BrowserContextOptions = {}) => {
    const page = await browser.newPage({ baseURL: new URL(link).origin, ...screen });
    onTestFinished(() => page.close());
    await page.goto(link);
    await page.goto(path);
    return page;
  };
}
