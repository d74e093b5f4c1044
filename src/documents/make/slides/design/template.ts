import { EditablePackage } from "../../../office/package.ts";
import { xml } from "../../../office/xml.ts";
import { type Brand, contrast, schemeOf } from "../../brand.ts";
import { exactColour } from "./palette.ts";

/** What belongs to the template's own slides and their history, and would go out with every new deck. */
const LEFT_BEHIND = /^(slide|notesMaster|handoutMaster|viewProps|commentAuthors|authors|changesInfo|revisionInfo)$/;
const LISTS = ["sldIdLst", "notesMasterIdLst", "handoutMasterIdLst", "custShowLst", "modifyVerifier"];

/** A company's template. Where it was drawn by hand over Office's stock theme, the theme is made to match. */
export function openTemplate(bytes: Buffer, brand: Brand): EditablePackage {
  const office = new EditablePackage("The template", bytes);
  for (const master of office.related(office.main, "slideMaster")) {
    const drawn = [master, ...office.related(master, "slideLayout")].flatMap(
      (path) => office.xml(path).child("cSld") ?? [],
    );
    const values = (name: string): string[] =>
      drawn.flatMap((part) => part.descendants(name)).map((colour) => colour.get("val")?.toUpperCase() ?? "");
    const painted = [...new Set(values("srgbClr"))].filter(
      (rgb) => !/^(..)\1\1$/.test(rgb) && contrast(rgb, "FFFFFF") > 1.8,
    );
    const colours = brand.colours.length > 0 ? brand.colours : painted.slice(0, 2);
    const [theme = ""] = office.related(master, "theme");
    const [scheme, fonts] = ["clrScheme", "fontScheme"]
      .map((name) => office.xml(theme).child("themeElements", name))
      .map((part) => (part?.get("name")?.startsWith("Office") ? part : undefined));
    if (colours.length > 0 && !values("schemeClr").some((name) => name.startsWith("accent"))) {
      for (const [at, rgb] of schemeOf(colours).series.entries())
        scheme?.child(`accent${at + 1}`)?.children[0]?.replaceWith(exactColour(rgb));
    }
    for (const font of fonts?.childrenNamed("majorFont", "minorFont") ?? []) {
      const { latin, chinese } = brand.fonts;
      if (latin) font.child("latin")?.replaceWith(xml`<a:latin typeface="${latin}"/>`);
      for (const face of font.children.filter((each) => each.name === "ea" || each.get("script") === "Hans"))
        if (chinese) face.set("typeface", chinese);
    }
  }
  return office;
}

/** Its look is drawn on its slides, where a new slide cannot inherit it. */
export function hasBlankLayouts(office: EditablePackage, layouts: string[]): boolean {
  const isDrawn = (path: string): boolean => {
    const content = office.xml(path).child("cSld");
    const artwork = content?.descendants("pic", "sp").filter((shape) => shape.descendants("ph").length === 0);
    return Boolean(content?.child("bg", "bgPr")?.descendants("blip", "srgbClr").length || artwork?.length);
  };
  const parts = layouts.flatMap((path) => [path, ...office.related(path, "slideMaster")]);
  return !parts.some(isDrawn) && office.related(office.main, "slide").some(isDrawn);
}

/** Leaves the masters and layouts, and nothing of what the template's slides said. */
export function removeSlides(office: EditablePackage): void {
  const { main } = office;
  const drop = (from: string, types: RegExp): string[] =>
    office.relationships(from).flatMap(({ id, type }) => {
      if (!types.test(type)) return [];
      office.unrelate(from, id);
      return id;
    });
  // A layout may have buttons that jump to a slide.
  for (const master of office.related(main, "slideMaster")) {
    for (const path of [master, ...office.related(master, "slideLayout")]) {
      const ids = drop(path, /^slide$/);
      for (const link of office.xml(path).descendants("hlinkClick", "hlinkHover"))
        if (ids.includes(link.get("r:id") ?? "")) link.remove();
    }
  }
  drop(main, LEFT_BEHIND);
  drop("", /^(thumbnail|core-properties|extended-properties)$/);
  const presentation = office.xml(main);
  for (const list of presentation.childrenNamed(...LISTS)) list.remove();
  for (const sections of presentation.descendants("sectionLst")) sections.parent?.remove();
  for (const path of office.related(main, "presProps")) office.xml(path).child("showPr")?.remove();
  // Some writers declare parts that they never wrote, and a new part of that name would get the wrong type.
  for (const entry of office.xml("[Content_Types].xml").childrenNamed("Override"))
    if (!office.has(entry.get("PartName")?.slice(1) ?? "")) entry.remove();
}
