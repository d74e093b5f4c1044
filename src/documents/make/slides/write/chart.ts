import { DRAWING } from "../../../office/namespaces.ts";
import { type XmlElement, xml } from "../../../office/xml.ts";
import { cellsXml, plotXml, set, stroke } from "../../chart/markup.ts";
import { cleanText } from "../../text.ts";
import { makeXlsx } from "../../xlsx/xlsx.ts";
import { exactColour, type Palette, schemeColour } from "../design/palette.ts";
import type { Chart } from "../layout/page.ts";
import type { Box } from "../layout/text.ts";
import { addPart, fill, rooted, type Sheet } from "./sheet.ts";

const SHEET = "Data";
/** A pie with more slices has a legend, since their names would collide. */
const MOST_NAMED = 8;

export function checkChart({ type, labels, series }: Chart): void {
  if (labels.length === 0 || series.length === 0) throw new Error("The chart needs labels and at least one series.");
  const uneven = series.find(({ values }) => values.length !== labels.length);
  if (uneven) {
    const { name, values } = uneven;
    throw new Error(`The chart has ${labels.length} labels, but the series "${name}" has ${values.length} values.`);
  }
  if (type === "pie" && (series.length > 1 || series[0]?.values.some((value) => (value ?? 0) < 0))) {
    throw new Error("A pie chart takes one series with no negative values. Use a column chart.");
  }
}

const oneLine = (text: string): string => cleanText(text).replace(/\s+/g, " ");

/** PowerPoint's own chart, with the workbook that Edit Data opens. */
export function addChart(sheet: Sheet, chart: Chart, box: Box, palette: Palette): void {
  const { office } = sheet;
  const header = [" ", ...chart.series.map(({ name }) => oneLine(name))];
  const rows = chart.labels.map((label, at) => [
    oneLine(label),
    ...chart.series.map(({ values }) => values[at] ?? null),
  ]);
  const { bytes } = makeXlsx({ sheets: [{ name: SHEET, rows: [header, ...rows] }] }, () => Buffer.of());
  const path = office.freePath("ppt/charts/chart1.xml");
  const book = addPart(office, path, "package", office.freePath("ppt/embeddings/data1.xlsx"), bytes);
  const root = xml`<c:chartSpace xmlns:c="${DRAWING}/chart">${set({ roundedCorners: false })}${chartXml(sheet, chart, box, palette)}
    <c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
    <c:externalData r:id="${book}">${set({ autoUpdate: false })}</c:externalData></c:chartSpace>`;
  const id = addPart(office, sheet.path, "chart", path, rooted(root));
  sheet.graphic("chart", box, xml`<c:chart xmlns:c="${DRAWING}/chart" r:id="${id}"/>`, oneLine(chart.title ?? ""));
}

function chartXml(sheet: Sheet, chart: Chart, box: Box, palette: Palette): XmlElement {
  const { labels, series, title } = chart;
  const type = chart.type ?? "column";
  const [isPie, isBar, isLine] = [type === "pie", type === "bar", type === "line"];
  const values = series.flatMap((each) => each.values).filter((value) => value !== null);
  const decimals = values.reduce((most, value) => Math.max(most, String(value).split(".")[1]?.length ?? 0), 0);
  const format = `#,##0${decimals > 0 ? `.${"0".repeat(Math.min(decimals, 4))}` : ""}`;
  const digits = values.reduce((most, value) => Math.max(most, Math.round(value).toLocaleString("en").length), 1);
  // A figure needs a line's height beside a bar, and its own width over a column.
  const room = (isBar ? box.h - 70 : box.w * 0.85) / (labels.length * (series.length > 1 ? series.length + 0.6 : 1));
  const fitting = [20, 18, 16, 14].find((size) => size * (isBar ? 1.2 : 0.56 * (digits + decimals + 1)) <= room);
  const figureSize = isLine && series.length > 1 ? undefined : fitting;
  const size = labels.length <= 6 && box.h >= 260 ? 18 : labels.length <= 9 ? 16 : 14;

  const look = (points: number, colour: XmlElement, isBold = false): XmlElement =>
    xml`<a:pPr><a:defRPr sz="${sheet.type(points)}" b="${Number(isBold)}">${fill(colour)}</a:defRPr></a:pPr>`;
  const font = (points: number, colour = palette.text, isBold = false): XmlElement =>
    xml`<c:txPr><a:bodyPr/><a:lstStyle/><a:p>${look(points, colour, isBold)}</a:p></c:txPr>`;
  const isNamed = isPie && labels.length <= MOST_NAMED;
  const figures = xml`<c:dLbls><c:numFmt formatCode="${isPie ? "0%" : format}" sourceLinked="0"/>
    <c:spPr><a:noFill/></c:spPr>${font(isPie ? size : (figureSize ?? size), palette.text, !isPie)}
    ${set({ dLblPos: isLine ? "t" : "outEnd", showLegendKey: false, showVal: !isPie, showCatName: isNamed })}
    ${set({ showSerName: false, showPercent: isPie, showBubbleSize: false })}<c:separator> </c:separator></c:dLbls>`;

  const drawn = series.map(({ name, values }, at) => {
    const paint = xml`<c:spPr>${fill(colourAt(at, palette))}</c:spPr>`;
    const bars = [paint, ...set({ invertIfNegative: false })];
    const marker = xml`<c:marker>${set({ symbol: labels.length <= 24 ? "circle" : "none", size: 8 })}${paint}</c:marker>`;
    const slices = (isPie ? labels : []).map(
      (_, slice) => xml`<c:dPt>${set({ idx: slice, bubble3D: false })}<c:spPr>${fill(colourAt(slice, palette))}
        <a:ln w="19050">${fill(exactColour("FFFFFF"))}</a:ln></c:spPr></c:dPt>`,
    );
    return xml`<c:ser>${set({ idx: at, order: at })}<c:tx>${cells("str", at + 1, 1, [oneLine(name)])}</c:tx>
      ${isPie ? slices : isLine ? [stroke(colourAt(at, palette), 38_100), marker] : bars}${(isPie || figureSize !== undefined) && figures}
      <c:cat>${cells("str", 0, 2, labels.map(oneLine))}</c:cat><c:val>${cells("num", at + 1, 2, values)}</c:val>
      ${isLine && set({ smooth: false })}</c:ser>`;
  });

  const plot = plotXml(type, drawn, 60, {
    labels: { look: [stroke(palette.rule), font(size)] },
    values: {
      format: xml`<c:numFmt formatCode="${decimals > 0 ? "General" : format}" sourceLinked="0"/>`,
      look: [font(14, palette.muted)],
      grid: figureSize ? undefined : stroke(palette.rule),
      isHidden: figureSize !== undefined,
    },
    hasNegatives: values.some((value) => value < 0),
  });
  const heading = xml`<c:title><c:tx><c:rich><a:bodyPr/><a:lstStyle/><a:p>${look(16, palette.muted)}
    <a:r><a:rPr sz="${sheet.type(16)}" b="0">${fill(palette.muted)}</a:rPr><a:t>${oneLine(title ?? "")}</a:t></a:r></a:p></c:rich></c:tx>
    ${set({ overlay: false })}</c:title>`;
  const legend = xml`<c:legend>${set({ legendPos: isPie ? "r" : "b", overlay: false })}${font(Math.min(size, 16))}</c:legend>`;
  return xml`<c:chart>${Boolean(title) && heading}${set({ autoTitleDeleted: !title })}
    <c:plotArea><c:layout/>${plot}<c:spPr><a:noFill/></c:spPr></c:plotArea>
    ${(isPie ? !isNamed : series.length > 1) && legend}${set({ plotVisOnly: true, dispBlanksAs: "gap" })}</c:chart>`;
}

/** The theme's six accents, then darker rounds of them. */
function colourAt(at: number, palette: Palette): XmlElement {
  const colour = at === 0 ? palette.main : schemeColour(`accent${(at % 6) + 1}`);
  return at < 6 ? colour : colour.append(xml`<a:lumMod val="${Math.round(100_000 * 0.6 ** Math.floor(at / 6))}"/>`);
}

function cells(kind: "str" | "num", column: number, top: number, values: unknown[]): XmlElement {
  return cellsXml(kind, { sheet: `${SHEET}!`, column, top, values });
}
