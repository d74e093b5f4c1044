import { decodeXML } from "entities/decode";
import { cleanText, escapeXml } from "../make/text.ts";

/** A string is source text as the file has it: escaped characters, a comment, or the XML declaration. */
export type XmlNode = XmlElement | string;

const TOKEN = /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<[?!][^>]*>|<(\/?)([^\s/>]+)((?:[^>"']|"[^"]*"|'[^']*')*)>|[^<]+/gsy;
const ATTRIBUTE = /\s+([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
/** Where markup in our source goes on in the next line, after a tag or between values. */
const INDENT = /(?<=>)\n\s*|^\n\s*(?=<|$)/g;

/**
 * An element that writes itself back exactly as it was read, but for what was changed.
 * Elements are looked up without their prefix, since each writer picks its own, and attributes with it.
 */
export class XmlElement {
  readonly name: string;
  parent: XmlElement | undefined;
  nodes: XmlNode[] = [];
  readonly tag: string;
  #attributes: string;
  readonly #end: string | undefined;

  /** `attributes` is source text. `end` is the closing tag, which `<a/>` lacks. */
  constructor(tag: string, attributes = "", end?: string) {
    this.tag = tag;
    this.name = tag.slice(tag.indexOf(":") + 1);
    this.#attributes = attributes;
    this.#end = end;
  }

  get children(): XmlElement[] {
    return this.nodes.filter((node) => typeof node !== "string");
  }

  /** Follows a path of names, taking the first match at each step. */
  child(...path: string[]): XmlElement | undefined {
    return path.reduce<XmlElement | undefined>((at, name) => at?.children.find((each) => each.name === name), this);
  }

  childrenNamed(...names: string[]): XmlElement[] {
    return this.children.filter((each) => names.includes(each.name));
  }

  /** Elements of these names at any depth, in document order. With no name, all of them. */
  descendants(...names: string[]): XmlElement[] {
    const found: XmlElement[] = [];
    const visit = (node: XmlNode): void => {
      if (typeof node === "string") return;
      if (names.length === 0 || names.includes(node.name)) found.push(node);
      node.nodes.forEach(visit);
    };
    this.nodes.forEach(visit);
    return found;
  }

  /** The nearest element of these names above this one. */
  ancestor(...names: string[]): XmlElement | undefined {
    return this.parent && (names.includes(this.parent.name) ? this.parent : this.parent.ancestor(...names));
  }

  get attributes(): Record<string, string> {
    const all = [...this.#attributes.matchAll(ATTRIBUTE)];
    return Object.fromEntries(all.map(([, key, double, single]) => [key, decodeXML(double ?? single ?? "")]));
  }

  /** `get("w:val")` also finds `ns0:val`, but never a bare `val`: a slide has both `id` and `r:id`. */
  get(name: string): string | undefined {
    const all = this.attributes;
    return all[keyFor(name, all)];
  }

  /** `undefined` removes the attribute. */
  set(name: string, value: string | number | undefined): this {
    const all = this.attributes;
    const key = keyFor(name, all);
    const written = value === undefined ? "" : ` ${key}="${escaped(value).replaceAll("\n", "&#10;")}"`;
    if (key in all)
      this.#attributes = this.#attributes.replace(ATTRIBUTE, (source, found) => (found === key ? written : source));
    else this.#attributes += written;
    return this;
  }

  /** All the text inside. Setting it replaces the content. */
  get text(): string {
    return this.nodes.map((node) => (typeof node === "string" ? textOf(node) : node.text)).join("");
  }

  set text(text: string) {
    this.nodes = [escaped(text)];
  }

  append(...added: XmlElement[]): this {
    return this.#insert(added, () => this.nodes.length);
  }

  prepend(...added: XmlElement[]): this {
    return this.#insert(added, () => 0);
  }

  before(...added: XmlElement[]): void {
    const { parent } = this;
    if (parent) parent.#insert(added, () => parent.nodes.indexOf(this));
  }

  after(...added: XmlElement[]): void {
    const { parent } = this;
    if (parent) parent.#insert(added, () => parent.nodes.indexOf(this) + 1);
  }

  /** Adds a child ahead of the first of those that the schema puts `later`. Office refuses any other order. */
  insertBefore(later: string[], added: XmlElement): XmlElement {
    const [next] = this.childrenNamed(...later);
    if (next) next.before(added);
    else this.append(added);
    return added;
  }

  replaceWith(...added: XmlElement[]): void {
    this.before(...added);
    this.remove();
  }

  remove(): void {
    this.parent?.nodes.splice(this.parent.nodes.indexOf(this), 1);
    this.parent = undefined;
  }

  clone(): XmlElement {
    return parseElement(this.toString());
  }

  /** The same tag and attributes, with nothing inside. */
  emptyClone(): XmlElement {
    return new XmlElement(this.tag, this.#attributes);
  }

  toString(): string {
    const content = this.nodes.join("");
    if (!this.tag) return content;
    if (!content && !this.#end) return `<${this.tag}${this.#attributes}/>`;
    return `<${this.tag}${this.#attributes}>${content}${this.#end ?? `</${this.tag}>`}`;
  }

  #insert(added: XmlElement[], at: () => number): this {
    for (const element of added) {
      element.remove();
      element.parent = this;
    }
    this.nodes.splice(at(), 0, ...added);
    return this;
  }
}

/** The root element. Its parent has no tag, and holds the declaration and all else around it. */
export function parseElement(source: string): XmlElement {
  const top = new XmlElement("");
  let open = top;
  let length = 0;
  for (const [token, closing, tag, rest = ""] of source.matchAll(TOKEN)) {
    length += token.length;
    if (!tag) open.nodes.push(token);
    else if (closing) {
      if (tag !== open.tag) throw new Error(`a part of it closes <${tag}> out of turn`);
      open = open.parent ?? top;
    } else {
      const isEmpty = rest.endsWith("/");
      const element = isEmpty ? new XmlElement(tag, rest.slice(0, -1)) : new XmlElement(tag, rest, `</${tag}>`);
      element.parent = open;
      open.nodes.push(element);
      if (!isEmpty) open = element;
    }
  }
  const [root] = top.children;
  if (!root || open !== top || length < source.length) throw new Error("a part of it is cut short");
  return root;
}

type Value = string | number | XmlElement | undefined | false | Value[];

/** One new element. Strings are escaped, elements are copied in, and `undefined` and `false` are left out. */
export function xml(markup: TemplateStringsArray, ...values: Value[]): XmlElement {
  const written = (value: Value): string => {
    if (Array.isArray(value)) return value.map(written).join("");
    if (value === undefined || value === false) return "";
    return value instanceof XmlElement ? value.toString() : escaped(value);
  };
  return parseElement(markup.map((piece, at) => piece.replace(INDENT, "") + written(values[at])).join(""));
}

function escaped(value: string | number): string {
  return escapeXml(cleanText(String(value)));
}

function textOf(source: string): string {
  if (source.startsWith("<![CDATA[")) return source.slice(9, -3);
  return source.startsWith("<") ? "" : decodeXML(source);
}

function keyFor(name: string, attributes: Record<string, string>): string {
  if (name in attributes || !name.includes(":") || name.startsWith("xml")) return name;
  const ending = name.slice(name.indexOf(":"));
  return Object.keys(attributes).find((key) => key.endsWith(ending) && !key.startsWith("xml")) ?? name;
}
