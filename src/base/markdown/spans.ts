import type { Token } from "markdown-it";

/** A stretch of text in one style. A picture's text is its description, and a line break is "\n". */
export interface Span {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  /** A web or mail address that is safe to link to. */
  link?: string;
  /** Any other target of a link, such as a file's name. */
  target?: string;
  picture?: string;
  /** The label, where the text is a mark such as `[^1]`. */
  footnote?: string;
  /** The text is an HTML tag or comment, as written. */
  isTag?: boolean;
}

export function plainText(spans: Span[]): string {
  return spans.map((span) => span.text).join("");
}

export function spansOf(tokens: Token[]): Span[] {
  const spans: Span[] = [];
  const depths = { strong: 0, em: 0, s: 0 };
  let link: { token: Token; from: number; to: Pick<Span, "link" | "target"> } | undefined;
  const add = (text: string, more?: Partial<Span>): void => {
    spans.push({
      text,
      ...(depths.strong > 0 && { bold: true }),
      ...(depths.em > 0 && { italic: true }),
      ...(depths.s > 0 && { strike: true }),
      ...link?.to,
      ...more,
    });
  };
  // Only a mouse would find a title, so it is written out.
  const addTitle = (token: Token): void => {
    if (token.attrGet("title")) add(` (${token.attrGet("title")})`);
  };

  for (const token of tokens) {
    const { type, tag, content } = token;
    if (tag === "strong" || tag === "em" || tag === "s") depths[tag] += token.nesting;
    else if (type === "link_open") link = { token, from: spans.length, to: targetOf(String(token.attrGet("href"))) };
    else if (type === "link_close" && link) {
      const { token: opening, from } = link;
      if (spans.length === from) add(String(opening.attrGet("href")));
      link = undefined;
      addTitle(opening);
    } else if (type === "image") {
      add(plainText(spansOf(token.children ?? [])), { picture: String(token.attrGet("src")) });
      addTitle(token);
    } else if (tag === "br" || (type === "tag" && /^<br\s*\/?>$/i.test(content))) add("\n");
    else if (type === "address") add(content, targetOf(content));
    else if (type === "code_inline") add(content, { code: true });
    else if (type === "footnote_mark") add(content, { footnote: content.slice(2, -1) });
    else if (type === "tag") add(content, { isTag: true });
    else if (content !== "") add(content);
  }
  return spans;
}

function targetOf(href: string): Pick<Span, "link" | "target"> {
  const link = /^(?:https?:\/\/|mailto:)/i.test(href) ? URL.parse(href)?.href : undefined;
  return link ? { link } : { target: href };
}
