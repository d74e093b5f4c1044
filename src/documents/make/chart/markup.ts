import { type XmlElement, xml } from "../../office/xml.ts";
import { columnLetters } from "../../read/xlsx/cells.ts";
import type { ChartSpec } from "./spec.ts";

// Office's own charts, in a workbook and on a slide alike. Office refuses elements out of the schema's order.

type ChartType = NonNullable<ChartSpec["type"]>;

/** Cells of one column. `sheet` is as a formula names it, with its `!`, and `top` counts from 1. */
export interface Cells {
  sheet: string;
  column: number;
  top: number;
  values: unknown[];
  format?: string;
}

/** What differs between one chart's axes and another's. A `look` is an axis's line and font. */
export interface Axes {
  labels: { format?: XmlElement; look: XmlElement[] };
  values: { format: XmlElement; look: XmlElement[]; grid?: XmlElement; isHidden?: boolean };
  hasNegatives: boolean;
}

/** One element for each setting, as `<c:name val="…"/>`. */
export function set(values: Record<string, string | number | boolean>): XmlElement[] {
  return Object.entries(values).map(
    ([name, value]) => xml`<c:${name} val="${typeof value === "boolean" ? Number(value) : value}"/>`,
  );
}

export function stroke(colour: XmlElement, width: number = 9525): XmlElement {
  return xml`<c:spPr><a:ln w="${width}"><a:solidFill>${colour}</a:solidFill></a:ln></c:spPr>`;
}

/** A reference that holds its values too, for a viewer that reads no cells. A gap has no point. */
export function cellsXml(kind: "str" | "num", { sheet, column, top, values, format }: Cells): XmlElement {
  const letters = columnLetters(column);
  const points = values.map((value, at) => value !== null && xml`<c:pt idx="${at}"><c:v>${String(value)}</c:v></c:pt>`);
  const code = kind === "num" && format !== undefined && xml`<c:formatCode>${format}</c:formatCode>`;
  return xml`<c:${kind}Ref><c:f>${`${sheet}$${letters}$${top}:$${letters}$${top + values.length - 1}`}</c:f>
    <c:${kind}Cache>${code}${set({ ptCount: values.length })}${points}</c:${kind}Cache></c:${kind}Ref>`;
}

/** The plot of these series, and its axes unless it is a pie. `gapWidth` is a percentage of a bar's width. */
export function plotXml(type: ChartType, series: XmlElement[], gapWidth: number, axes: Axes): XmlElement[] {
  if (type === "pie")
    return [xml`<c:pieChart>${set({ varyColors: true })}${series}${set({ firstSliceAng: 0 })}</c:pieChart>`];
  const ids = [...set({ axId: 1 }), ...set({ axId: 2 })];
  const plot =
    type === "line"
      ? xml`<c:lineChart>${set({ grouping: "standard", varyColors: false })}${series}${set({ marker: true })}${ids}</c:lineChart>`
      : xml`<c:barChart>${set({ barDir: type === "bar" ? "bar" : "col", grouping: "clustered", varyColors: false })}${series}
          ${set({ gapWidth })}${ids}</c:barChart>`;
  return [plot, ...axesXml(type, axes)];
}

function axesXml(type: ChartType, { labels, values, hasNegatives }: Axes): XmlElement[] {
  const isBar = type === "bar";
  const ticks = (place: string): XmlElement[] =>
    set({ majorTickMark: "none", minorTickMark: "none", tickLblPos: place });
  // Left to itself, Office starts bars of much the same size above zero, which exaggerates their differences.
  const floor = type !== "line" && !hasNegatives && set({ min: 0 });
  return [
    xml`<c:catAx>${set({ axId: 1 })}<c:scaling>${set({ orientation: isBar ? "maxMin" : "minMax" })}</c:scaling>
      ${set({ delete: false, axPos: isBar ? "l" : "b" })}${labels.format}${ticks("low")}${labels.look}
      ${set({ crossAx: 2, crosses: "autoZero" })}</c:catAx>`,
    xml`<c:valAx>${set({ axId: 2 })}<c:scaling>${set({ orientation: "minMax" })}${floor}</c:scaling>
      ${set({ delete: values.isHidden ?? false, axPos: isBar ? "b" : "l" })}
      ${values.grid && xml`<c:majorGridlines>${values.grid}</c:majorGridlines>`}
      ${values.format}${ticks("nextTo")}<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>${values.look}
      ${set({ crossAx: 1, crosses: isBar ? "max" : "autoZero", crossBetween: "between" })}</c:valAx>`,
  ];
}
