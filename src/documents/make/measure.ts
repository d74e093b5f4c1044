import stringWidth from "string-width";
import { plainText } from "../../base/markdown/spans.ts";
import type { Span } from "./markdown.ts";
import { hasChinese } from "./text.ts";

const graphemes = new Intl.Segmenter("zh", { granularity: "grapheme" });
const NEVER_FIRST = /^[，。、；：！？）》」』】”’…,.;:!?)\]%]/;
const NEVER_LAST = /^[（《「『【“‘(]/;

// Arial's advances in ems, each class rounded up, so that a wrong guess leaves room rather than overflows.
const LATIN_WIDTHS: [RegExp, number][] = [
  [/[ijl'|]/, 0.26],
  [/[ ftI.,:;!/\\[\]]/, 0.29],
  [/[r()\-"*`{}]/, 0.37],
  [/[ckszvxyJ]/, 0.51],
  [/[W@]/, 1.02],
  [/[mM%]/, 0.89],
  [/[CDGHNOQRUw]/, 0.78],
  [/[A-Z&]/, 0.68],
  [/[ -~]/, 0.58],
];

interface Word {
  start: number;
  /** The offset and width of each character, for a word that is longer than a line. */
  characters: [number, number][];
  width: number;
  endsLine: boolean;
}

function characterWidth(character: string, bold: boolean): number {
  if (character === "\n") return 0;
  if (character.length === 1 && character < "\u007f") {
    return (LATIN_WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 2) * (bold ? 1.1 : 1);
  }
  if (/\p{Extended_Pictographic}/u.test(character)) return 1.4;
  return /\p{Ll}/u.test(character) ? 0.7 : 1;
}

// Fitting tries the same text at many sizes.
const measured = new WeakMap<Span[], Word[]>();

function wordsOf(spans: Span[]): Word[] {
  const words = measured.get(spans) ?? splitWords(spans);
  measured.set(spans, words);
  return words;
}

/** Splits where a line may break: after a space and round Han characters, but never before closing punctuation. */
function splitWords(spans: Span[]): Word[] {
  const words: Word[] = [];
  let offset = 0;
  let previous = "\n";
  let previousWide = false;
  for (const span of spans) {
    // Intl.Segmenter is quadratic in the length of its input.
    for (const piece of span.text.match(/.{1,200}/gsu) ?? []) {
      for (const { segment } of graphemes.segment(piece)) {
        const wide = hasChinese(segment) || (segment > "\u007f" && stringWidth(segment) > 1);
        const glued = /^[ \n]/.test(segment) || NEVER_FIRST.test(segment) || NEVER_LAST.test(previous);
        let word = words.at(-1);
        if (!word || word.endsLine || (!glued && (wide || previousWide || previous === " "))) {
          word = { start: offset, characters: [], width: 0, endsLine: false };
          words.push(word);
        }
        // LibreOffice puts a gap between Han and Latin text, even next to a space.
        const gap = wide !== previousWide && previous !== "\n" ? 0.25 : 0;
        const width = characterWidth(segment, span.bold ?? false) + gap;
        word.characters.push([offset, width]);
        word.width += width;
        word.endsLine = segment === "\n";
        offset += segment.length;
        previous = segment;
        previousWide = wide;
      }
    }
  }
  return words;
}

/** The offset at which each line starts, in a box `ems` wide. A Han character is one em. */
export function lineStarts(spans: Span[], ems: number): number[] {
  const starts = [0];
  let used = 0;
  let forced = false;
  const breakAt = (offset: number): void => {
    starts.push(offset);
    used = 0;
  };
  for (const word of wordsOf(spans)) {
    if (forced || (used > 0 && used + word.width > ems)) breakAt(word.start);
    for (const [offset, width] of word.characters) {
      if (word.width > ems && used > 0 && used + width > ems) breakAt(offset);
      used += width;
    }
    forced = word.endsLine;
  }
  return starts;
}

/** Cuts after `lines` lines. The second part is empty if everything fits. */
export function splitSpans(spans: Span[], ems: number, lines: number): [Span[], Span[]] {
  const cut = lineStarts(spans, ems)[lines];
  if (cut === undefined) return [spans, []];
  const head: Span[] = [];
  const tail: Span[] = [];
  let offset = 0;
  for (const span of spans) {
    const at = Math.max(0, cut - offset);
    offset += span.text.length;
    const first = offset >= cut ? span.text.slice(0, at).trimEnd() : span.text;
    if (first) head.push({ ...span, text: first });
    if (at < span.text.length) tail.push({ ...span, text: span.text.slice(at) });
  }
  return [head, tail];
}

/** Shares `total` ems among a table's columns: short columns stay on one line, and long ones share the rest. */
export function columnWidths(rows: Span[][][], total: number, padding: number): number[] {
  const columns = (rows[0] ?? []).map((_, index) => {
    let word = 2;
    let line = 2;
    for (const row of rows) {
      let used = 0;
      for (const { width, endsLine } of wordsOf(row[index] ?? [])) {
        used += width;
        word = Math.max(word, width);
        line = Math.max(line, used);
        if (endsLine) used = 0;
      }
    }
    const least = line <= 8 ? line : Math.min(Math.max(word, 6), 10);
    return { least: least + padding + 0.2, most: Math.min(line, 45) + padding + 0.2 };
  });
  const least = columns.reduce((sum, column) => sum + column.least, 0);
  const most = columns.reduce((sum, column) => sum + column.most, 0);
  return columns.map((column) => {
    if (most <= total) return column.most + (total - most) / columns.length;
    if (least >= total)
      return (
        padding + ((column.least - padding) * (total - padding * columns.length)) / (least - padding * columns.length)
      );
    return column.least + ((column.most - column.least) * (total - least)) / (most - least);
  });
}

const AMOUNT = /^[-+−±~≈<>约]?\s?[¥￥$€£]?\s?\d[\d,.]*\s?(?:%|pp|[kKMBx×]|[万亿]?元?)$/;

/** Amounts line up on the right. The first column names the rows, even if with years. */
export function isAmountColumn(body: Span[][][], index: number): boolean {
  const cells = body.map((row) => plainText(row[index] ?? []).trim()).filter((cell) => !/^[-–—/]*$/.test(cell));
  return index > 0 && cells.length > 0 && cells.every((cell) => AMOUNT.test(cell));
}
