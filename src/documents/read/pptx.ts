import { clickAddress, drawingText, graphicText, type Targets } from "./graphics.ts";
import { MERGED_LEFT, markedText, mergedAbove } from "./looks.ts";
import { comment, joinBlocks, picture, table } from "./markdown.ts";
import type { OfficePackage } from "./office-package.ts";
import { spell } from "./word/numbering.ts";
import { child, type Element, findAll, isTrue } from "./xml.ts";

const TITLES = ["title", "ctrTitle"];
/** Repeated on every slide or notes page. */
const FURNITURE = ["sldNum", "dt", "ftr", "hdr", "sldImg"];
/** The start of the name of a numbering scheme, and Word's name for its digits. */
const DIGITS = Object.entries({
  alphaLc: "lowerLetter",
  alphaUc: "upperLetter",
  romanLc: "lowerRoman",
  romanUc: "upperRoman",
  circleNum: "decimalEnclosedCircle",
  ea1: "chineseCounting",
});

export function readPptx(office: OfficePackage, main: string): string {
  const targets = office.targets(main);
  const layouts = new Map<string, Element[]>();
  const slides = findAll(child(office.xml(main), "sldIdLst"), "sldId").map(({ attributes }, at) =>
    slideText(office, targets.get(attributes.id) ?? `slide ${at + 1}`, at + 1, layouts),
  );
  return joinBlocks(slides) || "[The presentation has no slides.]";
}

function slideText(office: OfficePackage, path: string, number: number, layouts: Map<string, Element[]>): string {
  const slide = office.xml(path);
  const targets = office.targets(path);
  const titleShape = findAll(slide, "sp").find((shape) => TITLES.includes(placeholder(shape)));
  const title = titleShape ? paragraphs(titleShape, targets).replace(/\s+/g, " ") : "";
  const hidden = slide.attributes.show !== undefined && !isTrue(slide.attributes.show);

  // A placeholder may take its numbering from the layout, which many slides share.
  const inherited = (shape: Element): Element | undefined => {
    const index = child(shape, "nvSpPr", "nvPr", "ph")?.attributes.idx;
    const [layout] = office.linkedPaths(path, "slideLayout");
    if (index === undefined || layout === undefined) return undefined;
    layouts.set(layout, layouts.get(layout) ?? findAll(office.xml(layout), "sp"));
    return layouts.get(layout)?.find((each) => child(each, "nvSpPr", "nvPr", "ph")?.attributes.idx === index);
  };
  const contents = (element: Element, links: Targets): string[] => {
    if (element.name === "sp") return [paragraphs(element, links, inherited(element))];
    if (element.name === "pic") return [picture(findAll(element, "cNvPr")[0]?.attributes.descr)];
    if (element.name === "tbl") return [tableText(element, links)];
    const graphic = element.name === "graphicFrame" && graphicText(office, links, element);
    return graphic ? [graphic] : element.children.flatMap((each) => blocks(each, links));
  };
  const blocks = (element: Element, links: Targets): string[] => {
    if (element === titleShape || FURNITURE.includes(placeholder(element))) return [];
    const properties = child(element.children[0], "cNvPr");
    const look = { isHidden: isTrue(properties?.attributes.hidden), address: clickAddress(properties, links) };
    return contents(element, links).map((text) => markedText([{ ...look, text }]));
  };
  const notes = joinBlocks(
    office.linkedPaths(path, "notesSlide").flatMap((part) => blocks(office.xml(part), office.targets(part))),
  );
  const comments = office.linked(path, "comments").flatMap((part) => findAll(part, "cm"));
  return joinBlocks([
    `## Slide ${number}${hidden ? " (hidden)" : ""}${title ? `: ${title}` : ""}`,
    ...blocks(slide, targets),
    notes && `Notes: ${notes}`,
    ...comments.map((each) => comment(undefined, child(each, "text")?.text ?? paragraphs(each))),
  ]);
}

function placeholder(shape: Element): string {
  return child(shape, "nvSpPr", "nvPr", "ph")?.attributes.type ?? "";
}

function tableText(element: Element, targets: Targets): string {
  const rows: string[][] = [];
  for (const row of findAll(element, "tr"))
    rows.push(
      findAll(row, "tc").map((cell, column) => {
        if (isTrue(cell.attributes.hMerge)) return MERGED_LEFT;
        return isTrue(cell.attributes.vMerge) ? mergedAbove(rows.at(-1)?.[column]) : paragraphs(cell, targets);
      }),
    );
  return table(rows);
}

function paragraphs(shape: Element, targets?: Targets, inherited?: Element): string {
  const counts: { scheme: string; count: number }[] = [];
  return findAll(shape, "p")
    .flatMap((paragraph) => {
      const text = drawingText(paragraph, targets).trim();
      if (!text) return [];
      const own = child(paragraph, "pPr");
      const level = Math.min(Number(own?.attributes.lvl ?? 0), 8);
      const styles = [shape, inherited].map((owner) => child(owner, "txBody", "lstStyle", `lvl${level + 1}pPr`));
      const bullet = [own, ...styles]
        .flatMap((properties) => properties?.children ?? [])
        .find(({ name }) => ["buAutoNum", "buChar", "buNone"].includes(name));
      // A paragraph ends the lists below its level, and the one at its level unless it continues it.
      const { type = "", startAt = "1" } = bullet?.attributes ?? {};
      const scheme = `${bullet?.name} ${type} ${startAt}`;
      const count = counts[level]?.scheme === scheme ? (counts[level]?.count ?? 0) + 1 : Number(startAt);
      counts.length = level;
      counts[level] = { scheme, count };
      const dash = bullet?.name === "buChar" || level > 0 ? "- " : "";
      return [`${"  ".repeat(level)}${bullet?.name === "buAutoNum" ? `${listLabel(type, count)} ` : dash}${text}`];
    })
    .join("\n");
}

function listLabel(scheme: string, count: number): string {
  const digits = spell(count, DIGITS.find(([start]) => scheme.startsWith(start))?.[1] ?? "decimal");
  if (scheme.endsWith("ParenBoth")) return `(${digits})`;
  return scheme.endsWith("ParenR") ? `${digits})` : scheme.endsWith("Plain") ? digits : `${digits}.`;
}
