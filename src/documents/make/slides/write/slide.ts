import { type XmlElement, xml } from "../../../office/xml.ts";
import type { Span } from "../../markdown.ts";
import type { Palette } from "../design/palette.ts";
import type { Page, TextPart } from "../layout/page.ts";
import { CELL_PADDING, type Grid, standsOut } from "../layout/table.ts";
import { heightOf, LEADING, metricsOf } from "../layout/text.ts";
import { addChart } from "./chart.ts";
import { fill, languageOf, rooted, type Sheet, slideNumber } from "./sheet.ts";

interface Pen {
  sheet: Sheet;
  palette: Palette;
}

const ALIGNS = { left: "l", center: "ctr", right: "r" } as const;
const ANCHORS = { top: "t", middle: "ctr", bottom: "b" } as const;
/** Keeps a link in its text's colour. The theme's link colour may not show on a cover. */
const LINK_COLOUR = xml`<a:extLst><a:ext uri="{A12FA001-AC4F-418D-AE19-62706E023703}">
  <h:hlinkClr xmlns:h="http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor" val="tx"/></a:ext></a:extLst>`;

/** Turns a measured page into a slide. It decides nothing about what fits. */
export function slideXml(sheet: Sheet, { frame, parts }: Page, number: number): XmlElement {
  const { palette } = frame;
  const pen = { sheet, palette };
  for (const part of parts) {
    if (part.kind === "text") writeText(pen, part);
    else if (part.kind === "shape") sheet.shape(part.box, part.outline, palette[part.ink]);
    else if (part.kind === "picture") sheet.picture(part.picture, part.box, part.description, part.outline);
    else if (part.kind === "table") sheet.graphic("table", part.box, tableXml(pen, part.grid));
    else addChart(sheet, part.chart, part.box, palette);
  }
  for (const footer of frame.footers) {
    const [mark] = footer.descendants("ph");
    const words = footer.descendants("t").map(({ text }) => xml`<a:r><a:t>${text}</a:t></a:r>`);
    const paragraph = mark?.get("type") === "sldNum" ? slideNumber(number) : xml`<a:p>${words}</a:p>`;
    if (!frame.isOpener) sheet.text(mark, undefined, xml`<a:bodyPr/>`, [paragraph]);
  }
  return rooted(xml`<p:sld>${sheet.content()}<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sld>`);
}

/** In a placeholder, only what differs from the layout is written. */
function writeText(pen: Pen, { text, box, ink, slot, align, valign, isTitle }: TextPart): void {
  const { sheet, palette } = pen;
  const isOneLine = heightOf(text, box.w) < text.size * LEADING * 1.5;
  let count: { start: number; next: number } | undefined;
  const paragraphs = text.points.map((point, index) => {
    const { size, indent, before } = metricsOf(point, text);
    const { marker, level } = point;
    // PowerPoint counts on through paragraphs that share a start, and restarts where it differs.
    if (typeof marker === "number") count = { start: count?.next === marker ? count.start : marker, next: marker + 1 };
    else if (level === 0) count = undefined;
    const properties = xml`<a:pPr/>`.set("algn", align && ALIGNS[align]);
    if (!isOneLine) properties.append(leading(sheet, size));
    if (!isTitle) {
      properties.set("marL", sheet.length(indent * (level + 1))).set("lvl", level);
      properties.set("indent", -sheet.length(indent));
      properties.append(
        xml`<a:spcBef><a:spcPts val="${index > 0 ? sheet.type(before) : 0}"/></a:spcBef>`,
        xml`<a:spcAft><a:spcPts val="0"/></a:spcAft>`,
      );
    }
    if (typeof marker === "number")
      properties.append(
        xml`<a:buFont typeface="+mj-lt"/>`,
        xml`<a:buAutoNum type="arabicPeriod" startAt="${count?.start}"/>`,
      );
    else if (marker === "none" && slot?.hasBullets) properties.append(xml`<a:buNone/>`);
    else if (marker === "bullet" && !slot?.hasBullets)
      properties.append(
        xml`<a:buClr>${palette.accent}</a:buClr>`,
        xml`<a:buFont typeface="Arial"/>`,
        xml`<a:buChar char="${level > 0 ? "–" : "•"}"/>`,
      );
    const colour = slot?.isStyled ? undefined : (isTitle && slot?.colour) || palette[ink];
    const isInherited = slot?.isStyled && level === 0 && Math.abs(slot.size - size) < 0.5;
    return xml`<a:p>${properties}${runs(pen, point.spans, isInherited ? undefined : size, colour)}</a:p>`;
  });
  const isInPlace = slot && JSON.stringify(slot.box) === JSON.stringify(box);
  const frame = isInPlace
    ? xml`<a:bodyPr/>`
    : xml`<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0"><a:normAutofit/></a:bodyPr>`;
  const mark = slot?.mark ?? (isTitle ? xml`<p:ph type="title"/>` : undefined);
  sheet.text(mark, isInPlace ? undefined : box, frame.set("anchor", valign && ANCHORS[valign]), paragraphs);
}

function leading(sheet: Sheet, size: number): XmlElement {
  return xml`<a:lnSpc><a:spcPts val="${sheet.type(size * LEADING - 0.25)}"/></a:lnSpc>`;
}

function runs({ sheet }: Pen, spans: Span[], size?: number, colour?: XmlElement): XmlElement[] {
  return spans.flatMap((span) => {
    const id = span.link && sheet.office.relate(sheet.path, "hyperlink", span.link, { isExternal: true });
    const link = id ? xml`<a:hlinkClick r:id="${id}">${LINK_COLOUR}</a:hlinkClick>` : undefined;
    const look = xml`<a:rPr lang="${languageOf(span.text)}">${colour && fill(colour)}${link}</a:rPr>`
      .set("sz", size && sheet.type(size))
      .set("b", span.bold ? 1 : undefined)
      .set("i", span.italic ? 1 : undefined)
      .set("strike", span.strike ? "sngStrike" : undefined)
      .set("baseline", span.superscript ? 30_000 : span.subscript ? -25_000 : undefined);
    return span.text
      .split(/(\n)/)
      .filter(Boolean)
      .map((text) => (text === "\n" ? xml`<a:br>${look}</a:br>` : xml`<a:r>${look}<a:t>${text}</a:t></a:r>`));
  });
}

function tableXml(pen: Pen, { rows, widths, amounts, size }: Grid): XmlElement {
  const { sheet, palette } = pen;
  const [x, y] = [CELL_PADDING.x, CELL_PADDING.y].map((padding) => sheet.length(padding));
  const body = rows.slice(1).map(({ cells }) => cells);
  const rule = (side: string, isDrawn: boolean): XmlElement =>
    xml`<a:ln${side} w="9525">${isDrawn ? fill(palette.rule) : xml`<a:noFill/>`}</a:ln${side}>`;
  const lines = rows.map(({ cells, height }, row) => {
    const isMarked = row > 0 && standsOut(cells, body);
    const paper = row === 0 ? fill(palette.main) : isMarked ? fill(palette.wash) : xml`<a:noFill/>`;
    const ink = palette[row === 0 ? "onMain" : "text"];
    const written = cells.map(
      (spans, column) => xml`<a:tc><a:txBody><a:bodyPr/><a:lstStyle/><a:p>
        <a:pPr algn="${amounts[column] ? "r" : "l"}">${leading(sheet, size)}</a:pPr>${runs(pen, spans, size, ink)}
        <a:endParaRPr sz="${sheet.type(size)}"/></a:p></a:txBody>
        <a:tcPr marL="${x}" marR="${x}" marT="${y}" marB="${y}" anchor="ctr">
        ${[rule("L", false), rule("R", false), rule("T", row > 1), rule("B", row > 0)]}${paper}</a:tcPr></a:tc>`,
    );
    return xml`<a:tr h="${sheet.length(height)}">${written}</a:tr>`;
  });
  const columns = widths.map((width) => xml`<a:gridCol w="${sheet.length(width)}"/>`);
  return xml`<a:tbl><a:tblPr firstRow="1"/><a:tblGrid>${columns}</a:tblGrid>${lines}</a:tbl>`;
}
