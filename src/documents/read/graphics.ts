import { table } from "./markdown.ts";
import type { OfficePackage } from "./office-package.ts";
import { child, type Element, findAll } from "./xml.ts";

/** The chart or SmartArt in a drawing, which Word and PowerPoint both keep in a part of its own. */
export function graphicText(office: OfficePackage, targets: Map<string | undefined, string>, drawing: Element): string {
  const chart = targets.get(findAll(drawing, "chart")[0]?.attributes.id);
  if (chart) return chartText(office.xml(chart));
  const diagram = targets.get(findAll(drawing, "relIds")[0]?.attributes.dm);
  if (!diagram) return "";
  return `[Diagram: ${findAll(office.xml(diagram), "p").map(drawingText).filter(Boolean).join("; ")}]`;
}

export function drawingText(element: Element | undefined): string {
  if (element?.name === "t") return element.text;
  if (element?.name === "br") return "\n";
  return element?.children.map(drawingText).join("") ?? "";
}

function chartText(part: Element): string {
  const title = drawingText(child(part, "chart", "title"));
  const series = findAll(part, "ser");
  const categories = points(child(series[0], "cat") ?? child(series[0], "xVal"));
  const rows = series.map((each) => [
    findAll(child(each, "tx"), "v")[0]?.text,
    ...points(child(each, "val") ?? child(each, "yVal")),
  ]);
  return `[Chart${title ? `: ${title}` : ""}]${rows.length ? `\n${table([["Series", ...categories], ...rows])}` : ""}`;
}

function points(data: Element | undefined): (string | undefined)[] {
  const values: (string | undefined)[] = [];
  // Of categories in several levels, the first is the innermost.
  for (const point of findAll(data, "pt")) values[Number(point.attributes.idx)] ??= child(point, "v")?.text;
  return values;
}
