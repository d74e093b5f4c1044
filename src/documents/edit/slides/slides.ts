import { type EditablePackage, elementLike } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import { CannotEdit, type Side } from "../text/editor.ts";
import { SlideEditor, slidePaths, titleOf } from "./editor.ts";
import { copyPart, newSlide } from "./new-slide.ts";

// Whole slides are added and removed by their headings, as `read_file` shows them.

type Section = { number: number; isCopy: boolean; title: string; body: string };

const HEADING = /^## Slide\b ?(\d*)( \(copy\))?(?: \(hidden\))?(?:: ?(.*))?$/gm;

/** Whether the edit changes which slides there are. */
export function changesSlides(old: string, now: string): boolean {
  const [before, after] = [sectionsOf(old), sectionsOf(now)];
  return before.length !== after.length || after.some(({ isCopy }) => isCopy);
}

/** Returns what it did, in words. */
export function replaceSlides(office: EditablePackage, old: string, now: string): string {
  const paths = slidePaths(office);
  const editor = new SlideEditor(office);
  const titleAt = (path: string): string =>
    editor
      .paragraphsIn([titleOf(office.xml(path)) ?? []].flat())
      .map(({ text }) => text)
      .join(" ")
      .replace(/\s+/g, " ")
      .trim();
  const pathOf = ({ number, title }: Section): string => {
    const path = paths[number - 1];
    if (!path) throw new CannotEdit(`There is no slide ${number}; the last is ${paths.length}.`);
    if (title && title !== titleAt(path))
      throw new CannotEdit(
        `Slide ${number} is now "${titleAt(path)}". Read the file again: the numbers may have moved.`,
      );
    return path;
  };
  const [olds, news] = [sectionsOf(old), sectionsOf(now)];
  if (![old, now].every((text) => /^\s*(## Slide\b|$)/.test(text)) || olds.length === 0)
    throw new CannotEdit("To add or remove a slide, begin `old` and `new` with the heading of a slide: ## Slide 3");
  const named = olds.map(pathOf);
  const stays = new Map<Section, string>();
  for (const [at, section] of olds.entries()) {
    const twins = news.filter((each) => !each.isCopy && !stays.has(each));
    const same = twins.filter(({ title, body }) => title === section.title && body === section.body);
    const twin = same.find(({ number }) => number === section.number) ?? same[0];
    if (twin) stays.set(twin, named[at] as string);
  }
  if (stays.size !== Math.min(olds.length, news.filter(({ isCopy }) => !isCopy).length))
    throw new CannotEdit("Repeat the slides that stay exactly as in `old`, and change their text in another edit.");

  let previous: string | undefined;
  for (const section of news) {
    const beside = previous ?? (named[0] as string);
    previous = stays.get(section);
    if (previous) continue;
    const model = section.isCopy ? pathOf({ ...section, title: "" }) : undefined;
    if (model && (section.body || (section.title && section.title !== titleAt(model))))
      throw new CannotEdit("Copy the slide first, by its heading alone, and change its text in another edit.");
    previous = model ? copyPart(office, model) : newSlide(office, paths, beside, section);
    list(office, previous, section === news[0] ? "before" : "after", beside);
  }
  const removed = named.filter((path) => ![...stays.values()].includes(path));
  for (const path of removed) unlist(office, path);
  const count = slidePaths(office).length;
  if (count === 0) throw new CannotEdit("A deck must keep at least one slide.");
  return `${news.length - stays.size} slide(s) added and ${removed.length} removed. There are now ${count}, numbered anew.`;
}

function sectionsOf(text: string): Section[] {
  const headings = [...text.matchAll(HEADING)];
  return headings.map(({ 0: line, 1: number, 2: copy, 3: title = "", index }, at) => ({
    number: Number(number),
    isCopy: copy !== undefined,
    title: title.trim(),
    body: text.slice(index + line.length, headings[at + 1]?.index).trim(),
  }));
}

function entryOf(office: EditablePackage, path: string): XmlElement {
  const entries = office.xml(office.main).child("sldIdLst")?.children ?? [];
  return entries.find((entry) => office.target(office.main, entry.get("r:id")) === path) as XmlElement;
}

/** A deck with sections names each slide twice: in its list, and in a section's. */
function mentionsOf(office: EditablePackage, entry: XmlElement): XmlElement[] {
  return office
    .xml(office.main)
    .descendants("sldId")
    .filter((each) => each.get("id") === entry.get("id"));
}

function list(office: EditablePackage, path: string, side: Side, beside: string): void {
  const neighbour = entryOf(office, beside);
  const id = Math.max(255, ...(neighbour.parent?.children ?? []).map((entry) => Number(entry.get("id")))) + 1;
  for (const mention of mentionsOf(office, neighbour)) {
    const entry =
      mention === neighbour
        ? mention.emptyClone().set("r:id", office.relate(office.main, "slide", path))
        : elementLike(mention, "sldId");
    mention[side](entry.set("id", id));
  }
}

function unlist(office: EditablePackage, path: string): void {
  const entry = entryOf(office, path);
  for (const mention of mentionsOf(office, entry)) mention.remove();
  // Links from other slides, and custom shows, would keep it in the file.
  for (const from of [...slidePaths(office), office.main])
    for (const { id, target } of office.relationships(from)) {
      if (target !== path) continue;
      for (const link of office.xml(from).descendants()) if (link.get("r:id") === id) link.remove();
      office.unrelate(from, id);
    }
}
