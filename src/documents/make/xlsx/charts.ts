import { DRAWING, RELATIONSHIPS } from "../../office/namespaces.ts";
import { type XmlElement, xml } from "../../office/xml.ts";
import { cellsXml, plotXml, set, stroke } from "../chart/markup.ts";
import { chartColumns, colourAt, type Palette } from "../chart/series.ts";
import type { ChartSpec } from "../chart/spec.ts";
import type { Sheet } from "./sheet.ts";
import { columnFormat, isShort } from "./worksheet.ts";

// Excel's own charts, which follow the cells.

const MOST_POINTS = 2000;
const ROWS_EACH = 22;
const SIZE = 'cx="5760000" cy="3420000"';

const rgb = (colour: string): XmlElement => xml`<a:srgbClr val="${colour}"/>`;
const paint = (colour: string): XmlElement => xml`<a:solidFill>${rgb(colour)}</a:solidFill>`;

export function sheetReference(sheet: Sheet): string {
  return `'${sheet.name.replaceAll("'", "''")}'!`;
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
  const cells = (kind: "num" | "str", column: number, top: number, values: unknown[]): XmlElement =>
    cellsXml(kind, { sheet: sheetReference(sheet), column, top, values, format: columnFormat(sheet, column) });
  const names = body.map((row) => row[labels]?.value ?? null);
  const hasFigures = type === "pie" || (body.length * series.length <= 12 && type !== "line");
  const figures = xml`<c:dLbls>${set({ dLblPos: "outEnd", showLegendKey: false, showVal: type !== "pie", showCatName: false })}
    ${set({ showSerName: false, showPercent: type === "pie", showBubbleSize: false })}</c:dLbls>`;
  const lookOf = (colour: string): XmlElement[] => {
    if (type === "line") return [stroke(rgb(colour), 28_575), xml`<c:marker>${set({ symbol: "none" })}</c:marker>`];
    if (type !== "pie") return [xml`<c:spPr>${paint(colour)}</c:spPr>`, ...set({ invertIfNegative: false })];
    return body.map(
      (_, row) => xml`<c:dPt>${set({ idx: row, bubble3D: false })}<c:spPr>${paint(colourAt(palette, row))}
        <a:ln>${paint("FFFFFF")}</a:ln></c:spPr></c:dPt>`,
    );
  };
  const categories = cells(names.every((name) => typeof name === "number") ? "num" : "str", labels, 2, names);
  const drawn = series.map((at, index) => {
    const values = body.map((row) => (typeof row[at]?.value === "number" ? row[at].value : null));
    return xml`<c:ser>${set({ idx: index, order: index })}<c:tx>${cells("str", at, 1, [header[at]])}</c:tx>
      ${lookOf(colourAt(palette, index))}${hasFigures && figures}
      <c:cat>${categories}</c:cat><c:val>${cells("num", at, 2, values)}</c:val>${type === "line" && set({ smooth: false })}</c:ser>`;
  });
  const formatOf = (at: number): XmlElement =>
    xml`<c:numFmt formatCode="${columnFormat(sheet, at)}" sourceLinked="1"/>`;
  const plot = plotXml(type, drawn, 70, {
    labels: { format: formatOf(labels), look: [stroke(rgb("8A97AB"))] },
    values: { format: formatOf(series[0] ?? 0), look: [], grid: stroke(rgb("E1E5EB")) },
    hasNegatives: body.some((row) => series.some((at) => Number(row[at]?.value) < 0)),
  });
  const title = spec.title ?? series.map((at) => header[at]).join(" / ");
  const legend = xml`<c:legend>${set({ legendPos: "b", overlay: false })}</c:legend>`;
  return String(xml`<c:chartSpace xmlns:c="${DRAWING}/chart" xmlns:a="${DRAWING}/main">${set({ roundedCorners: false })}<c:chart>
    <c:title><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:rPr sz="1200" b="1"/><a:t>${title}</a:t></a:r></a:p></c:rich></c:tx>
    ${set({ overlay: false })}</c:title>${set({ autoTitleDeleted: false })}<c:plotArea><c:layout/>${plot}</c:plotArea>
    ${(type === "pie" || series.length > 1) && legend}${set({ plotVisOnly: true, dispBlanksAs: "gap" })}</c:chart>
    <c:spPr>${paint("FFFFFF")}<a:ln>${paint("E1E5EB")}</a:ln></c:spPr></c:chartSpace>`);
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
