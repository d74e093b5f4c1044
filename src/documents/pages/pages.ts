import { existsSync } from "node:fs";
import type { Caller } from "../../pool/job.ts";
import { missingOfficeParts } from "../programs/libreoffice.ts";
import { PageCache, type Pages, type Source } from "./cache.ts";
import { drawPagesJob } from "./pages.job.ts";

const PAGED = /\.(pdf|docx?|pptx?|wps|dps|rtf|od[tp])$/i;

/** The last in line for each document. */
const lines = new Map<string, Promise<unknown>>();

/** Going by the name. A workbook is not read as pages. */
export function hasPages({ name }: { name: string }): boolean {
  return PAGED.test(name);
}

/** Whether pages are drawn without being asked for: for a new deck, a review card and the web board. */
export function showsPages(config: { page_pictures: boolean }): boolean {
  return config.page_pictures && missingOfficeParts().every((part) => part === "calc");
}

/** Converts the document unless that has been done, and sees that those of the `wanted` pages which it has are drawn. */
export async function drawPages(root: string, source: Source, wanted: number[], caller: Caller): Promise<Pages> {
  const cache = new PageCache(root, source.hash);
  const ready = (): Pages | undefined => {
    const pages = cache.read();
    return pages && wanted.every((page) => page > pages.count || existsSync(cache.picture(page))) ? pages : undefined;
  };
  const draw = async (): Promise<Pages> => ready() ?? drawPagesJob({ root, source, wanted }, caller);
  const pages = ready();
  if (pages) return pages;
  // Whoever is ahead may fail or be cancelled, and then this caller converts it.
  const mine = (lines.get(cache.folder) ?? Promise.resolve()).then(draw, draw);
  lines.set(cache.folder, mine);
  return mine.finally(() => lines.get(cache.folder) === mine && lines.delete(cache.folder));
}

/** The numbers from `first` to `last`. */
export function pageRange(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}
