import { DRAWING } from "../../office/namespaces.ts";
import type { EditablePackage } from "../../office/package.ts";
import { addPicture } from "../package-parts.ts";
import type { Size } from "../picture-size.ts";
import type { Picture } from "../raster.ts";
import { escapeXml } from "../text.ts";
import { run, w } from "./markup.ts";

const EMUS_PER_TWIP = 635;

/** Stores a picture for the part `from`, and gives the run that shows it. `size` is in twips, and `id` is unique in the file. */
export function drawing(
  office: EditablePackage,
  from: string,
  source: Picture,
  size: Size,
  description: string,
  id: number,
): string {
  const [cx, cy] = [size.width, size.height].map((twips) => Math.max(1, Math.round(twips * EMUS_PER_TWIP)));
  const names = `id="${id}" name="Picture ${id}" descr="${escapeXml(description)}"`;
  const picture =
    `<pic:pic xmlns:pic="${DRAWING}/picture"><pic:nvPicPr><pic:cNvPr ${names}/><pic:cNvPicPr/></pic:nvPicPr>` +
    `<pic:blipFill><a:blip r:embed="${addPicture(office, "word", from, source)}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>` +
    `<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="${cx}" cy="${cy}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic>`;
  const inline =
    `<wp:inline xmlns:wp="${DRAWING}/wordprocessingDrawing" xmlns:a="${DRAWING}/main" distT="0" distB="0" distL="0" distR="0">` +
    `<wp:extent cx="${cx}" cy="${cy}"/><wp:docPr ${names}/><wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>` +
    `<a:graphic><a:graphicData uri="${DRAWING}/picture">${picture}</a:graphicData></a:graphic></wp:inline>`;
  return run({}, w("drawing", {}, inline));
}
