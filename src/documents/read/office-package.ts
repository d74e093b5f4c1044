import { posix } from "node:path";
import { unzipSync } from "fflate";
import { decodePart, partKey, relationshipsPath } from "../office/parts.ts";
import { TooLarge } from "./problems.ts";
import { type Element, parseXml, type Streamed } from "./xml.ts";
import { checkUnpackedSize } from "./zip-entries.ts";

export type Link = { id: string; type: string; target: string };

const MAX_REREAD_MB = 10;
const XML_PART = /\.(xml|rels)$/i;

/** The XML parts of a .docx, .xlsx or .pptx, and the links between them. Media is never unpacked. */
export class OfficePackage {
  readonly #parts = new Map<string, Uint8Array>();
  readonly #links = new Map<string, Link[]>();
  readonly #parsed = new Set<Uint8Array>();
  #rereadBytes = 0;

  constructor(name: string, bytes: Uint8Array, entries: { name: string; originalSize: number }[]) {
    checkUnpackedSize(name, xmlParts(entries));
    for (const [path, part] of Object.entries(unzipSync(bytes, { filter: (entry) => XML_PART.test(entry.name) })))
      this.#parts.set(partKey(path), part);
  }

  xml(path: string, streamed?: Streamed): Element {
    const part = this.#parts.get(partKey(path));
    if (!part) throw new Error(`${path} is missing`);
    if (this.#parsed.has(part)) this.#rereadBytes += part.length;
    if (this.#rereadBytes > MAX_REREAD_MB * 2 ** 20)
      throw new TooLarge(`it repeats its own parts past the limit of ${MAX_REREAD_MB} MB`);
    this.#parsed.add(part);
    return parseXml(decodePart(part), streamed);
  }

  /** What a part refers to; `""` is the package itself. */
  links(from: string): Link[] {
    const links = this.#links.get(from) ?? this.#readLinks(from);
    this.#links.set(from, links);
    return links;
  }

  #readLinks(from: string): Link[] {
    const folder = posix.dirname(from);
    const path = relationshipsPath(from);
    if (!this.#parts.has(partKey(path))) return [];
    return this.xml(path).children.map(({ attributes: { Id = "", Type = "", Target = "", TargetMode } }) => ({
      id: Id,
      type: posix.basename(Type),
      target: TargetMode === "External" || Target.startsWith("/") ? Target : posix.join(folder, Target),
    }));
  }

  targets(from: string): Map<string | undefined, string> {
    return new Map(this.links(from).map(({ id, target }) => [id, target]));
  }

  /** Parts of one type, such as `styles`, that a file can do without. */
  linked(from: string, type: string, streamed?: Streamed): Element[] {
    return this.linkedPaths(from, type).map((path) => this.xml(path, streamed));
  }

  linkedPaths(from: string, type: string): string[] {
    return this.links(from).flatMap((link) =>
      link.type === type && this.#parts.has(partKey(link.target)) ? link.target : [],
    );
  }
}

export function xmlParts<Entry extends { name: string }>(entries: Entry[]): Entry[] {
  return entries.filter(({ name }) => XML_PART.test(name));
}
