import { elementLike } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import { overlap, type Region, regionsOf } from "./dependencies.ts";
import type { Workbook } from "./workbook.ts";

// Charts and pivot tables keep copies of their cells, and a preview draws from those.

/** Brings the copies in charts up to date with the changed cells, and gives the number of charts that changed. */
export function refreshCharts(book: Workbook, changed: Region[]): number {
  const charts = book.parts(/chart(ex)?\+xml$/).filter((chart) => {
    const old = String(chart);
    for (const formula of chart.descendants("f")) {
      const regions = regionsOf(book, formula.text);
      // A range that a named formula works out may be any cells. One of another file is none of ours.
      const isUnknown = regions.length === 0 && !/\[[1-9]|#REF!/.test(formula.text);
      if (!isUnknown && !regions.some((region) => changed.some((other) => overlap(region, other)))) continue;
      for (const cache of formula.parent?.children.filter(({ name }) => /Cache$|^lvl$/.test(name)) ?? [])
        if (isUnknown || /^(lvl|multiLvl)/.test(cache.name)) cache.remove();
        else refill(book, cache, regions);
    }
    return String(chart) !== old;
  });
  return charts.length;
}

function refill(book: Workbook, cache: XmlElement, regions: Region[]): void {
  const points: XmlElement[] = [];
  let count = 0;
  for (const region of regions) {
    const { sheet, top, left, right } = region;
    const width = right - left + 1;
    for (const { row, column, value, style } of sheet.within(region)) {
      const isNumbers = cache.name === "numCache";
      if (value === null || (isNumbers && typeof value !== "number")) continue;
      const holder = elementLike(cache, "v");
      const shown = typeof value === "number" && !isNumbers ? book.styles.shown(style, value) : value;
      holder.text = typeof shown === "object" ? shown.error : String(shown);
      points.push(
        elementLike(cache, "pt")
          .set("idx", count + (row - top) * width + column - left)
          .append(holder),
      );
    }
    count += (region.bottom - top + 1) * width;
  }
  cache.nodes = cache.children.filter(({ name }) => name !== "pt" && name !== "ptCount");
  for (const added of [elementLike(cache, "ptCount").set("val", count), ...points])
    cache.insertBefore(["extLst"], added);
}

/** Has Excel refresh, when it opens the file, the pivot tables over the changed cells. Whether there are any. */
export function refreshPivots(book: Workbook, changed: Region[]): boolean {
  const stale = book.parts(/pivotCacheDefinition/).filter((cache) => {
    const { name, sheet = "", ref = "" } = cache.child("cacheSource", "worksheetSource")?.attributes ?? {};
    const regions = regionsOf(book, name ?? `'${sheet.replaceAll("'", "''")}'!${ref}`);
    return regions.length === 0
      ? name !== undefined
      : regions.some((region) => changed.some((other) => overlap(region, other)));
  });
  for (const cache of stale) cache.set("refreshOnLoad", 1);
  return stale.length > 0;
}
