// Finding the figures in a text, and telling whether each can be had from known ones by rounding or a change of unit.

export interface Figure {
  /** As written. */
  text: string;
  /** Without its sign, which prose puts into words: 1.2万 is 12000, and 12% is 0.12. */
  value: number;
  /** What its last digit is worth. */
  step: number;
  /** The number before its unit. */
  bare: number;
  /** Where it stands in the text. */
  index: number;
}

const UNITS: Record<string, number> = {
  "%": 0.01,
  个百分点: 0.01,
  percent: 0.01,
  "‰": 0.001,
  千: 1e3,
  k: 1e3,
  thousand: 1e3,
  万: 1e4,
  百万: 1e6,
  m: 1e6,
  million: 1e6,
  千万: 1e7,
  亿: 1e8,
  billion: 1e9,
  万亿: 1e12,
};
const FIGURE =
  /(?<![\w.]|\d,(?=\d{3}\b))(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(\d+))?(?: ?[多余]?(%|‰|个百分点|万亿|千万|百万|[千万亿]|(?:percent|thousand|million|billion|k|m)\b))?(?!\w|\.\d)/gi;
/** Digits that measure nothing: links and file names, dates and times, and the numbers of headings, rows and tasks. */
const NO_FIGURE =
  /https?:\/\/\S+|\]\([^)\n]*\)|#[\da-f]{3,8}\b|\d{4}[-/.]\d\d?[-/.]\d\d?|\b(?:19|20)\d\d(?:[-/]\d\d?)?\b(?![.,]\d| ?[元件个万%])|\d+ ?(?:[-–—~至到] ?\d+ ?)?[年月日号]|\d\d?:\d\d(?::\d\d)?|第 ?\d+|^[#\s]*\d+(?:\.\d+)*[.、)] |^#+ *[\d.]+|\b(?:rows?|top|page) \d+/gim;
/** Below this, a whole number with no unit is more often "the top 3" than a finding. */
const SMALL = 13;

function scan(text: string): Figure[] {
  return [...text.matchAll(FIGURE)].map(({ 0: found, 1: whole = "", 2: fraction = "", 3: unit = "", index }) => {
    const bare = Number(`${whole.replaceAll(",", "")}.${fraction}`);
    const scale = UNITS[unit.toLowerCase()] ?? 1;
    // 6,080,000 and 600万 may be rounded at their last digit that is not a zero, but keep at least two.
    const digits = whole.replaceAll(",", "");
    const zeros =
      fraction || scale < 1 ? 0 : Math.max(0, Math.min(/0*$/.exec(digits)?.[0].length ?? 0, digits.length - 2));
    return { text: found, value: bare * scale, step: scale * 10 ** (zeros - fraction.length), bare, index };
  });
}

/** Every size that a text states, each both with and without its unit. */
export function valuesIn(text: string): number[] {
  return [...new Set(scan(text.normalize("NFKC")).flatMap(({ value, bare }) => [value, bare]))];
}

/** The figures of `text` that none of the known ones accounts for, each once and with the words around it. */
export function untraced(
  given: string,
  known: { computed: number[]; stated: number[] },
): { figure: string; around: string }[] {
  const text = given.normalize("NFKC");
  const [computed, stated] = [
    Float64Array.from(known.computed, Math.abs).sort(),
    Float64Array.from(known.stated).sort(),
  ];
  const figures = scan(text.replace(NO_FIGURE, (found) => " ".repeat(found.length))).filter(
    ({ text: written, value }) => /\D/.test(written) || value >= SMALL,
  );
  const strays = figures.filter(({ text: written, value, step, bare }) => {
    // 608多万 is cut off, not rounded.
    const [below, above] = /[多余]/.test(written) ? [0, 1] : [0.5, 0.5];
    const isIn = (values: Float64Array, scale: number): boolean =>
      hasBetween(values, (value - step * below) * scale, (value + step * above) * scale);
    // A query may have worked in percent or in 万 already.
    return !(isIn(computed, 1) || isIn(stated, 1) || (value > 0 && isIn(computed, bare / value)));
  });
  const unique = new Map(strays.toReversed().map((figure) => [figure.text, figure]));
  return [...unique.values()]
    .sort((a, b) => a.index - b.index)
    .map(({ text: figure, index }) => ({
      figure,
      around: text
        .slice(Math.max(0, index - 15), index + figure.length + 10)
        .replace(/\s+/g, " ")
        .trim(),
    }));
}

function hasBetween(sorted: Float64Array, low: number, high: number): boolean {
  const noise = Math.abs(high) * 1e-12;
  let [from, to] = [0, sorted.length];
  while (from < to) {
    const middle = (from + to) >> 1;
    if ((sorted[middle] ?? 0) < low - noise) from = middle + 1;
    else to = middle;
  }
  return (sorted[from] ?? Infinity) <= high + noise;
}
