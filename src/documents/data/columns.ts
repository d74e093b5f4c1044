import { isId, isPlaceholder, type Parsed, parseDate, parseNumber, parseSerial } from "./spellings.ts";

// A column's type, decided from every value in it. DuckDB casts the plain ones, and only the rest are read here.

export type Kind = "number" | "date";

/** What DuckDB casts as it stands. 1.234 is not among them, since in some countries it is a thousand and more. */
export const PLAIN: Record<Kind, string> = {
  number: String.raw`-?(0(\.\d+)?|[1-9]\d{0,2}(\.(\d\d?|\d{4,}))?|[1-9]\d{3,14}(\.\d+)?)`,
  date: String.raw`\d{4}(-\d\d?-\d\d?|/\d\d?/\d\d?)( \d\d?:\d\d:\d\d)?`,
};
const PARSERS = { number: parseNumber, date: (text: string) => parseDate(text) ?? parseSerial(text) };
const ID_NAME = /((?<!序)号|號|[^尺数]码|电话|手机|邮编)$|身份证|(\b|_)(id|code|phone|zip|sku)$/i;
const DATE_NAME = /日期|时间|日$|date|day|time/i;
const YEARLESS = /^\d\d?([-/.]\d\d?[-/.]\d\d|月\d\d?日)$/;
/** A column with fewer of its values readable than this is text. */
const TYPED_SHARE = 0.6;
const EXACT_DECIMALS = 6;

export interface Survey {
  name: string;
  kind: Kind;
  /** The plain values: how many, the longest, and the most characters after a decimal point. */
  plain: { count: number; length: number; tail: number };
  /** Each other spelling, with how often it comes and its first row. */
  others: { text: string; count: number; row: number }[];
}

export interface Typing {
  /** In SQL. */
  type: string;
  /** What each spelling that is not plain stands for. Any other becomes NULL. */
  values: Map<string, string>;
  /** Whether any value is not plain. */
  isRespelled?: boolean;
  /** Whether some values fit no reading, so that the column's text must be kept too. */
  hasStrays: boolean;
  notes: string[];
  warnings: string[];
}

/** What a column's first values suggest. `undefined` is text. */
export function likelyKind(name: string, sample: string[]): Kind | undefined {
  const values = sample.filter((text) => !isPlaceholder(text));
  const share = (test: (text: string) => unknown): number => values.filter(test).length / values.length;
  // 20260305 is a date only under a heading that says so.
  if (share((text) => (/\D/.test(text) || DATE_NAME.test(name)) && parseDate(text)) >= 0.3) return "date";
  if (share((text) => YEARLESS.test(text) || (/日期|date/i.test(name) && parseSerial(text))) >= 0.3) return "date";
  return !ID_NAME.test(name) && (values.length === 0 || share(parseNumber) >= 0.3) ? "number" : undefined;
}

type Read = Survey["others"][number] & Partial<Parsed>;

function read({ kind, others }: Survey): Read[] {
  return others.filter(({ text }) => !isPlaceholder(text)).map((other) => ({ ...other, ...PARSERS[kind](other.text) }));
}

/** The conventions that some value of the column can only be read by. */
function conventions({ kind, plain }: Survey, values: Read[]): (0 | 1)[] {
  const needs = (at: 0 | 1): boolean => values.some(({ readings }) => readings?.[at] && !readings[1 - at]);
  return ([0, 1] as const).filter((at) => needs(at) || (at === 0 && kind === "number" && plain.tail > 0));
}

/** Types a table's columns together, because one column may show how the whole file writes numbers or dates. */
export function typeColumns(surveys: Survey[], separator: string): Typing[] {
  const columns = surveys.map((survey) => {
    const values = read(survey);
    return { survey, values, own: conventions(survey, values) };
  });
  return columns.map(({ survey, values, own }) => {
    const elsewhere = new Set(columns.flatMap((other) => (other.survey.kind === survey.kind ? other.own : [])));
    // Excel separates with semicolons exactly where a comma marks decimals, so there 1,234 needs evidence.
    const usual: 0[] = survey.kind === "number" && separator !== ";" ? [0] : [];
    return typeColumn(survey, values, own.length > 0 ? own : elsewhere.size > 0 ? [...elsewhere] : usual);
  });
}

function typeColumn({ name, kind, plain, others }: Survey, all: Read[], possible: (0 | 1)[]): Typing {
  const asText = (notes: string[], warnings: string[] = []): Typing => ({
    type: "VARCHAR",
    values: new Map(),
    hasStrays: false,
    notes,
    warnings,
  });
  const strays = all.filter(({ readings }) => !readings);
  const readable = all.filter(({ readings }) => readings);
  const id = kind === "number" && all.find(({ text }) => isId(text));
  if (id) return asText([`${name} is kept as text, since ${cite([id])} looks like an id.`]);
  const typed = plain.count + total(readable);
  if (typed === 0 && kind === "date")
    return asText(
      [],
      [
        `${name} is left as text: ${cite(strays)} has no year of four digits. Settle it from the context or ask, then convert it with strptime.`,
      ],
    );
  if (typed === 0) return asText([]);
  if (typed < (typed + total(strays)) * TYPED_SHARE)
    return asText([], [`${name} mixes ${kind}s with other text, such as ${cite(strays)}, and is left as text.`]);
  const twoWays = readable.filter(({ readings = [] }) => readings[0] && readings[1] && readings[0] !== readings[1]);
  const [doubt] = twoWays;
  if (doubt && possible.length !== 1) {
    const fix = kind === "date" ? "strptime" : "replace and a cast";
    return asText(
      [],
      [
        `${name} is ambiguous and is left as text: ${cite([doubt])} may be ${doubt.readings?.join(" or ")}. Settle it from the context or ask, then convert it with ${fix}.`,
      ],
    );
  }
  const currencies = [...new Set(readable.flatMap(({ unit }) => unit ?? []))];
  if (currencies.length > 1)
    return asText([], [`${name} mixes ${currencies.join(" and ")}, which cannot be added up, and is left as text.`]);
  const [convention = 0] = possible;
  const values = new Map(
    readable.map(({ text, readings = [] }) => [text, readings[convention] ?? readings[1 - convention] ?? ""]),
  );
  const example = doubt ?? readable.find(({ text }) => values.get(text) !== text);
  const blanks = others.filter(({ text }) => text.trim() && isPlaceholder(text));
  const rounded = readable.filter(({ text }) => /^\d\.\d+E\+(1[1-9]|2\d)$/i.test(text));
  const lines = (...parts: [unknown, () => string][]): string[] =>
    parts.flatMap(([when, line]) => (when ? line() : []));
  return {
    type: sqlType(kind, plain, [...values.values()]),
    values,
    isRespelled: others.length > 0,
    hasStrays: strays.length > 0,
    notes: lines(
      [
        example && values.get(example.text) !== example.text,
        () => `${name}: read as ${kind}s, such as "${example?.text}" as ${values.get(example?.text ?? "")}.`,
      ],
      [blanks.length, () => `${name}: ${total(blanks)} marked as empty, such as ${cite(blanks)}, are NULL.`],
    ),
    warnings: lines(
      [
        strays.length,
        () =>
          `${name}: ${total(strays)} are not ${kind}s, and are NULL and in no sum: ${cite(strays)}. The column ${name}_text has them as written.`,
      ],
      [rounded.length, () => `${name}: ${cite(rounded)} may be ids whose last digits Excel has dropped.`],
      [
        currencies[0] === "%" && plain.count,
        () =>
          `${name}: only some values have a % sign. Those are divided by 100, and the other ${plain.count} are not.`,
      ],
    ),
  };
}

/** Money is DECIMAL, and so sums exactly. Only what has a long fraction, as a ratio does, is floating point. */
function sqlType(kind: Kind, plain: Survey["plain"], values: string[]): string {
  const most = (start: number, measure: (value: string) => number): number =>
    values.reduce((best, value) => Math.max(best, measure(value)), start);
  if (kind === "date") return most(plain.length, ({ length }) => length) > 10 ? "TIMESTAMP" : "DATE";
  const decimals = most(plain.tail, (value) => value.split(".")[1]?.length ?? 0);
  const digits = most(plain.length, ({ length }) => length) + decimals;
  if (decimals > EXACT_DECIMALS || digits > 38) return "DOUBLE";
  return decimals === 0 && digits <= 18 ? "BIGINT" : `DECIMAL(${digits <= 18 ? 18 : 38},${decimals})`;
}

function total(values: { count: number }[]): number {
  return values.reduce((sum, { count }) => sum + count, 0);
}

function cite(values: { text: string; row: number }[]): string {
  return values
    .slice(0, 3)
    .map(({ text, row }) => `"${text.slice(0, 40)}" (row ${row})`)
    .join(", ");
}
