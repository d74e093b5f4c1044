// Numbers and dates as people type them. A spelling may have two readings; its column decides between them.

/** By convention: for a number, whether a point or a comma marks decimals; for a date, whether day or month is first. */
export type Readings = [first: string | undefined, second: string | undefined];

export interface Parsed {
  /** As SQL casts them: -1234.5, or 2026-03-05 with a time if there is one. */
  readings: Readings;
  /** A currency, or %. */
  unit?: string;
}

const PLACEHOLDER = /^(|[-–—―/\\.]+|n\/?a|null|none|nan|无|暂无|空|#N\/A)$/i;
const CURRENCY = /(?:US|HK|NT)?\$|[¥€£]|元|块|美元|港币|港元|欧元|日元|RMB|CNY|USD|EUR|GBP|HKD|JPY/i;
const SAME_CURRENCY: Record<string, string> = {
  元: "¥",
  块: "¥",
  RMB: "¥",
  CNY: "¥",
  USD: "$",
  US$: "$",
  美元: "$",
  EUR: "€",
  欧元: "€",
  GBP: "£",
};
const POWERS: Record<string, number> = { "": 0, "%": -2, "‰": -3, 千: 3, 万: 4, 亿: 8 };
const WITH_POINT = /^(\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?$/;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const TIME = /[ T]*(上午|下午)? ?(\d{1,2})[:时](\d\d)分?(?::?(\d\d(?:\.\d+)?)秒?)? ?([ap]m)?(Z|[+-]\d\d:?\d\d)?$/i;

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text.trim());
}

/** Leading zeros, or more digits than any amount has. */
export function isId(text: string): boolean {
  return /^'?(0\d+|\d{16,}|\d{17}x)$/i.test(text.trim());
}

export function parseNumber(text: string): Parsed | undefined {
  const whole = text.normalize("NFKC").replace(/[−–]/g, "-").trim().replace(/^'/, "");
  const currency = CURRENCY.exec(whole)?.[0].toUpperCase();
  const [, before = "", digits = "", exponent = "0", power = "", after = ""] =
    /^([-+(]?) ?([\d.,][\d.,'’ ]*?)(?:e([-+]?\d{1,2}))? ?([%‰千万亿]?) ?([-)]?)$/i.exec(
      whole.replace(CURRENCY, "").trim(),
    ) ?? [];
  if (!/\d/.test(digits) || (before === "(") !== (after === ")") || (before && after === "-")) return undefined;
  const sign = before === "-" || after ? "-" : "";
  const reading = (pattern: RegExp): string | undefined => {
    const [matched, integer = "", fraction = ""] = pattern.exec(digits) ?? [];
    return matched && sign + shifted(integer.replace(/\D/g, ""), fraction, Number(exponent) + (POWERS[power] ?? 0));
  };
  const readings: Readings = [reading(WITH_POINT), reading(WITH_COMMA)];
  const unit = power === "%" ? power : currency && (SAME_CURRENCY[currency] ?? currency);
  return readings.some(Boolean) ? { readings, unit } : undefined;
}

/** Moves the decimal point in the text itself, so that no digit passes through binary. */
function shifted(integer: string, fraction: string, places: number): string {
  const point = integer.length + places;
  const digits = "0".repeat(Math.max(-point, 0)) + (integer + fraction).padEnd(point, "0");
  const [left, right] = [digits.slice(0, Math.max(point, 0)), digits.slice(Math.max(point, 0))];
  return (left.replace(/^0+/, "") || "0") + (right && `.${right}`);
}

export function parseDate(text: string): Parsed | undefined {
  const whole = text
    .normalize("NFKC")
    .replace(/\(?(星期|周)[一二三四五六日天]\)?|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i, "")
    .trim();
  const [clock = "", half, hour, minute, second = "00", meridiem] = TIME.exec(whole) ?? [];
  const isAfternoon = half === "下午" || meridiem?.toLowerCase() === "pm";
  const hours = half || meridiem ? (Number(hour) % 12) + (isAfternoon ? 12 : 0) : Number(hour);
  if (hours > 23 || Number(minute) > 59 || Number(second) >= 60) return undefined;
  const time = clock && ` ${String(hours).padStart(2, "0")}:${minute}:${second}`;
  const [first, other] = dayReadings(whole.slice(0, whole.length - clock.length).replace(/[ ,]+$/, ""));
  return first || other ? { readings: [first && first + time, other && other + time] } : undefined;
}

/** The number that Excel keeps for a date between 1982 and 2064, which shows once a cell has lost its format. */
export function parseSerial(text: string): Parsed | undefined {
  if (!/^[3-5]\d{4}(\.\d+)?$/.test(text)) return undefined;
  const moment = new Date(Date.UTC(1899, 11, 30) + Math.round(Number(text) * 86_400) * 1000).toISOString();
  return { readings: both(moment.slice(0, 19).replace("T00:00:00", "").replace("T", " ")) };
}

function dayReadings(text: string): Readings {
  const [, year, month, day] =
    /^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?$/.exec(text) ??
    /^((?:19|20)\d\d)(\d\d)(\d\d)$/.exec(text) ??
    [];
  if (year) return both(isoDay(year, Number(month), Number(day)));
  // 26/3/5 has three readings, and is left as text.
  const [, one, two, last] = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(text) ?? [];
  if (last) return [isoDay(last, Number(two), Number(one)), isoDay(last, Number(one), Number(two))];
  const named = /^(?:(\d\d?)[ -])?([a-z]{3})[a-z]*\.?[ -](?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4}|\d\d)$/i.exec(text);
  return both(
    named
      ? isoDay(named[4] ?? "", MONTHS.indexOf(named[2]?.toLowerCase() ?? "") + 1, Number(named[1] ?? named[3]))
      : undefined,
  );
}

function both(reading: string | undefined): Readings {
  return [reading, reading];
}

function isoDay(year: string, month: number, day: number): string | undefined {
  // Excel's rule for a year of two digits.
  const fullYear = year.length > 2 ? Number(year) : Number(year) + (Number(year) < 30 ? 2000 : 1900);
  const date = new Date(Date.UTC(fullYear, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.toISOString().slice(0, 10) : undefined;
}

/** Whether a cell holds a number or a date, and so is no label. */
export function isValue(text: string): boolean {
  return /[\d０-９]/.test(text) && (parseNumber(text) ?? parseDate(text)) !== undefined;
}
