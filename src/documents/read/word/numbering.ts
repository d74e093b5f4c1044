import { child, type Element, findAll, val } from "../xml.ts";

const ROMAN = Object.entries({
  M: 1000,
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
});

/**
 * Word stores no list numbers, only rules for counting, yet people cite a contract by them (第三条).
 * Call the result once for each numbered paragraph, in order.
 */
export function listLabels(numbering: Element | undefined): (listId: string, depth: number) => string {
  const lists = new Map(findAll(numbering, "num").map((list) => [list.attributes.numId, list]));
  const schemes = new Map(findAll(numbering, "abstractNum").map((each) => [each.attributes.abstractNumId, each]));
  const counters = new Map<Element, number[]>();
  const restarted = new Set<Element>();

  return (listId, depth) => {
    const list = lists.get(listId);
    const scheme = schemes.get(val(list, "abstractNumId"));
    if (!list || !scheme) return "";
    const level = (at: number): Element | undefined =>
      child(atDepth(list, "lvlOverride", at), "lvl") ?? atDepth(scheme, "lvl", at);
    const start = (at: number): number => Number(val(level(at), "start") ?? 1);

    // Lists of one scheme share their count, unless one restarts it.
    const counts = (counters.get(scheme) ?? []).slice(0, depth + 1);
    for (let at = 0; at < depth; at++) counts[at] ??= start(at);
    counts[depth] = (counts[depth] ?? start(depth) - 1) + 1;
    const restart = child(atDepth(list, "lvlOverride", depth), "startOverride");
    if (restart && !restarted.has(restart)) {
      restarted.add(restart);
      counts[depth] = Number(val(restart));
    }
    counters.set(scheme, counts);

    if (val(level(depth), "numFmt") === "bullet") return "-";
    return (val(level(depth), "lvlText") ?? "").replace(/%(\d)/g, (_, place: string) => {
      const at = Number(place) - 1;
      return spell(
        counts[at] ?? start(at),
        child(level(depth), "isLgl") ? "decimal" : (val(level(at), "numFmt") ?? ""),
      );
    });
  };
}

function atDepth(parent: Element, name: string, depth: number): Element | undefined {
  return parent.children.find((each) => each.name === name && each.attributes.ilvl === String(depth));
}

/** A list number in one of Word's formats. */
export function spell(count: number, format: string): string {
  if (format === "none") return "";
  if (count < 1 || count > 9999) return String(count);
  if (/Counting/.test(format)) return chinese(count, "零一二三四五六七八九", "十百千").replace(/^一十/, "十");
  if (format === "chineseLegalSimplified") return chinese(count, "零壹贰叁肆伍陆柒捌玖", "拾佰仟");
  if (format === "ideographTraditional" && count <= 10) return "甲乙丙丁戊己庚辛壬癸".charAt(count - 1);
  if (format.startsWith("decimalEnclosedCircle") && count <= 20) return String.fromCharCode(0x245f + count);
  if (format === "decimalZero") return String(count).padStart(2, "0");
  if (format.startsWith("lower")) return spell(count, format.replace("lower", "upper")).toLowerCase();
  if (format === "upperLetter") return String.fromCharCode(65 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  return format === "upperRoman" ? roman(count) : String(count);
}

function chinese(count: number, digits: string, units: string): string {
  return [...String(count)]
    .map((digit, at, all) => digits.charAt(Number(digit)) + (digit === "0" ? "" : units.charAt(all.length - at - 2)))
    .join("")
    .replace(/零+$/, "")
    .replace(/零+/, "零");
}

function roman(count: number): string {
  const found = ROMAN.find(([, value]) => value <= count);
  return found ? found[0] + roman(count - found[1]) : "";
}
