import type { Locale } from "../../base/text/locale.ts";
import type { Spend } from "./budgets.ts";

const CHINESE_UNITS: [string, number][] = [
  ["亿", 1e8],
  ["万", 1e4],
  ["千", 1e3],
  ["百", 100],
  ["十", 10],
];
const UNITS: Record<string, number> = {
  "": 1,
  k: 1e3,
  千: 1e3,
  w: 1e4,
  万: 1e4,
  m: 1e6,
  百万: 1e6,
  千万: 1e7,
  亿: 1e8,
};

/** `12.3万` or `123K`, as the reader counts. */
export function tokenCount(tokens: number, locale: Locale): string {
  return new Intl.NumberFormat(locale.language, { notation: "compact", maximumFractionDigits: 1 }).format(tokens);
}

/** `¥1,234.50`. What cost anything at all is never shown as free. */
export function moneyText(cost: number, currency: string): string {
  if (cost > 0 && cost < 0.005) return `<${currency}0.01`;
  return currency + cost.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
}

export function spendText({ tokens, cost }: Spend, locale: Locale, currency: string): string {
  const count = tokenCount(tokens, locale);
  if (cost === null) return locale.text("budget.tokens", { count });
  return locale.text("budget.tokens_and_cost", { count, cost: moneyText(cost, currency) });
}

/** Reads `500000`, `50万`, `五十万` and `1.5m`. */
export function parseTokenCount(typed: string): number | undefined {
  if (/^[零一二两三四五六七八九十百千万亿]+$/.test(typed)) return chineseNumber(typed) || undefined;
  const [, amount, unit = ""] =
    /^\+?(\d{1,12}(?:\.\d+)?)\s*(k|w|m|千万|百万|千|万|亿)?$/.exec(
      typed.normalize("NFKC").replaceAll(",", "").toLowerCase(),
    ) ?? [];
  return Math.round(Number(amount) * (UNITS[unit] ?? 1)) || undefined;
}

function chineseNumber(text: string): number {
  const [unit, size] = CHINESE_UNITS.find(([name]) => text.includes(name)) ?? [];
  if (!unit || !size)
    return text === "两" ? 2 : text.length > 1 ? 0 : Math.max(0, "零一二三四五六七八九".indexOf(text));
  const at = text.lastIndexOf(unit);
  const [high, low] = [text.slice(0, at), text.slice(at + 1)];
  // A lone last digit counts in the next unit down: 一万五 is 15,000, and 一万零五 is 10,005.
  const rest = chineseNumber(low.replace(/^零/, "")) * (/^[^零十百千万]$/.test(low) ? size / 10 : 1);
  return (high === "" ? 1 : chineseNumber(high)) * size + rest;
}
