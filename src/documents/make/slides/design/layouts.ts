import type { EditablePackage } from "../../../office/package.ts";
import type { XmlElement } from "../../../office/xml.ts";
import { inset } from "../layout/boxes.ts";
import type { Box } from "../layout/text.ts";
import type { Frame, Frames, Slot } from "./frame.ts";
import { type Colours, coloursOf, paletteOf, rgbOf } from "./palette.ts";

// Reads a template's layouts, ours or a company's, and picks one for each kind of slide.

/** `unit` is the file's measure (EMU) of one of our points. */
export interface Size {
  w: number;
  h: number;
  unit: number;
}

interface Layout extends Frame {
  /** Its type and its name. */
  label: string;
  /** How many placeholders for content it has. */
  holders: number;
  /** Where its artwork and footers are. */
  taken: Box[];
}

const FOOTER = /^(dt|ftr|sldNum|hdr)$/;
const CLOSING = /clos|\bend|thank|结束|结尾|末尾|封底|致谢|谢谢|尾页/i;
const SECTION = /^secHead |section|divider|节标题|章节|过渡|转场/i;
const COVER = /^title |cover|title slide|封面|标题幻灯片|首页/i;
const AGENDA = /agenda|目录/i;
const CLEARANCE = 12;

export function sizeOf(office: EditablePackage): Size {
  const { cx = 9_144_000, cy = 6_858_000 } = office.xml(office.main).child("sldSz")?.attributes ?? {};
  const unit = Math.min(Number(cy) / 540, Number(cx) / 720);
  return { w: Number(cx) / unit, h: Number(cy) / unit, unit };
}

/** Call it while the template still has its slides: the layouts and masters that they use come first. */
export function framesOf(office: EditablePackage, size: Size): Frames {
  const used = office.related(office.main, "slide").flatMap((slide) => office.related(slide, "slideLayout"));
  const uses = (paths: string[]): number => used.filter((path) => paths.includes(path)).length;
  const layouts = office
    .related(office.main, "slideMaster")
    .map((master) => ({ master, paths: office.related(master, "slideLayout") }))
    .sort((a, b) => uses(b.paths) - uses(a.paths))
    .flatMap(({ master, paths }) =>
      paths.sort((a, b) => uses([b]) - uses([a])).map((path) => readLayout(office, path, master, size)),
    );
  const plain = layouts
    .filter(({ isOpener, label }) => !isOpener && !AGENDA.test(label))
    .filter(({ area, title }) => area.w >= 440 && area.h >= (title ? 240 : 320))
    .sort((a, b) => Number(isCrowded(a)) - Number(isCrowded(b)));
  const headed = plain.filter(({ title }) => title);
  const text = headed.find((each) => each.text);
  const bare = headed.find(({ holders }) => holders === 0) ?? text ?? headed[0] ?? plain[0];
  if (!bare) throw new Error("none of its layouts has room for content under a title");
  const opener = (kind: RegExp): Layout | undefined =>
    layouts.find(
      ({ label, isOpener }) => isOpener && [CLOSING, SECTION, COVER].find((one) => one.test(label)) === kind,
    );
  // Under the same title, content starts and ends where the designer put the body.
  if (text && JSON.stringify(text.title?.box) === JSON.stringify(bare.title?.box))
    bare.area = clearOf(bare.taken, text.area, 0);
  const cover = opener(COVER) ?? bare;
  return { cover, section: opener(SECTION) ?? cover, closing: opener(CLOSING) ?? cover, text: text ?? bare, bare };
}

/** Artwork lies under much of its room for content. */
function isCrowded({ taken, area }: Layout): boolean {
  return taken.some(({ x, y, w, h }) => {
    const across = Math.min(x + w, area.x + area.w) - Math.max(x, area.x);
    const down = Math.min(y + h, area.y + area.h) - Math.max(y, area.y);
    return across > 0 && across * down > areaOf(area) / 10;
  });
}

function readLayout(office: EditablePackage, path: string, masterPath: string, size: Size): Layout {
  const [layout, master] = [office.xml(path), office.xml(masterPath)];
  const [own, inherited] = [shapesOf(layout), shapesOf(master)];
  const boxOf = (shape: XmlElement): Box | undefined => placeOf(lineageOf(shape, inherited), size);
  const holders = own.filter((shape) => markOf(shape) && !FOOTER.test(typeOf(shape)) && !isTitle(shape));
  const slots = (shapes: XmlElement[]): Slot[] => shapes.flatMap((shape) => slotOf(shape, master, size) ?? []);
  const texts = slots(holders.filter((shape) => /^(body|obj|subTitle)$/.test(typeOf(shape))));
  const type = own.some((shape) => typeOf(shape) === "ctrTitle") ? "title" : layout.get("type");
  const label = `${type} ${layout.child("cSld")?.get("name")}`;
  const isOpener = [CLOSING, SECTION, COVER].some((kind) => kind.test(label));
  // Many covers have only text placeholders, and the title is the one with the largest type.
  const title = slots(own.filter(isTitle))[0] ?? (isOpener ? texts.toSorted((a, b) => b.size - a.size)[0] : undefined);
  const [text] = texts.filter((slot) => slot !== title).sort((a, b) => areaOf(b.box) - areaOf(a.box));

  const artwork = [...(/^(0|false)$/.test(layout.get("showMasterSp") ?? "") ? [] : inherited), ...own]
    .filter((shape) => !markOf(shape))
    .flatMap((shape) => [boxOf(shape) ?? []].flat().map((box) => ({ shape, box })));
  const isBackdrop = ({ box }: { box: Box }): boolean => areaOf(box) > (size.w * size.h) / 2;
  const ornaments = artwork.filter((each) => !isBackdrop(each));
  const footers = own.filter((shape) => typeOf(shape) === "sldNum" || (typeOf(shape) === "ftr" && shape.text.trim()));
  const logos = ornaments.filter(({ shape, box }) => shape.name === "pic" && box.h < size.h / 4);
  const bands = ornaments.filter(({ shape, box }) => box.w > size.w * 0.9 || shape.text.trim());

  const isBody = holders.length === 1 && text && text.box.h > size.h / 3 && text.box.w > size.w * 0.6;
  const body = !isOpener && isBody ? text.box : undefined;
  const heading = title && !isOpener && title.box.y < size.h / 4 && title.box.h < size.h / 3 ? title.box : undefined;
  const margin = Math.min(Math.max(heading?.x ?? 56, 36), 72);
  const top = heading ? heading.y + heading.h + 16 : 32;
  const below = { x: margin, y: top, w: size.w - 2 * margin, h: size.h - 46 - top };
  const taken = [...ornaments.map(({ box }) => box), ...footers.flatMap((shape) => boxOf(shape) ?? [])];

  const [themePath = ""] = office.related(masterPath, "theme");
  const map = layout.child("clrMapOvr", "overrideClrMapping") ?? master.child("clrMap");
  const colours = coloursOf(office.xml(themePath), map);
  const backdrops = artwork.filter(isBackdrop).map(({ shape }) => shape);
  const background = backgroundOf(backdrops, layout.child("cSld", "bg") ?? master.child("cSld", "bg"), colours);
  const written = (body || isOpener ? text : undefined)?.colour ?? (background ? undefined : title?.colour);
  return {
    path,
    label,
    holders: holders.length,
    taken,
    title: isOpener || heading ? title : undefined,
    text: isOpener || body ? text : undefined,
    isOpener,
    area: (heading && body) ?? clearOf(taken, below, CLEARANCE),
    panel: clearOf(
      [...logos, ...bands].map(({ box }) => box),
      { x: size.w * 0.58, y: 0, w: size.w * 0.42, h: size.h },
      0,
    ),
    hasLogo: logos.length > 0,
    footers,
    palette: paletteOf(colours, background, written),
  };
}

/** The colour behind the content. It is unknown where that is a picture. */
function backgroundOf(backdrops: XmlElement[], paper: XmlElement | undefined, colours: Colours): string | undefined {
  const top = backdrops.findLast((shape) => !shape.child("spPr", "noFill"));
  const fill = top ? top.child("spPr")?.childrenNamed("solidFill", "gradFill")[0] : paper;
  if (!fill) return top ? undefined : colours.bg1;
  return fill.descendants("blip").length > 0
    ? undefined
    : rgbOf(fill.descendants("schemeClr", "srgbClr", "sysClr")[0], colours);
}

function slotOf(shape: XmlElement, master: XmlElement, size: Size): Slot | undefined {
  const lineage = lineageOf(shape, shapesOf(master));
  const [mark, outer] = [markOf(shape), placeOf(lineage, size)];
  const setting = (name: string): string | undefined =>
    lineage.map((each) => each.child("txBody", "bodyPr")?.get(name)).find(Boolean);
  if (!mark || !outer || (setting("vert") ?? "horz") !== "horz") return undefined;
  const styles = [
    ...lineage.map((each) => each.child("txBody", "lstStyle", "lvl1pPr")),
    master.child("txStyles", isTitle(shape) ? "titleStyle" : "bodyStyle", "lvl1pPr"),
  ].flatMap((style) => style ?? []);
  const margin = (name: string, usual: number): number => Number(setting(name) ?? usual) / size.unit;
  const [left, top] = [margin("lIns", 91_440), margin("tIns", 45_720)];
  const [w, h] = [outer.w - left - margin("rIns", 91_440), outer.h - top - margin("bIns", 45_720)];
  const looks = styles.flatMap((style) => style.child("defRPr") ?? []);
  // LibreOffice writes no styles, and formats the placeholder's sample text instead.
  const isStyled = looks.some((look) => look.get("sz"));
  if (!isStyled) looks.push(...lineage.flatMap((each) => each.descendants("rPr", "endParaRPr").slice(0, 1)));
  const hundredths = looks.map((look) => look.get("sz")).find(Boolean) ?? 1800;
  const [bullet] = styles.flatMap((style) => style.childrenNamed("buNone", "buChar", "buBlip", "buAutoNum"));
  return {
    mark,
    box: { x: outer.x + left, y: outer.y + top, w, h },
    size: (Number(hundredths) * 127) / size.unit,
    hasBullets: bullet !== undefined && bullet.name !== "buNone",
    isStyled,
    colour: looks.map((look) => look.child("solidFill")?.children[0]).find(Boolean),
  };
}

/** Trims the box on whichever side loses least, until nothing taken lies in it. */
function clearOf(taken: Box[], box: Box, gap: number): Box {
  let free = box;
  for (const each of taken) {
    const { x, y, w, h } = inset(each, -gap);
    const [right, bottom] = [free.x + free.w, free.y + free.h];
    if (x >= right || y >= bottom || x + w <= free.x || y + h <= free.y) continue;
    const [best = free] = [
      { ...free, w: x - free.x },
      { ...free, h: y - free.y },
      { ...free, x: x + w, w: right - x - w },
      { ...free, y: y + h, h: bottom - y - h },
    ].sort((a, b) => areaOf(b) - areaOf(a));
    // What takes so much of the room is a pattern, meant to lie behind the content.
    if (areaOf(best) > areaOf(free) * 0.7) free = best;
  }
  return free;
}

const areaOf = ({ w, h }: Box): number => w * h;
const markOf = (shape: XmlElement): XmlElement | undefined => shape.children[0]?.child("nvPr", "ph");
const typeOf = (shape: XmlElement): string => (markOf(shape) ? (markOf(shape)?.get("type") ?? "obj") : "");
const isTitle = (shape: XmlElement): boolean => /^(title|ctrTitle)$/.test(typeOf(shape));

function shapesOf(part: XmlElement): XmlElement[] {
  return part.child("cSld", "spTree")?.childrenNamed("sp", "pic", "grpSp", "cxnSp") ?? [];
}

/** A layout's shape, then the master's placeholder that it inherits from. */
function lineageOf(shape: XmlElement, masters: XmlElement[]): XmlElement[] {
  const family = (one: XmlElement): string =>
    isTitle(one) ? "title" : FOOTER.test(typeOf(one)) ? typeOf(one) : "body";
  const parent = markOf(shape) && masters.find((other) => markOf(other) && family(other) === family(shape));
  return parent ? [shape, parent] : [shape];
}

function placeOf(lineage: XmlElement[], { unit }: Size): Box | undefined {
  const place = lineage.map((shape) => shape.childrenNamed("spPr", "grpSpPr")[0]?.child("xfrm")).find(Boolean);
  const at = (element: string, name: string): number => Number(place?.child(element)?.get(name) ?? 0) / unit;
  return place && { x: at("off", "x"), y: at("off", "y"), w: at("ext", "cx"), h: at("ext", "cy") };
}
