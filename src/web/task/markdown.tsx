import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { Lexer, type MarkedToken, type Token } from "marked";
import { sha256 } from "../../store/files.ts";
import { memo, within } from "./bounds.ts";

// Tokens become elements here, so no HTML of the author's is ever passed on.

const PARSE_MS = 500;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };
const parsed = memo<Token[] | undefined>(1_000_000);

/** The address of a picture among the task's own files. */
type FindPicture = (href: string) => string | undefined;

export function Markdown({ text, picture }: { text: string; picture?: FindPicture }): JSX.Element {
  const tokens = parsed(sha256(text), text.length + 200, () =>
    within(PARSE_MS, () => new Lexer({ gfm: true, breaks: true }).lex(text)),
  );
  return <div class="prose">{tokens ? draw(tokens, picture, 0) : <p class="plain">{text}</p>}</div>;
}

function draw(tokens: Token[], picture: FindPicture | undefined, depth: number): Child[] {
  const inside = (children: Token[]): Child[] => draw(children, picture, depth + 1);
  return (tokens as MarkedToken[]).map((token) => {
    if (depth > 20) return token.raw;
    switch (token.type) {
      case "space":
      case "def":
        return null;
      case "heading": {
        const Heading = `h${Math.min(token.depth + 2, 6)}` as "h3";
        return <Heading>{inside(token.tokens)}</Heading>;
      }
      case "paragraph":
        return <p>{inside(token.tokens)}</p>;
      case "blockquote":
      case "strong":
      case "em": {
        const Element = token.type;
        return <Element>{inside(token.tokens)}</Element>;
      }
      case "del":
        // One tilde is how Chinese writes a range: 3~5 天，6~8 人.
        return token.raw.startsWith("~~") ? <s>{inside(token.tokens)}</s> : ["~", inside(token.tokens), "~"];
      case "list": {
        const items = token.items.map((item) => <li>{inside(item.tokens)}</li>);
        return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
      }
      case "checkbox":
        return token.checked ? "☑ " : "☐ ";
      case "table":
        return (
          <div class="wide">
            <table>
              {[token.header, ...token.rows].map((row, at) => {
                const Cell = at === 0 ? "th" : "td";
                return (
                  <tr>
                    {row.map((cell) => (
                      <Cell data-align={cell.align ?? undefined}>{inside(cell.tokens)}</Cell>
                    ))}
                  </tr>
                );
              })}
            </table>
          </div>
        );
      case "code":
        return <pre>{token.text}</pre>;
      case "codespan":
        return <code>{token.text}</code>;
      case "hr":
        return <hr />;
      case "br":
        return <br />;
      case "link":
        return link(token.href, inside(token.tokens));
      case "image": {
        const source = picture?.(token.href);
        return source ? (
          <img src={source} alt={token.text} loading="lazy" />
        ) : (
          link(token.href, `[${token.text || "…"}]`)
        );
      }
      case "escape":
        return token.text;
      case "text":
        return token.tokens ? inside(token.tokens) : words(token.text);
      default:
        return token.raw;
    }
  });
}

function link(href: string, label: Child): Child {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return label;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}

/** CommonMark leaves `**价格：**每月` as it is, for want of a space. */
function words(text: string): Child {
  const plain = text.replace(/&(#?\w+);/g, (whole, name) => (Object.hasOwn(ENTITIES, name) && ENTITIES[name]) || whole);
  return plain.split(/\*\*([^*\s][^*]*)\*\*/).map((piece, at) => (at % 2 ? <strong>{piece}</strong> : piece));
}
