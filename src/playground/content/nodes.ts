/**
 * What a reader sees of a message. The checks, the tests' plain text and the page all start from this tree, so markup
 * is interpreted once and the page never parses HTML.
 */
export type Node =
  | string
  | { kind: Markup; children: Node[] }
  | { kind: "ol"; start: number; children: Node[] }
  | { kind: "link"; href: string; children: Node[] }
  | { kind: "font" | "label"; color?: string; children: Node[] }
  | { kind: "mention"; id: string; name: string | undefined; notifies: boolean }
  | { kind: "image"; key: string; alt: string; isCropped?: boolean }
  | { kind: "file"; key: string; name: string; size: number }
  | { kind: "text"; size?: string; color?: string; align?: string; children: Node[] }
  | { kind: "card"; color: string; width?: string; title: Node[]; subtitle: Node[]; children: Node[] }
  | { kind: "columns"; mode?: string; gap?: string; align?: string; color?: string; children: Node[] }
  | { kind: "column"; width?: string; weight?: number; align?: string; color?: string; children: Node[] }
  | { kind: "stack"; horizontal: boolean; gap?: string; padding?: string; children: Node[] }
  | { kind: "panel"; expanded: boolean; bordered: boolean; color?: string; title: Node[]; children: Node[] }
  | InputNode
  | ButtonNode;

export type Markup =
  | ("p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "blockquote" | "pre" | "ul" | "li" | "hr" | "br" | "form")
  | ("table" | "tr" | "th" | "td")
  | ("strong" | "em" | "del" | "u" | "code");

export interface InputNode {
  kind: "input";
  name: string;
  label: string;
  placeholder: string;
  initial: string;
  required: boolean;
  disabled: boolean;
  maxLength: number;
  type: "text" | "multiline_text" | "password";
  rows: number;
}

export interface ButtonNode {
  kind: "button";
  label: string;
  type: string;
  size?: string;
  width?: string;
  disabled: boolean;
  name?: string;
  formAction?: "submit" | "reset";
  value?: unknown;
  url?: string;
  confirm?: { title: string; text: string };
}

export type Branch = Exclude<Node, string>;
type OfKind<K, N = Branch> = N extends { kind: infer Kinds } ? (K extends Kinds ? N : never) : never;

function childrenOf(node: Branch): Node[] {
  return [
    ...("title" in node ? node.title : []),
    ...("subtitle" in node ? node.subtitle : []),
    ...("children" in node ? node.children : []),
  ];
}

/** Every node of one kind, in reading order. */
export function findAll<K extends Branch["kind"]>(nodes: Node[], kind: K): OfKind<K>[] {
  return nodes.flatMap((node) => {
    if (typeof node === "string") return [];
    const below = findAll(childrenOf(node), kind);
    return node.kind === kind ? [node as OfKind<K>, ...below] : below;
  });
}

const INLINE = new Set<Branch["kind"]>(["strong", "em", "del", "u", "code", "link", "font", "label", "mention", "br"]);

/** Blocks get a line each, and the cells of a table row are separated by tabs. */
export function plainText(nodes: Node[]): string {
  const lines: string[] = [];
  let line = "";
  for (const node of nodes) {
    if (typeof node === "string") line += node;
    else if (INLINE.has(node.kind)) line += textOf(node);
    else {
      lines.push(line, textOf(node));
      line = "";
    }
  }
  return [...lines, line].filter(Boolean).join("\n");
}

function textOf(node: Branch): string {
  switch (node.kind) {
    case "br":
      return "\n";
    case "mention":
      return `${node.notifies ? "@" : ""}${node.name ?? node.id}`;
    case "image":
      return node.alt;
    case "file":
      return node.name;
    case "button":
      return node.label;
    case "input":
      return [node.label, node.initial || node.placeholder].filter(Boolean).join("\n");
    case "tr":
      return node.children.map((cell) => plainText([cell])).join("\t");
    case "card":
      return [node.title, node.subtitle, node.children].map(plainText).filter(Boolean).join("\n");
    case "panel":
      return [node.title, node.children].map(plainText).filter(Boolean).join("\n");
    default:
      return plainText(node.children);
  }
}
