import { Marked, type MarkedToken, type Token, type TokenizerExtension, type Tokens } from "marked";
import type { Tenant } from "../tenant/tenant.ts";
import { atTargets, attribute, decodeEntities, link, mention, verbatim } from "./inline.ts";
import type { Markup, Node } from "./nodes.ts";

interface TagToken {
  type: "feishuTag";
  raw: string;
  name: string;
  attributes: string;
  inner: string;
  tokens: Token[];
}

const PAIRED_TAG = /^<(at|person|a|link|font|text_tag|number_tag|local_datetime|raw)(\s[^<>]*)?>([\s\S]*?)<\/\1>/;
const LONE_TAG = /^<(at|person|br|hr)(\s[^<>]*|\/)?>/;

const feishuTags: TokenizerExtension = {
  name: "feishuTag",
  level: "inline",
  tokenizer(source): TagToken | undefined {
    const [raw, name, attributes = "", inner = ""] = PAIRED_TAG.exec(source) ?? LONE_TAG.exec(source) ?? [];
    if (!raw || !name) return undefined;
    return { type: "feishuTag", raw, name, attributes, inner, tokens: this.lexer.inlineTokens(inner) };
  },
};

// The bot reads Markdown with markdown-it. Standing in for Feishu with the same parser would hide the bot's mistakes.
// Feishu's markdown has no HTML but its own few tags, so marked's two HTML rules never match.
const parser = new Marked({
  breaks: true,
  extensions: [feishuTags],
  tokenizer: { html: () => undefined, tag: () => undefined },
});

/** Reads the markdown of a card or of a post's `md` node. */
export function readMarkdown(tenant: Tenant, source: string): Node[] {
  return readTokens(tenant, parser.lexer(source));
}

function readTokens(tenant: Tenant, tokens: Token[]): Node[] {
  return tokens.flatMap((token) => readToken(tenant, token as MarkedToken | TagToken));
}

function readToken(tenant: Tenant, token: MarkedToken | TagToken): Node[] {
  const wrap = (kind: Markup, tokens: Token[] = []): Node[] => [{ kind, children: readTokens(tenant, tokens) }];
  switch (token.type) {
    case "feishuTag":
      return readTag(tenant, token);
    case "space":
    case "def":
      return [];
    case "paragraph":
      return wrap("p", token.tokens);
    case "heading":
      return wrap(`h${token.depth}` as Markup, token.tokens);
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return wrap(token.type, token.tokens);
    case "br":
    case "hr":
      return wrap(token.type);
    case "code":
    case "codespan":
      // As in CommonMark, entities are not decoded in code.
      return [{ kind: token.type === "code" ? "pre" : "code", children: verbatim(tenant, token.text) }];
    case "list": {
      const children = token.items.flatMap((item) => wrap("li", item.tokens));
      return [token.ordered ? { kind: "ol", start: Number(token.start), children } : { kind: "ul", children }];
    }
    case "table": {
      const row = (kind: Markup, cells: Tokens.TableCell[]): Node => ({
        kind: "tr",
        children: cells.flatMap((cell) => wrap(kind, cell.tokens)),
      });
      return [{ kind: "table", children: [row("th", token.header), ...token.rows.map((cells) => row("td", cells))] }];
    }
    case "link": {
      const label = readTokens(tenant, token.tokens);
      const bare = !/^[[<]/.test(token.raw);
      return bare && !tenant.switches.linkBareUrls ? label : link(addressOf(token.href), label);
    }
    case "image":
      return [{ kind: "image", key: token.href, alt: decodeEntities(token.text) }];
    case "escape":
      return [token.text];
    case "text":
      return token.tokens ? readTokens(tenant, token.tokens) : [decodeEntities(token.raw)];
    default:
      return [token.raw];
  }
}

/** Feishu's card FAQ warns that these two are converted inside a link, even with no semicolon. */
function addressOf(href: string): string {
  return decodeEntities(href).replaceAll("&reg", "®").replaceAll("&copy", "©");
}

function readTag(tenant: Tenant, { name, attributes, inner, tokens }: TagToken): Node[] {
  const children = readTokens(tenant, tokens);
  switch (name) {
    case "at":
      return atTargets(tenant, attributes);
    case "person":
      return [mention(tenant, attribute(attributes, "id") ?? "", false)];
    case "a":
    case "link":
      return link(decodeEntities(attribute(attributes, "href") ?? attribute(attributes, "url") ?? ""), children);
    case "font":
      return [{ kind: "font", color: attribute(attributes, "color"), children }];
    case "text_tag":
    case "number_tag":
      return [{ kind: "label", color: attribute(attributes, "color"), children }];
    case "local_datetime":
      return [new Date(Number(attribute(attributes, "millisecond"))).toLocaleString()];
    case "br":
    case "hr":
      return [{ kind: name, children: [] }];
    default:
      return verbatim(tenant, inner);
  }
}
