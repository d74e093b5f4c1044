import { format, isDateFormat } from "numfmt";
import { markedText } from "./looks.ts";
import { table } from "./markdown.ts";
import type { OfficePackage } from "./office-package.ts";
import { child, type Element, findAll } from "./xml.ts";

export type Targets = Map<string | undefined, string>;
type Values = (string | undefined)[];

/** The chart or SmartArt in a drawing, which Word and PowerPoint both keep in a part of its own. */
export function graphicText(office: OfficePackage, targets: Targets, drawing: Element): string {
  const chart = targets.get(findAll(drawing, "chart")[0]?.attributes.id);
  if (chart) return chartText(office.xml(chart));
  const diagram = targets.get(findAll(drawing, "relIds")[0]?.attributes.dm);
  if (!diagram) return "";
  const lines = findAll(office.xml(diagram), "p").map((paragraph) => drawingText(paragraph));
  return `[Diagram: ${lines.filter(Boolean).join("; ")}]`;
}

/** One paragraph of a slide, a chart or a diagram. */
export function drawingText(paragraph: Element, targets?: Targets): string {
  return markedText(
    paragraph.children.map((run) => {
      const properties = child(run, "rPr");
      const { strike = "noStrike", baseline = "0" } = properties?.attributes ?? {};
      const height = Number.parseFloat(baseline);
      return {
        text: plainText(run),
        isStruck: strike !== "noStrike",
        shift: height > 0 ? "sup" : height < 0 ? "sub" : undefined,
        address: clickAddress(properties, targets),
      };
    }),
  );
}

/** Where a click on the text or shape leads, unless that is another slide. */
export function clickAddress(properties: Element | undefined, targets: Targets | undefined): string | undefined {
  const link = child(properties, "hlinkClick")?.attributes;
  return link && !/^ppaction:\/\/(?!hlinkfile)/.test(link.action ?? "") ? targets?.get(link.id) : undefined;
}

function plainText(element: Element): string {
  if (element.name === "t") return element.text;
  return element.name === "br" ? "\n" : element.children.map(plainText).join("");
}

function chartText(part: Element): string {
  const title = findAll(child(part, "chart", "title"), "p").map((paragraph) => drawingText(paragraph));
  // Series share a table only if they share its heading.
  const tables = new Map<string, Values[]>();
  for (const series of findAll(part, "ser")) {
    const [heading = [], ...rows] = seriesRows(series);
    const key = JSON.stringify(heading);
    tables.set(key, (tables.get(key) ?? [heading]).concat(rows));
  }
  return `[Chart${title.length ? `: ${title.join(" ")}` : ""}]\n${[...tables.values()].map(table).join("\n\n")}`.trim();
}

/** With their heading. In a scatter or bubble chart, each series has x values of its own. */
function seriesRows(series: Element): Values[] {
  const name = findAll(child(series, "tx"), "v")[0]?.text;
  const [x, y, size] = ["xVal", "yVal", "bubbleSize"].map((axis) => child(series, axis));
  if (!y)
    return [
      ["Series", ...categories(child(series, "cat"))],
      [name, ...points(child(series, "val"))],
    ];
  const [xs, sizes] = [categories(x), points(size)];
  const rows = points(y).flatMap((value, at) => [
    [name, x ? xs[at] : `${at + 1}`, value, ...(size ? [sizes[at]] : [])],
  ]);
  return [["Series", "X", "Y", ...(size ? ["Size"] : [])], ...rows];
}

/** Levels are stored innermost first, and an outer label only where its group begins. */
function categories(data: Element | undefined): Values {
  const [inner = points(data), ...outer] = findAll(data, "lvl").map(points);
  const groups: Values = [];
  const isDate = isDateFormat(findAll(data, "formatCode")[0]?.text ?? "General");
  return inner.map((label, at) => {
    for (const [level, labels] of outer.entries()) groups[level] = labels[at] || groups[level];
    const own = isDate && Number(label) >= 1 ? format("yyyy-mm-dd", Number(label)) : label;
    return [own, ...groups].filter(Boolean).reverse().join(" / ");
  });
}

function points(data: Element | undefined): Values {
  const values: Values = [];
  for (const point of findAll(data, "pt")) values[Number(point.attributes.idx)] ??= child(point, "v")?.text;
  return values;
}
