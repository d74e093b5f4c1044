import { posix } from "node:path";
import { DRAWING, PRESENTATION } from "../../office/namespaces.ts";
import type { EditablePackage } from "../../office/package.ts";
import { relationshipsPath } from "../../office/parts.ts";
import { type XmlElement, xml } from "../../office/xml.ts";
import { CannotEdit } from "../text/editor.ts";
import { replacePassage } from "../text/paragraphs.ts";
import { placeholderOf, SlideEditor, titleOf } from "./editor.ts";

type Words = { title: string; body: string };

/** Parts that slides share. Any other, such as a chart, belongs to one slide and is copied with it. */
const SHARED = /^(slide|slideLayout|notesMaster|image|media|video|audio|hdphoto)$/;
const FURNITURE = ["sldNum", "dt", "ftr", "hdr"];

/** A slide that looks like its neighbours, not yet listed in the deck. Returns its path. */
export function newSlide(office: EditablePackage, paths: string[], beside: string, words: Words): string {
  const copyOf = (model?: string): string | undefined => model && copyPart(office, model);
  const path =
    copyOf(modelFor(office, paths, beside, words)) ??
    fromLayout(office, beside) ??
    copyOf(modelFor(office, paths, beside, { ...words, body: "" }));
  if (!path)
    throw new CannotEdit("No slide has a title to model it on. Add `## Slide 2 (copy)`, and then edit the copy.");
  write(office, path, words);
  return path;
}

/** Many templates have a place for the title alone. */
function addTextBox(office: EditablePackage, slide: XmlElement): XmlElement {
  const size = office.xml(office.main).child("sldSz");
  const [width, height] = [Number(size?.get("cx")), Number(size?.get("cy"))];
  const title = titleOf(slide)?.child("spPr", "xfrm");
  const left = Math.min(Number(title?.child("off")?.get("x") ?? Number.POSITIVE_INFINITY), Math.round(width / 12));
  const top = Number(title?.child("off")?.get("y")) + Number(title?.child("ext")?.get("cy")) || height / 5;
  const y = Math.round(Math.min(top, height / 2) + height / 20);
  const id = Math.max(0, ...slide.descendants("cNvPr").map((each) => Number(each.get("id")) || 0)) + 1;
  const box = xml`<p:sp xmlns:a="${DRAWING}/main" xmlns:p="${PRESENTATION}">
    <p:nvSpPr><p:cNvPr id="${id}" name="Text"/><p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr>
    <p:spPr><a:xfrm><a:off x="${left}" y="${y}"/><a:ext cx="${width - 2 * left}" cy="${Math.round(height * 0.88) - y}"/></a:xfrm>
    <a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr>
    <p:txBody><a:bodyPr wrap="square"/><a:p><a:pPr><a:spcAft><a:spcPts val="1200"/></a:spcAft></a:pPr><a:endParaRPr sz="2400"/></a:p></p:txBody>
  </p:sp>`;
  slide.child("cSld", "spTree")?.insertBefore(["extLst"], box);
  return box;
}

/** For a template, which may have no slide but its cover. */
function fromLayout(office: EditablePackage, beside: string): string | undefined {
  const placesOf = (layout: string): XmlElement[] =>
    office
      .xml(layout)
      .descendants("ph")
      .filter((place) => !FURNITURE.includes(place.get("type") ?? ""));
  const layout = office
    .related(beside, "slideLayout")
    .flatMap((own) => office.related(own, "slideMaster"))
    .flatMap((master) => office.related(master, "slideLayout"))
    .filter(
      (path) => office.xml(path).get("type") !== "secHead" && !placesOf(path).some((place) => place.get("orient")),
    )
    .find((path) =>
      /^(title,(body|obj)|(body|obj),title)$/.test(
        placesOf(path)
          .map((place) => place.get("type") ?? "obj")
          .join(),
      ),
    );
  if (!layout) return undefined;
  const shapes = placesOf(layout).map(
    (place, at) => xml`<p:sp>
      <p:nvSpPr><p:cNvPr id="${at + 2}" name=""/><p:cNvSpPr/><p:nvPr>${xml`<p:ph/>`.set("type", place.get("type")).set("idx", place.get("idx"))}</p:nvPr></p:nvSpPr>
      <p:spPr/><p:txBody><a:bodyPr/><a:p/></p:txBody>
    </p:sp>`,
  );
  const path = office.freePath(beside);
  const slide = xml`<p:sld xmlns:a="${DRAWING}/main" xmlns:p="${PRESENTATION}"><p:cSld><p:spTree>
    <p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>${shapes}
  </p:spTree></p:cSld></p:sld>`;
  office.write(path, slide, office.contentType(beside));
  office.relate(path, "slideLayout", layout);
  return path;
}

/** The shapes whose words are the slide's own. */
function textShapes(slide: XmlElement): XmlElement[] {
  const title = titleOf(slide);
  return slide.descendants("sp").filter((shape) => {
    const type = placeholderOf(shape);
    const hasText = shape.child("txBody")?.text.trim() && !shape.descendants("fld")[0];
    return shape !== title && !FURNITURE.includes(type ?? "") && (hasText || type === "" || type === "body");
  });
}

/** The plainest slide with a place for each part of the new one, and of those the nearest. */
function modelFor(office: EditablePackage, paths: string[], beside: string, { body }: Words): string | undefined {
  const blocks = body ? body.split(/\n\s*\n/).length : 0;
  const cost = (path: string, at: number): number => {
    const slide = office.xml(path);
    const places = textShapes(slide).length;
    const isCover = slide
      .descendants("sp")
      .some((shape) => ["ctrTitle", "subTitle"].includes(placeholderOf(shape) ?? ""));
    if (!titleOf(slide) || (blocks > 0 && (places === 0 || isCover))) return Number.POSITIVE_INFINITY;
    const spare =
      (places === 1 && blocks > 0 ? 0 : Math.abs(places - blocks)) + slide.descendants("graphicFrame", "pic").length;
    return (
      (spare + (isCover ? 5 : 0)) * 100 +
      slide.descendants("sp", "cxnSp").length * 10 +
      Math.abs(at - paths.indexOf(beside)) / paths.length
    );
  };
  const costs = paths.map(cost);
  const least = Math.min(...costs);
  return Number.isFinite(least) ? paths[costs.indexOf(least)] : undefined;
}

/** Replaces what a copied slide says, and drops its charts, tables and pictures but for a logo. */
function write(office: EditablePackage, path: string, { title, body }: Words): void {
  if (/^(\||Notes: )/m.test(body))
    throw new CannotEdit(
      "For a table or notes, copy a slide that has them with `## Slide 2 (copy)`, and edit the copy.",
    );
  const editor = new SlideEditor(office);
  const slide = office.xml(path).set("show", undefined);
  const shapes = textShapes(slide);
  if (body && shapes.length === 0) shapes.push(addTextBox(office, slide));
  const blocks = body ? body.split(/\n\s*\n/) : [];
  const texts =
    shapes.length >= blocks.length
      ? blocks
      : [...blocks.slice(0, shapes.length - 1), blocks.slice(shapes.length - 1).join("\n")];
  for (const [at, shape] of [titleOf(slide) as XmlElement, ...shapes].entries()) {
    const text = [title, ...texts][at];
    const paragraphs = editor.paragraphsIn([shape]);
    for (const link of shape.descendants("hlinkClick")) link.remove();
    if (!text) shape.remove();
    else replacePassage(editor, { paragraphs: paragraphs.slice(0, 1), head: "", tail: "" }, text, paragraphs);
    for (const { element } of paragraphs.slice(1)) element.remove();
  }
  const width = Number(office.xml(office.main).child("sldSz")?.get("cx"));
  const isLogo = (shape: XmlElement): boolean => Number(shape.child("spPr", "xfrm", "ext")?.get("cx")) < width / 5;
  for (const shape of slide.descendants("graphicFrame", "pic", "timing")) if (!isLogo(shape)) shape.remove();
  const used = String(slide);
  for (const { id, type } of office.relationships(path))
    if (type !== "slideLayout" && !used.includes(`"${id}"`)) office.unrelate(path, id);
}

export function copyPart(office: EditablePackage, path: string, copies = new Map<string, string>()): string {
  const copy = office.freePath(path);
  copies.set(path, copy);
  office.write(copy, office.bytes(path), office.contentType(path));
  if (!office.has(relationshipsPath(path))) return copy;
  office.write(relationshipsPath(copy), office.bytes(relationshipsPath(path)));
  const entries = office.xml(relationshipsPath(copy)).children;
  for (const [at, { type, target, isExternal }] of office.relationships(path).entries()) {
    if (isExternal || !office.has(target)) continue;
    const to = copies.get(target) ?? (SHARED.test(type) ? target : copyPart(office, target, copies));
    entries[at]?.set("Target", posix.relative(posix.dirname(copy), to));
  }
  return copy;
}
