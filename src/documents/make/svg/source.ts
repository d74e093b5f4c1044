import { cleanText, decodeEntities, escapeXml } from "../text.ts";

export interface SvgTag {
  kind: "open" | "empty";
  name: string;
  attributes: Map<string, string>;
  /** Line breaks inside the tag, kept so that the renderer's errors name the right line. */
  breaks: number;
}
export type SvgToken = SvgTag | { kind: "close"; name: string } | { kind: "text"; text: string };

const NAME = String.raw`[A-Za-z_][\w:.-]*`;
const ATTRIBUTE = String.raw`(${NAME})\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w#%.+-]+)(?=[\s/>]))`;
const MARKUP = new RegExp(
  [
    String.raw`<!--[^]*?(?:-->|$)|<\?[^]*?(?:\?>|$)`,
    String.raw`<!\[CDATA\[(?<cdata>[^]*?)(?:\]\]>|$)`,
    String.raw`</(?<close>${NAME})\s*>`,
    String.raw`<(?<open>${NAME})(?![\w:.-])(?<attributes>(?:\s*${ATTRIBUTE})*)\s*(?<empty>/?)>`,
    `(?<broken><[A-Za-z_!/])`,
  ].join("|"),
  "g",
);

/**
 * Reads the SVG in a model's answer, whatever surrounds it. Only tags and text survive, to be written out afresh, so
 * a DOCTYPE, an entity or a processing instruction never reaches the renderer, and a bare & or < is mended.
 */
export function readSvg(answer: string): { root: SvgTag; rest: SvgToken[] } {
  const whole = cleanText(answer);
  if (/<!ENTITY/i.test(whole)) throw new Error("The SVG declares XML entities, which are not allowed. Write them out.");
  const start = whole.search(/<svg[\s>]/);
  if (start < 0) throw new Error("There is no <svg> element. Send one whole SVG document.");
  const end = [...whole.matchAll(/<\/svg\s*>/g)].at(-1);
  if (!end)
    throw new Error("The SVG has no closing </svg>, so it was probably cut off. Send it whole, or simplify it.");
  const source = whole.slice(start, end.index + end[0].length);

  const tokens: SvgToken[] = [];
  let position = 0;
  for (const match of source.matchAll(MARKUP)) {
    const { cdata, close, open, attributes = "", empty, broken } = match.groups ?? {};
    if (broken) {
      const line = countBreaks(source.slice(0, match.index)) + 1;
      const near = source.slice(match.index, match.index + 60).split("\n")[0];
      throw new Error(
        `The SVG has a malformed tag on line ${line}, at: ${near} (check quotes; write < in text as &lt;).`,
      );
    }
    if (match.index > position)
      tokens.push({ kind: "text", text: decodeEntities(source.slice(position, match.index)) });
    position = match.index + match[0].length;
    const breaks = countBreaks(match[0]);
    if (open)
      tokens.push({ kind: empty ? "empty" : "open", name: open, attributes: readAttributes(attributes), breaks });
    else if (close) tokens.push({ kind: "close", name: close });
    else tokens.push({ kind: "text", text: cdata ?? "\n".repeat(breaks) });
  }
  const [root, ...rest] = tokens;
  if (root?.kind !== "open") throw new Error("The <svg> element is empty.");
  return { root, rest };
}

export function writeSvg(tokens: SvgToken[]): string {
  return tokens.map(writeToken).join("");
}

export function withAttributes(tag: SvgTag, changes: Record<string, string>): SvgTag {
  return { ...tag, attributes: new Map([...tag.attributes, ...Object.entries(changes)]) };
}

/** What each `<text>` element says, by the index of its opening tag. */
export function textsOf(tokens: SvgToken[]): Map<number, string> {
  const texts = new Map<number, string>();
  let current: number | undefined;
  tokens.forEach((token, index) => {
    if (token.kind !== "text") {
      if (token.name === "text") current = token.kind === "open" ? index : undefined;
    } else if (current !== undefined) texts.set(current, (texts.get(current) ?? "") + token.text);
  });
  return texts;
}

function readAttributes(source: string): Map<string, string> {
  const attributes = new Map<string, string>();
  for (const [, name = "", double, single, bare] of `${source} `.matchAll(new RegExp(ATTRIBUTE, "g"))) {
    attributes.set(name, decodeEntities(double ?? single ?? bare ?? "").replaceAll("\n", " "));
  }
  return attributes;
}

function writeToken(token: SvgToken): string {
  if (token.kind === "text") return escapeXml(token.text);
  if (token.kind === "close") return `</${token.name}>`;
  const attributes = [...token.attributes].map(([name, value]) => ` ${name}="${escapeXml(value)}"`).join("");
  return `<${token.name}${attributes}${"\n".repeat(token.breaks)}${token.kind === "empty" ? "/" : ""}>`;
}

function countBreaks(text: string): number {
  return text.split("\n").length - 1;
}
