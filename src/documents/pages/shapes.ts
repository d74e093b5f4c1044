import { OfficePackage } from "../read/office-package.ts";
import { child, type Element, findAll, isTrue } from "../read/xml.ts";
import { listEntries } from "../read/zip-entries.ts";
import type { Box } from "./boxes.ts";

/** Every slide is measured as if it had this height in points, as PowerPoint's own have. */
const HEIGHT = 540;

export interface Shape {
  /** `graphic` is a diagram or an embedded object. */
  kind: "shape" | "picture" | "table" | "chart" | "graphic";
  box: Box;
  paragraphs: string[];
  /** Its placeholder's type, such as `title`. */
  role: string | undefined;
  /** It has a fill or an outline, so that text which leaves it is seen to. */
  isDrawn: boolean;
  /** It hides what lies under its box. */
  isOpaque: boolean;
  /** It is set to grow with its text, or not to wrap it. */
  isElastic: boolean;
  isRotated: boolean;
}

export interface Slide {
  number: number;
  box: Box;
  /** Its layout is for a cover or a section's opening, which are meant to be bare. */
  isOpener: boolean;
  /** From back to front, without what its layout and master draw. */
  shapes: Shape[];
}

type Place = (box: Box) => Box;

export function slidesOf(name: string, bytes: Buffer): Slide[] {
  const office = new OfficePackage(name, bytes, listEntries(name, bytes));
  const main = office.links("").find(({ type }) => type === "officeDocument")?.target ?? "";
  const presentation = office.xml(main);
  const { cx, cy } = child(presentation, "sldSz")?.attributes ?? {};
  const scale = HEIGHT / Number(cy);
  const box = { left: 0, top: 0, right: Number(cx) * scale, bottom: HEIGHT };
  const place = placing({ left: 0, top: 0, right: Number(cx), bottom: Number(cy) }, box);
  const parsed = new Map<string, Element>();
  const shared = (path: string): Element =>
    parsed.get(path) ?? (parsed.set(path, office.xml(path)).get(path) as Element);
  const targets = office.targets(main);
  return findAll(child(presentation, "sldIdLst"), "sldId").map(({ attributes }, at) => {
    const path = targets.get(attributes.id) ?? "";
    const layouts = office.linkedPaths(path, "slideLayout");
    const parents = [...layouts, ...layouts.flatMap((one) => office.linkedPaths(one, "slideMaster"))].map(shared);
    const shapes = shapesIn(child(office.xml(path), "cSld", "spTree"), place, parents);
    const isOpener = /^(title|secHead)$/.test(parents[0]?.attributes.type ?? "");
    return { number: at + 1, box, isOpener, shapes };
  });
}

function shapesIn(group: Element | undefined, place: Place, parents: Element[]): Shape[] {
  return (group?.children ?? []).flatMap((element) => {
    if (isTrue(child(element.children[0], "cNvPr")?.attributes.hidden)) return [];
    if (["AlternateContent", "Choice", "Fallback"].includes(element.name)) return shapesIn(element, place, parents);
    if (["sp", "pic", "cxnSp", "graphicFrame"].includes(element.name)) return shapeOf(element, place, parents) ?? [];
    if (element.name !== "grpSp") return [];
    const frame = child(element, "grpSpPr", "xfrm");
    const [inner, outer] = [boxIn(frame, "chOff", "chExt"), boxIn(frame)];
    const members = shapesIn(element, inner && outer ? placing(inner, place(outer)) : place, parents);
    return isTurned(frame) || isFlipped(frame) ? members.map((member) => ({ ...member, isRotated: true })) : members;
  });
}

function shapeOf(element: Element, place: Place, parents: Element[]): Shape | undefined {
  const lineage = lineageOf(element, parents);
  const properties = lineage.flatMap((one) => child(one, "spPr")?.children ?? []);
  const frame = child(element, "xfrm") ?? properties.find(({ name }) => name === "xfrm");
  const box = boxIn(frame);
  const paragraphs = findAll(element, "p").map((paragraph) =>
    findAll(paragraph, "t").reduce((all, { text }) => all + text, ""),
  );
  const holder = placeholderOf(element);
  // An empty placeholder is only seen while editing.
  if (!box || (holder && element.name === "sp" && !paragraphs.join("").trim())) return undefined;
  const fill = properties.find(({ name }) => name.endsWith("Fill"));
  const line = properties
    .flatMap(({ name, children }) => (name === "ln" ? children : []))
    .find(({ name }) => name.endsWith("Fill"));
  const isSet = (own: Element | undefined, style: string): boolean =>
    own ? own.name !== "noFill" : Number(child(element, "style", style)?.attributes.idx) > 0;
  const isFilled = isSet(fill, "fillRef");
  const isBlock = /^(rect|roundRect)$/.test(
    properties.find(({ name }) => name.endsWith("Geom"))?.attributes.prst ?? "",
  );
  const bodies = lineage.flatMap((one) => child(one, "txBody", "bodyPr") ?? []);
  const fit = bodies.flatMap(({ children }) => children).find(({ name }) => /autofit$/i.test(name));
  const kind = kindOf(element);
  return {
    kind,
    box: place(box),
    paragraphs,
    role: holder && (holder.type ?? "body"),
    isDrawn: kind !== "shape" || isFilled || isSet(line, "lnRef"),
    isOpaque: kind === "picture" || (isFilled && isBlock && findAll(fill, "alpha").length === 0),
    isElastic:
      fit?.name === "spAutoFit" || bodies.find(({ attributes }) => attributes.wrap)?.attributes.wrap === "none",
    isRotated: isTurned(frame),
  };
}

function kindOf(element: Element): Shape["kind"] {
  if (element.name !== "graphicFrame") return element.name === "pic" ? "picture" : "shape";
  const content = child(element, "graphic", "graphicData")?.children[0]?.name;
  return content === "tbl" ? "table" : content === "chart" ? "chart" : "graphic";
}

function placeholderOf(element: Element): Record<string, string> | undefined {
  return child(element.children[0], "nvPr", "ph")?.attributes;
}

/** A shape, then the placeholders that it inherits from: the layout's goes by index, and the master's by type. */
function lineageOf(element: Element, [layout, master]: Element[]): Element[] {
  const own = placeholderOf(element);
  if (!own) return [element];
  const among = (part: Element | undefined, isIt: (other: Record<string, string>) => boolean): Element | undefined =>
    findAll(part, "sp").find((shape) => [placeholderOf(shape) ?? []].flat().some(isIt));
  const family = ({ type = "body" }: Record<string, string>): string =>
    type === "ctrTitle" ? "title" : /^(title|dt|ftr|sldNum)$/.test(type) ? type : "body";
  const isKin = (other: Record<string, string>): boolean => family(other) === family(own);
  const laid = among(layout, ({ idx = "0" }) => idx === (own.idx ?? "0")) ?? among(layout, isKin);
  return [element, laid ?? [], among(master, isKin) ?? []].flat();
}

function boxIn(frame: Element | undefined, offset = "off", extent = "ext"): Box | undefined {
  const [{ x, y } = {}, { cx, cy } = {}] = [offset, extent].map((name) => child(frame, name)?.attributes);
  const box = { left: Number(x), top: Number(y), right: Number(x) + Number(cx), bottom: Number(y) + Number(cy) };
  return Object.values(box).every(Number.isFinite) ? box : undefined;
}

/** Maps what is measured in `from` onto `to`. */
function placing(from: Box, to: Box): Place {
  const x = (at: number): number => to.left + ((at - from.left) * (to.right - to.left)) / (from.right - from.left || 1);
  const y = (at: number): number => to.top + ((at - from.top) * (to.bottom - to.top)) / (from.bottom - from.top || 1);
  return ({ left, top, right, bottom }) => ({ left: x(left), top: y(top), right: x(right), bottom: y(bottom) });
}

function isTurned(frame: Element | undefined): boolean {
  return Number(frame?.attributes.rot ?? 0) !== 0;
}

function isFlipped(frame: Element | undefined): boolean {
  return isTrue(frame?.attributes.flipH) || isTrue(frame?.attributes.flipV);
}
