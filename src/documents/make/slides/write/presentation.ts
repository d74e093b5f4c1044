import type { EditablePackage } from "../../../office/package.ts";
import { type XmlElement, xml } from "../../../office/xml.ts";
import { addProperties } from "../../package-parts.ts";
import type { Page } from "../layout/page.ts";
import { addPart, colourMap, languageOf, rooted, Sheet } from "./sheet.ts";
import { slideXml } from "./slide.ts";

const NOTES_MASTER = "ppt/notesMasters/notesMaster1.xml";
const FIRST_SLIDE_ID = 256;
const [PREVIEW, NOTES] = [xml`<p:ph type="sldImg" idx="2"/>`, xml`<p:ph type="body" idx="1"/>`];

export interface Written extends Page {
  notes?: string;
}

/** Fills a template that has no slides. */
export function writeDeck(office: EditablePackage, pages: Written[], about: { title: string; unit: number }): Buffer {
  const { main } = office;
  const presentation = rooted(office.xml(main));
  const ids = pages.map((page, at) => {
    const sheet = new Sheet(office, office.freePath("ppt/slides/slide1.xml"), about.unit);
    office.relate(sheet.path, "slideLayout", page.frame.path);
    const id = addPart(office, main, "slide", sheet.path, slideXml(sheet, page, at + 1));
    if (page.notes) addNotes(office, sheet.path, page.notes);
    return xml`<p:sldId id="${FIRST_SLIDE_ID + at}" r:id="${id}"/>`;
  });
  const notes = pages.some((page) => page.notes) ? [addNotesMaster(office)] : [];
  presentation.child("sldMasterIdLst")?.after(...notes, xml`<p:sldIdLst>${ids}</p:sldIdLst>`);

  addProperties(office, about.title);
  return office.save();
}

function addNotes(office: EditablePackage, slide: string, notes: string): void {
  const sheet = new Sheet(office, office.freePath("ppt/notesSlides/notesSlide1.xml"), 1);
  const lines = notes
    .split("\n")
    .map((line) => xml`<a:p><a:r><a:rPr lang="${languageOf(line)}"/><a:t>${line}</a:t></a:r></a:p>`);
  sheet.text(PREVIEW, undefined, xml`<a:bodyPr/>`, []);
  sheet.text(NOTES, undefined, xml`<a:bodyPr/>`, lines);
  addPart(office, slide, "notesSlide", sheet.path, rooted(xml`<p:notes>${sheet.content()}</p:notes>`));
  office.relate(sheet.path, "notesMaster", NOTES_MASTER);
  office.relate(sheet.path, "slide", slide);
}

/** Gives the presentation's entry for it. */
function addNotesMaster(office: EditablePackage): XmlElement {
  const { main } = office;
  const presentation = office.xml(main);
  presentation.child("notesSz")?.set("cx", 6_858_000).set("cy", 9_144_000);
  const { cx = 4, cy = 3 } = presentation.child("sldSz")?.attributes ?? {};
  const w = Math.min(432, (270 * Number(cx)) / Number(cy));
  const sheet = new Sheet(office, NOTES_MASTER, 12_700);
  sheet.text(PREVIEW, { x: (540 - w) / 2, y: 54, w, h: (w * Number(cy)) / Number(cx) }, xml`<a:bodyPr/>`, []);
  sheet.text(NOTES, { x: 54, y: 346, w: 432, h: 320 }, xml`<a:bodyPr/>`, [xml`<a:p/>`]);
  const root = xml`<p:notesMaster>${sheet.content()}${colourMap(false)}
    <p:notesStyle><a:lvl1pPr><a:defRPr sz="1200"/></a:lvl1pPr></p:notesStyle></p:notesMaster>`;
  const id = addPart(office, main, "notesMaster", NOTES_MASTER, rooted(root));
  // Every master needs a theme part of its own. A theme's pictures would need relationships, and notes use none.
  const [first = ""] = office.related(main, "slideMaster").flatMap((master) => office.related(master, "theme"));
  const theme = office.xml(first).clone();
  for (const picture of theme.descendants("blipFill")) picture.replaceWith(xml`<a:noFill/>`);
  addPart(office, NOTES_MASTER, "theme", office.freePath("ppt/theme/theme1.xml"), theme);
  return xml`<p:notesMasterIdLst><p:notesMasterId r:id="${id}"/></p:notesMasterIdLst>`;
}
