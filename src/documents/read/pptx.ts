import { drawingText, graphicText } from "./graphics.ts";
import { comment, joinBlocks, picture, table } from "./markdown.ts";
import type { OfficePackage } from "./office-package.ts";
import { child, type Element, findAll, isTrue } from "./xml.ts";

const TITLES = ["title", "ctrTitle"];
/** Repeated on every slide or notes page. */
const FURNITURE = ["sldNum", "dt", "ftr", "hdr", "sldImg"];

export function readPptx(office: OfficePackage, main: string): string {
  const targets = office.targets(main);
  const slides = findAll(child(office.xml(main), "sldIdLst"), "sldId").map(({ attributes }, at) =>
    slideText(office, targets.get(attributes.id) ?? `slide ${at + 1}`, at + 1),
  );
  return joinBlocks(slides) || "[The presentation has no slides.]";
}

function slideText(office: OfficePackage, path: string, number: number): string {
  const slide = office.xml(path);
  const targets = office.targets(path);
  const titleShape = findAll(slide, "sp").find((shape) => TITLES.includes(placeholder(shape)));
  const title = titleShape ? paragraphs(titleShape).replace(/\s+/g, " ") : "";
  const hidden = slide.attributes.show !== undefined && !isTrue(slide.attributes.show);

  const blocks = (element: Element): string[] => {
    if (element === titleShape || FURNITURE.includes(placeholder(element))) return [];
    if (element.name === "sp") return [paragraphs(element)];
    if (element.name === "pic") return [picture(findAll(element, "cNvPr")[0]?.attributes.descr)];
    if (element.name === "tbl") return [table(findAll(element, "tr").map((row) => findAll(row, "tc").map(paragraphs)))];
    const graphic = element.name === "graphicFrame" && graphicText(office, targets, element);
    return graphic ? [graphic] : element.children.flatMap(blocks);
  };
  const notes = joinBlocks(office.linked(path, "notesSlide").flatMap(blocks));
  const comments = office.linked(path, "comments").flatMap((part) => findAll(part, "cm"));
  return joinBlocks([
    `## Slide ${number}${hidden ? " (hidden)" : ""}${title ? `: ${title}` : ""}`,
    ...blocks(slide),
    notes && `Notes: ${notes}`,
    ...comments.map((each) => comment(undefined, child(each, "text")?.text ?? paragraphs(each))),
  ]);
}

function placeholder(shape: Element): string {
  return child(shape, "nvSpPr", "nvPr", "ph")?.attributes.type ?? "";
}

function paragraphs(shape: Element): string {
  return findAll(shape, "p")
    .flatMap((paragraph) => {
      const text = drawingText(paragraph).trim();
      const properties = child(paragraph, "pPr");
      const level = Math.min(Number(properties?.attributes.lvl ?? 0), 8);
      const marker = child(properties, "buAutoNum") ? "1. " : child(properties, "buChar") || level > 0 ? "- " : "";
      return text ? [`${"  ".repeat(level)}${marker}${text}`] : [];
    })
    .join("\n");
}
