import type { EditablePackage } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import { listLabels } from "../../read/word/numbering.ts";
import { parseXml } from "../../read/xml.ts";
import { type Story, textOf } from "../text/editor.ts";
import { wordPieces } from "./pieces.ts";
import { val } from "./tags.ts";

/** The body comes first. */
export function wordStories(office: EditablePackage): Story[] {
  const { main } = office;
  const partOf = (type: string): XmlElement | undefined =>
    office.related(main, type).map((path) => office.xml(path))[0];
  const styles = new Map(partOf("styles")?.children.map((style) => [style.get("w:styleId"), style]));
  const numbering = partOf("numbering");
  const numberOf = listLabels(numbering && parseXml(String(numbering)));

  const labelOf = (paragraph: XmlElement): string => {
    const chain = [paragraph];
    let id = val(paragraph, "pPr", "pStyle");
    for (let style = id && styles.get(id); style && !chain.includes(style); style = id && styles.get(id)) {
      chain.push(style);
      id = val(style, "basedOn");
    }
    const property = (...path: string[]): string | undefined =>
      chain.map((owner) => val(owner, "pPr", ...path)).find((value) => value !== undefined);
    const depth = Math.min(Number(property("numPr", "ilvl") ?? 0), 8);
    const list = property("numPr", "numId");
    const number = list ? numberOf(list, depth) : "";
    const named = /^(?:heading (\d)|title)$/i.exec(val(chain[1], "name") ?? "");
    const level = named ? Number(named[1] ?? 1) : Number(property("outlineLvl") ?? 9) + 1;
    const lead = level <= 9 ? `${"#".repeat(Math.min(level, 6))} ` : number && "  ".repeat(depth);
    return lead + (number && `${number} `);
  };

  const others = ["footnotes", "endnotes", "header", "footer"].flatMap((type) =>
    [...new Set(office.related(main, type))].map((path) => [type, path] as const),
  );
  return [["body", main] as const, ...others].map(([name, path]) => {
    const root = office.xml(path);
    const paragraphs = root
      .descendants("p")
      .filter((element) => element.tag === root.tag.replace(root.name, "p") && !element.ancestor("Fallback"))
      .map((element) => ({ element, label: labelOf(element), text: textOf(wordPieces(element)) }));
    return { name, root, paragraphs };
  });
}

/** Word writes a text box twice, the second time for older readers. Returns what brings those up to date. */
export function watchTextBoxes(stories: Story[]): () => void {
  const twins = stories
    .flatMap(({ root }) => root.descendants("AlternateContent"))
    .flatMap((both) => {
      const [boxes = [], copies] = ["Choice", "Fallback"].map((name) => both.child(name)?.descendants("txbxContent"));
      return boxes.map((box, at) => ({ box, before: String(box), copy: copies?.[at] }));
    });
  return () => {
    for (const { box, before, copy } of twins) if (String(box) !== before) copy?.replaceWith(box.clone());
  };
}

/** Removes the footnotes and endnotes that a removed passage cited. */
export function dropNotes(office: EditablePackage, removed: XmlElement): void {
  for (const reference of removed.descendants("footnoteReference", "endnoteReference"))
    for (const path of office.related(office.main, reference.name.replace("Reference", "s")))
      office
        .xml(path)
        .children.find((note) => note.get("w:id") === reference.get("w:id"))
        ?.remove();
}
