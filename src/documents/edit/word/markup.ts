import { EditablePackage } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import { dropNotes } from "./stories.ts";

// Markup, as Word calls tracked changes and comments together.

const DELETED = ["del", "moveFrom"];
const INSERTED = ["ins", "moveTo"];
/** What records a change or a comment, and holds none of today's text. */
const RECORD = /(Pr|PrEx|Grid|numbering)Change$|^(move|comment|customXml)\w*Range|^commentReference$|^cell(Ins|Merge)$/;
const PARTS = ["footnotes", "endnotes", "header", "footer", "styles", "numbering"];
const BOOKMARKS = ["bookmarkStart", "bookmarkEnd"];

function markupIn(office: EditablePackage): XmlElement[] {
  return [office.main, ...new Set(PARTS.flatMap((type) => office.related(office.main, type)))]
    .flatMap((path) => office.xml(path).descendants())
    .filter(({ name }) => [...DELETED, ...INSERTED, "cellDel"].includes(name) || RECORD.test(name));
}

/** False for what is no Word file, which is for its reader to report. */
export function hasMarkup(name: string, bytes: Buffer): boolean {
  try {
    const office = new EditablePackage(name, bytes);
    return office.xml(office.main).name === "document" && markupIn(office).length > 0;
  } catch {
    return false;
  }
}

/** Accepts every tracked change, removes the comments and stops tracking. Returns whether there was any markup. */
export function clearMarkup(office: EditablePackage): boolean {
  const { main } = office;
  const marks = markupIn(office);
  const joining = new Set<XmlElement | undefined>();
  for (const mark of marks) {
    const { name, parent } = mark;
    const isDeleted = DELETED.includes(name);
    if (name === "cellDel") discard(office, mark.ancestor("tc"));
    else if (isDeleted && parent?.name === "trPr") discard(office, mark.ancestor("tr"));
    else if (isDeleted && parent?.parent?.name === "pPr") joining.add(mark.ancestor("p"));
    if (isDeleted) discard(office, mark);
    else mark.replaceWith(...(INSERTED.includes(name) ? mark.children : []));
  }
  for (const paragraph of joining) if (paragraph) joinNext(paragraph);
  for (const { id, type } of office.relationships(main)) if (/^(comments|people)/.test(type)) office.unrelate(main, id);
  for (const path of office.related(main, "settings")) office.xml(path).child("trackRevisions")?.remove();
  return marks.length > 0;
}

/** Its footnotes go with it, as does a table with its last row. Bookmarks stay, since fields refer to them. */
function discard(office: EditablePackage, element: XmlElement | undefined): void {
  if (!element) return;
  dropNotes(office, element);
  const table = element.name === "tr" ? element.ancestor("tbl") : undefined;
  element.replaceWith(...element.descendants(...BOOKMARKS));
  if (table && !table.descendants("tr")[0]) table.replaceWith(...table.descendants(...BOOKMARKS));
}

/** A paragraph whose end was deleted runs on into the next, and takes its look unless that one is empty. */
function joinNext(paragraph: XmlElement): void {
  const contents = ({ children }: XmlElement): XmlElement[] => children.filter(({ name }) => name !== "pPr");
  const isEmpty = (each: XmlElement): boolean => !each.descendants("r")[0];
  const blocks = paragraph.parent?.childrenNamed("p", "tbl", "sdt") ?? [];
  const at = blocks.indexOf(paragraph);
  const next = blocks[at + 1];
  if (next?.name === "p") {
    const keepsLook = isEmpty(next) && !isEmpty(paragraph) && !next.child("pPr", "sectPr");
    if (keepsLook) next.child("pPr")?.remove();
    next.prepend(...(keepsLook ? paragraph : next).childrenNamed("pPr"), ...contents(paragraph));
    paragraph.remove();
    // A cell must end with a paragraph, and two tables with none between them become one.
  } else if (isEmpty(paragraph) && blocks[at - 1]?.name === "p")
    paragraph.replaceWith(...paragraph.descendants(...BOOKMARKS));
}
