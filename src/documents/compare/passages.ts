import { diffArrays } from "diff";
import { FORMULAS_NOTE } from "../read/xlsx/formulas.ts";
import { changedWords } from "./word-diff.ts";

/** One change with a few words on either side. What was added has no `before`, and what was removed no `after`. */
export interface ChangedPassage {
  before: string;
  after: string;
  /** The heading of its slide, sheet or section. */
  place?: string;
}

/** A slide, a paragraph or a row. `key` is its words without its place, which changes when something is put before it. */
interface Unit {
  key: string;
  text: string;
  /** A table row's first cell, by which it is known. */
  name?: string;
  /** A sheet row's cells, each after its column's name. */
  cells?: string[];
  /** The last heading before it. */
  place?: string;
}

const CONTEXT = 24;
/** Past this many lines that are unlike, the text was rewritten, and they are paired in order. */
const MAX_EDITS = 300;
const SLIDE = /^## Slide \d+/;
const HEADING = /^#+ /;
const MERGED = /^\[(Same cell as|merged with) /;
const BETWEEN_CELLS = " · ";

/** How two documents differ, given their text as the readers write it. A slide that came or went is one change. */
export function changedPassages(before: string, after: string): ChangedPassage[] {
  return paired(slidesOf(before), slidesOf(after)).flatMap(([old, now]) => {
    if (!(old && now) && SLIDE.test((old ?? now)?.text ?? "")) return { before: titleOf(old), after: titleOf(now) };
    return paired(placed(linesOf(old?.text ?? "")), placed(linesOf(now?.text ?? ""))).flatMap((pair) =>
      passagesIn(pair).map((passage) => ({ ...passage, place: (pair[1] ?? pair[0])?.place })),
    );
  });
}

function placed(lines: Unit[]): Unit[] {
  let place: string | undefined;
  return lines.map((line) => {
    if (!HEADING.test(line.text)) return { ...line, place };
    place = line.text;
    return line;
  });
}

/** Any other document is one unit. */
function slidesOf(text: string): Unit[] {
  const slides = SLIDE.test(text) ? text.split(/\n+(?=## Slide \d)/) : [text];
  return slides.map((slide) => ({ key: slide.replace(SLIDE, ""), text: slide }));
}

function titleOf(slide: Unit | undefined): string {
  const [heading, first] = linesOf(slide?.text ?? "");
  return heading?.key === "" && first ? `${heading.text}: ${first.text}` : (heading?.text ?? "");
}

function linesOf(text: string): Unit[] {
  // A chart's table follows its title with no empty line.
  return text.split(/\n{2,}|(?<=\])\n(?=\| )/).flatMap((block): Unit[] => {
    const lines = block.split("\n").filter((line) => /[^\s|:-]/.test(line) && !line.startsWith(FORMULAS_NOTE));
    if (block.startsWith("[Merged, ")) return [];
    if (!block.startsWith("| ")) return lines.map((line) => ({ key: line.replace(SLIDE, ""), text: line }));
    const rows = lines.map((line) => line.slice(2, -2).replaceAll("<br>", " ").split(" | "));
    if (/^\| Row \| [A-Z]+ /.test(block)) return sheetRows(rows.map((row) => row.slice(1)));
    if (block.startsWith("| Series | ")) return chartRows(rows);
    return rows.map((row) => {
      const cells = row.flatMap((cell) => (MERGED.test(cell) ? [] : cell || "—"));
      return { key: cells.join(BETWEEN_CELLS), text: cells.join(BETWEEN_CELLS), name: cells[0] };
    });
  });
}

/** The columns are named by the first row of words that fills most of them, or else, if more than two, by their letters. */
function sheetRows([letters = [], ...all]: string[][]): Unit[] {
  const rows = all.map((row) => row.map((cell) => (MERGED.test(cell) ? "" : cell)));
  const top = rows.findIndex((row) => row.filter((cell) => /\p{L}/u.test(cell)).length > letters.length / 2);
  return rows.map((row, at) => {
    const first = row.findIndex(Boolean);
    const nameOf = (column: number): string =>
      (at > top && rows[top]?.[column]) || (letters[2] && letters[column]) || "";
    const cells = row.flatMap((cell, column) =>
      !cell ? [] : column === first ? cell : `${nameOf(column)} ${cell}`.trim(),
    );
    return { key: row.join("|").replace(/\|+$/, ""), text: cells.join(BETWEEN_CELLS), cells };
  });
}

/** Each series, with its values under their categories, which are a row too. */
function chartRows([heading = [], ...series]: string[][]): Unit[] {
  const categories = heading.slice(1).join(BETWEEN_CELLS);
  const rows = series.map((row) => {
    const cells = row.map((cell, column) => (column === 0 ? cell : `${heading[column]} ${cell}`));
    return { key: row.join("|"), text: cells.join(BETWEEN_CELLS), cells };
  });
  return [{ key: categories, text: categories }, ...rows];
}

type Pair = [old: Unit | undefined, now: Unit | undefined];

/** The units that differ, each with the one that it became: one with mostly the same words, or else the one in its place. */
function paired(olds: Unit[], news: Unit[]): Pair[] {
  const wordsIn = new Map<Unit, Set<string>>();
  const words = (unit: Unit): Set<string> =>
    wordsIn.get(unit) ??
    (wordsIn.set(unit, new Set(unit.key.match(/\p{sc=Han}|[^\P{L}\p{sc=Han}]+/gu))).get(unit) as Set<string>);
  const isLike = (old: Unit, now: Unit): boolean =>
    4 * [...words(old)].filter((word) => words(now).has(word)).length > words(old).size + words(now).size;
  const inOrder = (left: Unit[], right: Unit[]): Pair[] =>
    Array.from({ length: Math.max(left.length, right.length) }, (_, at) => [left[at], right[at]]);
  const isSame = (old: Unit, now: Unit): boolean => old.key === now.key;
  const byLikeness = (left: Unit[], right: Unit[]): Pair[] => aligned(left, right, isLike, inOrder, MAX_EDITS);
  return aligned(olds, news, isSame, byLikeness, 10 * MAX_EDITS).filter(([old, now]) => old?.key !== now?.key);
}

/** Pairs the units that match, and leaves each stretch between them to `rest`. */
function aligned(
  olds: Unit[],
  news: Unit[],
  comparator: (old: Unit, now: Unit) => boolean,
  rest: (olds: Unit[], news: Unit[]) => Pair[],
  maxEditLength: number,
): Pair[] {
  const stretches: Pair[][] = [];
  let [old, now, oldFrom, nowFrom] = [0, 0, 0, 0];
  for (const { added, removed, count } of diffArrays(olds, news, { comparator, maxEditLength }) ?? []) {
    if (!added && !removed) {
      stretches.push(rest(olds.slice(oldFrom, old), news.slice(nowFrom, now)));
      stretches.push(olds.slice(old, old + count).map((unit, at) => [unit, news[now + at]]));
      [oldFrom, nowFrom] = [old + count, now + count];
    }
    if (!added) old += count;
    if (!removed) now += count;
  }
  return [...stretches, rest(olds.slice(oldFrom), news.slice(nowFrom))].flat();
}

function passagesIn([old, now]: Pair): ChangedPassage[] {
  const whole = { before: old?.text ?? "", after: now?.text ?? "" };
  if (old?.cells && now?.cells) {
    const unlike = (cells: string[], others: string[]): string =>
      cells.filter((cell, at) => at === 0 || !others.includes(cell)).join(BETWEEN_CELLS);
    return [{ before: unlike(old.cells, now.cells), after: unlike(now.cells, old.cells) }];
  }
  if (!old || !now || Math.max(old.text.length, now.text.length) <= 2 * CONTEXT) return [whole];
  const found: ChangedPassage[] = [];
  let open: ChangedPassage | undefined;
  let lead = "";
  for (const { kind, text } of changedWords(old.text, now.text)) {
    if (kind === "same") {
      const characters = [...text];
      const isLong = characters.length > CONTEXT;
      const tail = isLong ? `${characters.slice(0, CONTEXT).join("")}…` : text;
      if (open) Object.assign(open, { before: open.before + tail, after: open.after + tail });
      if (isLong) open = undefined;
      lead = isLong ? `${now.name?.slice(0, CONTEXT) ?? ""}…${characters.slice(-CONTEXT).join("")}` : text;
      continue;
    }
    if (!open) {
      open = { before: lead, after: lead };
      found.push(open);
    }
    open[kind === "added" ? "after" : "before"] += text;
  }
  return found;
}
