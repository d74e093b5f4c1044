import type { Problem } from "../recurrence.ts";

/** Pattern sources that the readers share. */
export const NUMBER = String.raw`(?:\d{1,4}(?!\d)|[二三四五]?十[一二三四五六七八九]?|[零〇]?[一二两三四五六七八九]|[零〇])`;
export const AND = String.raw`(?:,?\s*and\b|[,、和与及跟&/])`;
export const THROUGH = String.raw`(?:[-~–—到至]|to\b|through\b|thru\b)`;

const LOOKALIKES: Record<string, string> = {
  點: "点",
  週: "周",
  個: "个",
  號: "号",
  時: "时",
  鐘: "钟",
  兩: "两",
  後: "后",
  禮: "礼",
  "〜": "~",
};
/** No phrase is longer, and what follows may be a whole document. */
const PHRASE_CHARS = 400;

/** Thrown by a reader that knows what is being said, and that it will not do. */
export class Unusable extends Error {
  readonly problem: Problem | "no_day" | "two_days";

  constructor(problem: Unusable["problem"]) {
    super(problem);
    this.problem = problem;
  }
}

/** Reads a phrase from the left, in lower case and half width. Positions are those of the text as typed. */
export class Scanner {
  position = 0;
  readonly #text: string;

  constructor(typed: string) {
    this.#text = typed.slice(0, PHRASE_CHARS).replace(/[^a-z\d ]/g, (character) => {
      const plain = LOOKALIKES[character] ?? character.normalize("NFKC").toLowerCase();
      return plain.length === 1 ? plain : character;
    });
  }

  /** Moves past any spaces and the pattern, and returns its groups. Stays put if it does not come next. */
  take(pattern: string): (string | undefined)[] | undefined {
    const sticky = new RegExp(String.raw`\s*(?:${pattern})`, "y");
    sticky.lastIndex = this.position;
    const match = sticky.exec(this.#text);
    if (match) this.position = sticky.lastIndex;
    return match?.slice(1);
  }

  sees(pattern: string): boolean {
    const start = this.position;
    const isNext = this.take(pattern) !== undefined;
    this.position = start;
    return isNext;
  }

  /** Goes back if the reader finds nothing. */
  attempt<Value>(read: () => Value | undefined): Value | undefined {
    const start = this.position;
    const value = read();
    if (value === undefined) this.position = start;
    return value;
  }
}

/** From digits, or Chinese numerals below a hundred. */
export function numberFrom(typed: string): number {
  if (/^\d/.test(typed)) return Number(typed);
  const digit = (text: string): number => (text === "两" ? 2 : "一二三四五六七八九".indexOf(text.at(-1) ?? "零") + 1);
  const [tens = "", ones] = typed.split("十");
  return ones === undefined ? digit(tens) : (digit(tens) || 1) * 10 + digit(ones);
}
