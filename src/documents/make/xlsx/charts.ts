import { columnLetters } from "../../read/xlsx-cells.ts";
import { chartColumns, colourAt, type Palette } from "../chart/series.ts";
import type { ChartSpec } from "../chart/spec.ts";
import { cleanText, escapeXml } from "../text.ts";
import type { Sheet } from "./sheet.ts";
import { columnFormat, isShort, RELATIONSHIPS } from "./worksheet.ts";

// Excel's own charts, which follow the cells. Each also holds its values, for a preview that reads no cells.

const DRAWING = "http://schemas.openxmlformats.org/drawingml/2006";
const MOST_POINTS = 2000;
const ROWS_EACH = 22;
const SIZE = 'cx="5760000" cy="3420000"';

const set = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => `<c:${name} val="${value}"/>`)
    .join("");
const paint = (colour: string): string => `<a:solidFill><a:srgbClr val="${colour}"/></a:solidFill>`;
const stroke = (colour: string, width = 9525): string => `<c:spPr><a:ln w="${width}">${paint(colour)}</a:ln></c:spPr>`;

export function sheetReference(sheet: Sheet): string {
  return escapeXml(`'${sheet.name.replaceAll("'", "''")}'!`);
}

export function chartXml(spec: ChartSpec, sheet: Sheet, palette: Palette): string {
  const { header, body } = sheet;
  if (body.length > MOST_POINTS)
    throw new Error(`A chart takes at most ${MOST_POINTS} rows. Put it on a sheet of grouped figures.`);
  const type = spec.type ?? "column";
  const { labels, series } = chartColumns(
    spec,
    header,
    body.map((row) => row.map(({ value, isError }) => (isError ? null : value))),
  );
  const numberFormat = (at: number): string => escapeXml(columnFormat(sheet, at));
  const reference = (at: number, values: unknown[], top: number, kind: "num" | "str"): string => {
    const points = values.map((value, index) =>
      value === null ? "" : `<c:pt idx="${index}"><c:v>${escapeXml(String(value))}</c:v></c:pt>`,
    );
    const cells = `$${columnLetters(at)}$${top}:$${columnLetters(at)}$${top + values.length - 1}`;
    const format = kind === "num" ? `<c:formatCode>${numberFormat(at)}</c:formatCode>` : "";
    return `<c:${kind}Ref><c:f>${sheetReference(sheet)}${cells}</c:f><c:${kind}Cache>${format}${set({ ptCount: values.length })}${points.join("")}</c:${kind}Cache></c:${kind}Ref>`;
  };
  const names = body.map((row) => row[labels]?.value ?? null);
  const hasFigures = type === "pie" || (body.length * series.length <= 12 && type !== "line");
  const figures = `<c:dLbls>${set({ dLblPos: "outEnd", showLegendKey: 0, showVal: Number(type !== "pie"), showCatName: 0, showSerName: 0, showPercent: Number(type === "pie"), showBubbleSize: 0 })}</c:dLbls>`;
  const drawn = series
    .map((at, index) => {
      const colour = colourAt(palette, index);
      const bar = `<c:spPr>${paint(colour)}</c:spPr>${set({ invertIfNegative: 0 })}`;
      const look = {
        bar,
        column: bar,
        line: `${stroke(colour, 28575)}<c:marker>${set({ symbol: "none" })}</c:marker>`,
        pie: body
          .map(
            (_, row) =>
              `<c:dPt>${set({ idx: row, bubble3D: 0 })}<c:spPr>${paint(colourAt(palette, row))}<a:ln>${paint("FFFFFF")}</a:ln></c:spPr></c:dPt>`,
          )
          .join(""),
      }[type];
      const values = body.map((row) => (typeof row[at]?.value === "number" ? row[at].value : null));
      return `<c:ser>${[
        set({ idx: index, order: index }),
        `<c:tx>${reference(at, [header[at]], 1, "str")}</c:tx>`,
        look,
        hasFigures ? figures : "",
        `<c:cat>${reference(labels, names, 2, names.every((name) => typeof name === "number") ? "num" : "str")}</c:cat>`,
        `<c:val>${reference(at, values, 2, "num")}</c:val>`,
        type === "line" ? set({ smooth: 0 }) : "",
      ].join("")}</c:ser>`;
    })
    .join("");
  const isBar = type === "bar";
  const axisIds = set({ axId: 1 }) + set({ axId: 2 });
  const ticks = (at: number, place: string): string =>
    `<c:numFmt formatCode="${numberFormat(at)}" sourceLinked="1"/>${set({ majorTickMark: "none", minorTickMark: "none", tickLblPos: place })}`;
  const axes = [
    `<c:catAx>${set({ axId: 1 })}<c:scaling>${set({ orientation: isBar ? "maxMin" : "minMax" })}</c:scaling>${set({ delete: 0, axPos: isBar ? "l" : "b" })}${ticks(labels, "low")}${stroke("8A97AB")}${set({ crossAx: 2, crosses: "autoZero" })}</c:catAx>`,
    // Left to itself, Excel starts bars above zero when they are much of a size.
    `<c:valAx>${set({ axId: 2 })}<c:scaling>${set({ orientation: "minMax" })}${type !== "line" && body.every((row) => series.every((at) => !(Number(row[at]?.value) < 0))) ? set({ min: 0 }) : ""}</c:scaling>`,
    `${set({ delete: 0, axPos: isBar ? "b" : "l" })}<c:majorGridlines>${stroke("E1E5EB")}</c:majorGridlines>${ticks(series[0] ?? 0, "nextTo")}<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>${set({ crossAx: 1, crosses: isBar ? "max" : "autoZero", crossBetween: "between" })}</c:valAx>`,
  ].join("");
  const plot =
    type === "pie"
      ? `<c:pieChart>${set({ varyColors: 1 })}${drawn}${set({ firstSliceAng: 0 })}</c:pieChart>`
      : type === "line"
        ? `<c:lineChart>${set({ grouping: "standard", varyColors: 0 })}${drawn}${set({ marker: 1 })}${axisIds}</c:lineChart>${axes}`
        : `<c:barChart>${set({ barDir: isBar ? "bar" : "col", grouping: "clustered", varyColors: 0 })}${drawn}${set({ gapWidth: 70 })}${axisIds}</c:barChart>${axes}`;
  const words = escapeXml(cleanText(spec.title ?? series.map((at) => header[at]).join(" / ")));
  return `<c:chartSpace xmlns:c="${DRAWING}/chart" xmlns:a="${DRAWING}/main">${set({ roundedCorners: 0 })}<c:chart>${[
    `<c:title><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:rPr sz="1200" b="1"/><a:t>${words}</a:t></a:r></a:p></c:rich></c:tx>${set({ overlay: 0 })}</c:title>`,
    set({ autoTitleDeleted: 0 }),
    `<c:plotArea><c:layout/>${plot}</c:plotArea>`,
    type === "pie" || series.length > 1 ? `<c:legend>${set({ legendPos: "b", overlay: 0 })}</c:legend>` : "",
    set({ plotVisOnly: 1, dispBlanksAs: "gap" }),
  ].join("")}</c:chart><c:spPr>${paint("FFFFFF")}<a:ln>${paint("E1E5EB")}</a:ln></c:spPr></c:chartSpace>`;
}

/** Under a short table, where a phone shows them without scrolling sideways; beside a long one. */
export function drawingXml(sheet: Sheet): string {
  const { header, body, charts } = sheet;
  const [column, row] = isShort(sheet) ? [0, body.length + 3] : [header.length + 1, 1];
  const anchors = charts.map((_, at) =>
    [
      `<xdr:oneCellAnchor><xdr:from><xdr:col>${column}</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>${row + at * ROWS_EACH}</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:from><xdr:ext ${SIZE}/>`,
      `<xdr:graphicFrame macro=""><xdr:nvGraphicFramePr><xdr:cNvPr id="${at + 2}" name="Chart ${at + 1}"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr><xdr:xfrm><a:off x="0" y="0"/><a:ext ${SIZE}/></xdr:xfrm>`,
      `<a:graphic><a:graphicData uri="${DRAWING}/chart"><c:chart xmlns:c="${DRAWING}/chart" r:id="rId${at + 1}"/></a:graphicData></a:graphic></xdr:graphicFrame><xdr:clientData/></xdr:oneCellAnchor>`,
    ].join(""),
  );
  return `<xdr:wsDr xmlns:xdr="${DRAWING}/spreadsheetDrawing" xmlns:a="${DRAWING}/main" xmlns:r="${RELATIONSHIPS}">${anchors.join("")}</xdr:wsDr>`;
}
