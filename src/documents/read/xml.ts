import { Parser } from "htmlparser2";

/** Names have no namespace prefix, since each writer picks its own. `text` is the element's own text. */
export type Element = { name: string; attributes: Record<string, string>; children: Element[]; text: string };

/** Elements handed over as they close and then dropped, so that a long sheet is never one tree. */
export type Streamed = Record<string, (element: Element) => void>;

export function parseXml(xml: string, streamed: Streamed = {}): Element {
  const top: Element = { name: "", attributes: {}, children: [], text: "" };
  const open = [top];
  const current = (): Element => open.at(-1) ?? top;
  const parser = new Parser(
    {
      onopentag(name, given) {
        const attributes: Record<string, string> = {};
        // A slide has both `id` and `r:id`; the prefixed one is the link.
        for (const key in given)
          if (key.includes(":") || !(key in attributes)) attributes[localName(key)] = given[key] ?? "";
        open.push({ name: localName(name), attributes, children: [], text: "" });
      },
      ontext(text) {
        current().text += text;
      },
      onclosetag() {
        const element = open.pop() ?? top;
        if (Object.hasOwn(streamed, element.name)) streamed[element.name]?.(element);
        // Office writes newer content twice, the second time for older readers.
        else if (element.name !== "Fallback" || !child(current(), "Choice")) current().children.push(element);
      },
    },
    { xmlMode: true },
  );
  parser.write(xml);
  const [root] = top.children;
  if (!root) throw new Error("a part of it is cut short");
  return root;
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** Follows a path of names, taking the first match at each step. */
export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((parent, name) => parent?.children.find((each) => each.name === name), element);
}

/** The outermost elements of this name, at any depth. */
export function findAll(element: Element | undefined, name: string): Element[] {
  return element?.children.flatMap((each) => (each.name === name ? [each] : findAll(each, name))) ?? [];
}

export function val(element: Element | undefined, ...path: string[]): string | undefined {
  return child(element, ...path)?.attributes.val;
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === "1" || attribute === "true";
}
