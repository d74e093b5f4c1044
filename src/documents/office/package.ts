import { posix } from "node:path";
import { unzipSync, type Zippable, zipSync } from "fflate";
import { damaged } from "../read/problems.ts";
import { checkUnpackedSize, listEntries } from "../read/zip-entries.ts";
import { PACKAGE, RELATIONSHIPS } from "./namespaces.ts";
import { decodePart, partKey, relationshipsPath } from "./parts.ts";
import { parseElement, type XmlElement, xml } from "./xml.ts";

/** `type` is the last word of its address, such as `styles`. `target` is a part's path, or an external address. */
export type Relationship = { id: string; type: string; target: string; isExternal: boolean };

type Part = { path: string; bytes: Uint8Array; parsed?: { root: XmlElement; written: string } };

const CONTENT_TYPES = "[Content_Types].xml";
export const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const COMPRESSED = /\.(png|jpe?g|gif|mp[34]|m4a|xlsx|docx)$/i;
/** Office's own date for every entry. With it, the same edit gives the same bytes. */
const ENTRY_DATE = new Date(1980, 0, 1, 12);

/** A .docx, .xlsx or .pptx opened for changing. Paths have no leading slash, and `""` is the package itself. */
export class EditablePackage {
  readonly #name: string;
  readonly #parts = new Map<string, Part>();
  /** By list of relationships, so that adding thousands of links does not read the list each time. */
  readonly #takenIds = new WeakMap<XmlElement, Set<string | undefined>>();

  constructor(name: string, bytes: Buffer) {
    this.#name = name;
    checkUnpackedSize(name, listEntries(name, bytes));
    for (const [path, part] of Object.entries(unzipSync(bytes))) this.#parts.set(partKey(path), { path, bytes: part });
  }

  /** A package with no parts yet. */
  static empty(name: string): EditablePackage {
    const types = xml`<Types xmlns="${PACKAGE}/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      <Default Extension="xml" ContentType="application/xml"/></Types>`;
    return new EditablePackage(name, Buffer.from(zipSync({ [CONTENT_TYPES]: Buffer.from(DECLARATION + types) })));
  }

  get paths(): string[] {
    return [...this.#parts.values()].map(({ path }) => path).filter((path) => !path.endsWith("/"));
  }

  /** The document, the workbook or the presentation. */
  get main(): string {
    const [path] = this.related("", "officeDocument");
    if (!path) throw damaged(this.#name, "it has no main part");
    return path;
  }

  has(path: string): boolean {
    return this.#parts.has(partKey(path));
  }

  bytes(path: string): Uint8Array {
    const { bytes, parsed } = this.#part(path);
    const written = parsed?.root.parent?.toString();
    if (written === undefined || written === parsed?.written) return bytes;
    return Buffer.from(written.replace(/^(<\?xml[^>]*encoding=["'])[^"']*/, "$1UTF-8"));
  }

  /** A part's root element, the same one each time. Changes to it are saved with the package. */
  xml(path: string): XmlElement {
    const part = this.#part(path);
    if (!part.parsed) {
      const root = parseElement(decodePart(part.bytes));
      part.parsed = { root, written: String(root.parent) };
    }
    return part.parsed.root;
  }

  /** Adds or replaces a part with a copy of `content`. A new part needs its content type. */
  write(path: string, content: Uint8Array | string | XmlElement, contentType?: string): void {
    const bytes =
      content instanceof Uint8Array
        ? content
        : Buffer.from(typeof content === "string" ? content : DECLARATION + content);
    this.#parts.set(partKey(path), { path: this.#parts.get(partKey(path))?.path ?? path, bytes });
    if (!contentType || contentType === this.contentType(path)) return;
    this.#override(path)?.remove();
    const types = this.xml(CONTENT_TYPES);
    types.append(elementLike(types, "Override").set("PartName", `/${path}`).set("ContentType", contentType));
  }

  contentType(path: string): string | undefined {
    const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
    const byExtension = this.xml(CONTENT_TYPES).children.find(
      (each) => each.get("Extension")?.toLowerCase() === extension,
    );
    return (this.#override(path) ?? byExtension)?.get("ContentType");
  }

  /** A path like this one that no part has: `ppt/slides/slide1.xml` may give `ppt/slides/slide4.xml`. */
  freePath(like: string): string {
    for (let number = 1; ; number++) {
      const path = like.replace(/\d*(\.\w+)$/, `${number}$1`);
      if (!this.has(path)) return path;
    }
  }

  relationships(from: string): Relationship[] {
    if (!this.has(relationshipsPath(from))) return [];
    return this.xml(relationshipsPath(from)).children.map(
      ({ attributes: { Id = "", Type = "", Target = "", TargetMode } }) => {
        const isExternal = TargetMode === "External";
        const path = Target.startsWith("/") ? Target.slice(1) : posix.join(posix.dirname(from), Target);
        return { id: Id, type: posix.basename(Type), target: isExternal ? Target : path, isExternal };
      },
    );
  }

  /** The paths of the parts of one type that `from` refers to. */
  related(from: string, type: string): string[] {
    return this.relationships(from).flatMap((each) => (each.type === type && this.has(each.target) ? each.target : []));
  }

  target(from: string, id: string | undefined): string | undefined {
    return this.relationships(from).find((each) => each.id === id)?.target;
  }

  /** Gives the new relationship's id. `type` is a word such as `image`, or a whole address. */
  relate(from: string, type: string, target: string, { isExternal = false } = {}): string {
    const path = relationshipsPath(from);
    if (!this.has(path)) this.write(path, xml`<Relationships xmlns="${PACKAGE}/relationships"/>`);
    const list = this.xml(path);
    const taken = this.#takenIds.get(list) ?? new Set(list.children.map((each) => each.get("Id")));
    let number = taken.size + 1;
    while (taken.has(`rId${number}`)) number++;
    this.#takenIds.set(list, taken.add(`rId${number}`));
    list.append(
      elementLike(list, "Relationship")
        .set("Id", `rId${number}`)
        .set("Type", type.includes("/") ? type : `${RELATIONSHIPS}/${type}`)
        .set("Target", isExternal ? target : posix.relative(`/${posix.dirname(from)}`, `/${target}`))
        .set("TargetMode", isExternal ? "External" : undefined),
    );
    return `rId${number}`;
  }

  /** Removes a relationship, and with it every part that can then no longer be reached. */
  unrelate(from: string, id: string): void {
    const before = this.#reachable();
    this.xml(relationshipsPath(from))
      .children.find((each) => each.get("Id") === id)
      ?.remove();
    const after = this.#reachable();
    for (const path of before) if (!after.has(path)) this.remove(path);
  }

  /** Removes a part with its content type and its own relationships. Those that lead to it are the caller's. */
  remove(path: string): void {
    for (const each of [path, relationshipsPath(path)]) {
      this.#parts.delete(partKey(each));
      this.#override(each)?.remove();
    }
  }

  /** Parts keep their order, and those that were not changed keep their bytes. */
  save(): Buffer {
    const entries: Zippable = {};
    for (const { path } of this.#parts.values())
      entries[path] = [this.bytes(path), { level: COMPRESSED.test(path) ? 0 : 6, mtime: ENTRY_DATE }];
    return Buffer.from(zipSync(entries));
  }

  #part(path: string): Part {
    const part = this.#parts.get(partKey(path));
    if (!part) throw damaged(this.#name, `${path} is missing`);
    return part;
  }

  #override(path: string): XmlElement | undefined {
    return this.xml(CONTENT_TYPES).children.find((each) => partKey(each.get("PartName") ?? "") === partKey(path));
  }

  #reachable(): Set<string> {
    const found = new Set([""]);
    for (const from of found)
      for (const { target, isExternal } of this.relationships(from)) if (!isExternal) found.add(partKey(target));
    return found;
  }
}

/** A new element with the prefix that `like` has, if any. */
export function elementLike(like: XmlElement, name: string): XmlElement {
  return parseElement(`<${like.tag.slice(0, -like.name.length)}${name}/>`);
}
