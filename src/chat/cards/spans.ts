import type { Span } from "../../base/markdown/spans.ts";
import { escapeLabel, linkTo } from "./escape.ts";

const STYLES = ["bold", "italic", "strike", "code", "link", "target"] as const;
/** `Cs` is half of an emoji. */
const SIGN = /[\p{P}\p{S}\p{Cs}]/u;

/** One paragraph's spans as card Markdown, which Feishu reads by CommonMark's strict rules. */
export function cardLine(spans: Span[]): string {
  const pieces: string[] = [];
  let closing: { isTight: boolean } | undefined;
  for (const span of joined(spans)) {
    const core = span.text.trim();
    const from = span.text.indexOf(core);
    const marks = core && [span.strike && "~~", span.bold && "**", span.italic && "*"].filter(Boolean).join("");
    const inner = core && coreOf({ ...span, text: core });
    const piece =
      span.text.slice(0, from) + marks + inner + [...marks].reverse().join("") + span.text.slice(from + core.length);
    const [before, after] = [pieces.at(-1)?.at(-1) ?? " ", piece.charAt(0)];
    // `**结论：**可行` is not bold until a space follows it, and the marks of two spans must not run together.
    const hasTwoKinds = marks.includes("~*");
    const opens = marks !== "" && (closing !== undefined || hasTwoKinds || SIGN.test(inner.charAt(0)));
    const needsSpace =
      opens || (closing?.isTight && !/[，。、；：！？）]/.test(after)) || (before === "`" && after === "`");
    if (needsSpace && /\S/.test(before) && /\S/.test(after)) pieces.push(" ");
    // A `!` just before a link would turn it into an image, and a bad image fails the card.
    else if (before === "!" && after === "[") pieces.push(`${pieces.pop()?.slice(0, -1)}&#33;`);
    pieces.push(piece);
    closing = marks ? { isTight: hasTwoKinds || SIGN.test(inner.slice(-1)) } : undefined;
  }
  return pieces.join("").replace(/^[ \t]+/gm, "");
}

/** Neighbours in one style as one span, so that no markup can form across two. A line break always stands alone. */
function joined(spans: Span[]): Span[] {
  const runs: Span[] = [];
  let last: Span | undefined;
  for (const span of spans.filter(({ text }) => text !== "")) {
    if (last && span.text !== "\n" && STYLES.every((style) => last?.[style] === span[style])) last.text += span.text;
    else {
      const run = { ...span };
      runs.push(run);
      last = span.text === "\n" ? undefined : run;
    }
  }
  return runs;
}

function coreOf({ text, code, link, target }: Span): string {
  if (link?.startsWith("http")) return linkTo(link, text);
  // A card links only to the web, so any other address is written out.
  const address = link?.replace(/^mailto:/, "") ?? target;
  if (address && address !== text) return escapeLabel(`${text} (${address})`);
  return code && !/[`<![|\n]/.test(text) ? `\`${text}\`` : escapeLabel(text);
}
