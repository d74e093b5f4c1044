import { DRAWING, PRESENTATION, RELATIONSHIPS } from "../../../office/namespaces.ts";
import type { EditablePackage } from "../../../office/package.ts";
import { type XmlElement, xml } from "../../../office/xml.ts";
import { addPicture } from "../../package-parts.ts";
import type { Picture } from "../../raster.ts";
import { hasChinese } from "../../text.ts";
import type { Outline } from "../layout/page.ts";
import type { Box } from "../layout/text.ts";

// PowerPoint refuses elements that are out of the schema's order, so the order in all this markup matters.

const OFFICE = "application/vnd.openxmlformats-officedocument";
const CONTENT_TYPES: Record<string, string> = {
  officeDocument: `${OFFICE}.presentationml.presentation.main+xml`,
  theme: `${OFFICE}.theme+xml`,
  chart: `${OFFICE}.drawingml.chart+xml`,
  package: `${OFFICE}.spreadsheetml.sheet`,
};

/** Writes a part, and gives the id by which `from` refers to it. */
export function addPart(
  office: EditablePackage,
  from: string,
  type: string,
  path: string,
  content: XmlElement | Uint8Array,
): string {
  office.write(path, content, CONTENT_TYPES[type] ?? `${OFFICE}.presentationml.${type}+xml`);
  return office.relate(from, type, path);
}

/** Declares the namespaces on a part's root. */
export function rooted(root: XmlElement): XmlElement {
  return root.set("xmlns:a", `${DRAWING}/main`).set("xmlns:r", RELATIONSHIPS).set("xmlns:p", PRESENTATION);
}

export const fill = (colour: XmlElement): XmlElement => xml`<a:solidFill>${colour}</a:solidFill>`;

export const languageOf = (text: string): string => (hasChinese(text) ? "zh-CN" : "en-US");

export function slideNumber(shown: string | number): XmlElement {
  return xml`<a:p><a:fld id="{7C1D5A52-3B0E-4F6A-9D41-52A8E6B0C913}" type="slidenum"><a:rPr/><a:t>${shown}</a:t></a:fld></a:p>`;
}

export function colourMap(isDark: boolean): XmlElement {
  const [paper, ink] = isDark ? ["dk", "lt"] : ["lt", "dk"];
  const map = xml`<p:clrMap bg1="${paper}1" tx1="${ink}1" bg2="${paper}2" tx2="${ink}2" hlink="hlink" folHlink="folHlink"/>`;
  for (let number = 1; number <= 6; number++) map.set(`accent${number}`, `accent${number}`);
  return map;
}

/** The shapes of one slide, layout, master or notes page, from back to front. */
export class Sheet {
  readonly office: EditablePackage;
  readonly path: string;
  readonly #unit: number;
  readonly #shapes: XmlElement[] = [];

  constructor(office: EditablePackage, path: string, unit: number) {
    this.office = office;
    this.path = path;
    this.#unit = unit;
  }

  /** A length in the file's units. */
  length(points: number): number {
    return Math.round(points * this.#unit);
  }

  /** A size of type or of line spacing, in the file's hundredths of a point, to the nearest half point. */
  type(points: number): number {
    return Math.round((points * this.#unit) / 6350) * 50;
  }

  shape(box: Box, outline: Outline, colour: XmlElement): void {
    this.#shapes.push(xml`<p:sp><p:nvSpPr>${this.#name("Shape")}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>
      <p:spPr>${this.#place(box, outline)}${fill(colour)}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>`);
  }

  /** A placeholder if it has a `mark`, else a text box. With no box, it lies where its layout says. */
  text(
    mark: XmlElement | undefined,
    box: Box | undefined,
    frame: XmlElement,
    paragraphs: XmlElement[],
    style?: XmlElement,
  ): void {
    const kind = mark ? xml`<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>` : xml`<p:cNvSpPr txBox="1"/>`;
    const own = mark && xml`<p:ph/>`.set("type", mark.get("type")).set("idx", mark.get("idx"));
    const name = this.#name(/^(title|ctrTitle)$/.test(mark?.get("type") ?? "") ? "Title" : "Text");
    const body = xml`<p:txBody>${frame}<a:lstStyle>${style}</a:lstStyle>${paragraphs}</p:txBody>`;
    this.#shapes.push(xml`<p:sp><p:nvSpPr>${name}${kind}<p:nvPr>${own}</p:nvPr></p:nvSpPr>
      <p:spPr>${box && this.#place(box, "rect")}</p:spPr>${paragraphs.length > 0 && body}</p:sp>`);
  }

  /** A box of another shape crops the picture, and never stretches it. */
  picture(picture: Picture, box: Box, description: string, outline: Outline = "rect"): void {
    const { width, height } = picture;
    const scale = Math.max(box.w / width, box.h / height);
    const [x, y] = [box.w / width, box.h / height].map((shown) => Math.round((1 - shown / scale) * 50_000));
    this.#shapes.push(xml`<p:pic><p:nvPicPr>${this.#name("Picture").set("descr", description)}
      <p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>
      <p:blipFill><a:blip r:embed="${addPicture(this.office, "ppt", this.path, picture)}"/>
      <a:srcRect l="${x}" t="${y}" r="${x}" b="${y}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
      <p:spPr>${this.#place(box, outline)}</p:spPr></p:pic>`);
  }

  graphic(kind: "table" | "chart", box: Box, content: XmlElement, description?: string): void {
    const name = this.#name(kind === "table" ? "Table" : "Chart").set("descr", description);
    this.#shapes.push(xml`<p:graphicFrame><p:nvGraphicFramePr>${name}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>
      <p:xfrm>${this.#extent(box)}</p:xfrm>
      <a:graphic><a:graphicData uri="${DRAWING}/${kind}">${content}</a:graphicData></a:graphic></p:graphicFrame>`);
  }

  content(background?: XmlElement): XmlElement {
    const paper = background && xml`<p:bg><p:bgPr>${fill(background)}<a:effectLst/></p:bgPr></p:bg>`;
    return xml`<p:cSld>${paper}<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>
      <p:grpSpPr/>${this.#shapes}</p:spTree></p:cSld>`;
  }

  #name(kind: string): XmlElement {
    return xml`<p:cNvPr id="${this.#shapes.length + 2}" name="${kind} ${this.#shapes.length + 1}"/>`;
  }

  #extent({ x, y, w, h }: Box): XmlElement[] {
    return [
      xml`<a:off x="${this.length(x)}" y="${this.length(y)}"/>`,
      xml`<a:ext cx="${this.length(Math.max(w, 0))}" cy="${this.length(Math.max(h, 0))}"/>`,
    ];
  }

  #place(box: Box, outline: Outline): XmlElement[] {
    // A corner's radius and an arrow's point are given as shares of the shorter side.
    const depth = outline === "roundRect" ? 8 : outline === "homePlate" ? 22 : 0;
    const share = Math.min(50_000, Math.round((depth / Math.min(box.w, box.h)) * 100_000));
    const adjusted = depth > 0 && xml`<a:gd name="adj" fmla="val ${share}"/>`;
    return [
      xml`<a:xfrm>${this.#extent(box)}</a:xfrm>`,
      xml`<a:prstGeom prst="${outline}"><a:avLst>${adjusted}</a:avLst></a:prstGeom>`,
    ];
  }
}
