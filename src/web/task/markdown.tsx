import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { type Block, readBlocks } from "../../base/markdown/read.ts";
import type { Span } from "../../base/markdown/spans.ts";
import { sha256 } from "../../store/files.ts";
import { memo } from "./memo.ts";

// Blocks become elements here, so no HTML of the author's is ever passed on.

const parsed = memo<Block[]>(1_000_000);

/** The address of a picture among the task's own files. */
type FindPicture = (href: string) => string | undefined;

export function Markdown({ text, picture }: { text: string; picture?: FindPicture }): JSX.Element {
  const blocks = parsed(sha256(text), text.length + 200, () => readBlocks(text));
  return <div class="prose">{blocks.map((block) => drawBlock(block, picture))}</div>;
}

function drawBlock(block: Block, picture?: FindPicture): Child {
  const line = (spans: Span[]): Child[] => spans.map((span, at) => drawSpan(span, spans[at + 1], picture));
  const inside = (blocks: Block[]): Child[] => blocks.map((inner) => drawBlock(inner, picture));
  switch (block.type) {
    case "heading": {
      const Heading = `h${Math.min(block.depth + 2, 6)}` as "h3";
      return <Heading>{line(block.spans)}</Heading>;
    }
    case "paragraph":
      return <p>{line(block.spans)}</p>;
    case "footnote":
      return <p>{[`[^${block.label}]: `, line(block.spans)]}</p>;
    case "quote":
      return <blockquote>{inside(block.blocks)}</blockquote>;
    case "list": {
      const items = block.items.map(({ checked, blocks }) => (
        <li>
          {checked !== undefined && (checked ? "☑ " : "☐ ")}
          {blocks[0]?.type === "paragraph" ? [line(blocks[0].spans), inside(blocks.slice(1))] : inside(blocks)}
        </li>
      ));
      return block.start === undefined ? <ul>{items}</ul> : <ol start={block.start}>{items}</ol>;
    }
    case "table":
      return (
        <div class="wide">
          <table>
            {block.rows.map((row, at) => {
              const Cell = at === 0 ? "th" : "td";
              return (
                <tr>
                  {row.map((cell, column) => (
                    <Cell data-align={block.align[column]}>{line(cell)}</Cell>
                  ))}
                </tr>
              );
            })}
          </table>
        </div>
      );
    case "code":
      return <pre>{block.text}</pre>;
    case "rule":
      return <hr />;
  }
}

function drawSpan(span: Span, next: Span | undefined, picture?: FindPicture): Child {
  if (span.text === "\n") return <br />;
  let drawn: Child = span.text;
  let { link } = span;
  if (span.picture !== undefined) {
    const source = picture?.(span.picture);
    drawn = source ? <img src={source} alt={span.text} loading="lazy" /> : `[${span.text || "…"}]`;
    if (!source && /^https?:\/\//i.test(span.picture)) link ??= span.picture;
  }
  if (span.code) drawn = <code>{drawn}</code>;
  if (span.italic) drawn = <em>{drawn}</em>;
  if (span.strike) drawn = <s>{drawn}</s>;
  if (span.bold) drawn = <strong>{drawn}</strong>;
  if (span.target && span.target !== next?.target) return [drawn, ` (${span.target})`];
  if (!link) return drawn;
  return (
    <a href={link} target="_blank" rel="noopener noreferrer">
      {drawn}
    </a>
  );
}
