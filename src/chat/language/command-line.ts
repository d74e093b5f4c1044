import type { Syntax } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { probablyMeant } from "../../base/text/nearest.ts";

// Splits a line typed in a chat the way its writer meant it, which is not how a shell would.

interface Word {
  text: string;
  start: number;
  end: number;
  isQuoted: boolean;
}

const CLOSING: Record<string, string> = {
  '"': '"',
  "'": "'",
  "“": "”",
  "”": "”",
  "‘": "’",
  "’": "’",
  "『": "』",
  "「": "」",
  "＂": "＂",
};
/** Phones turn two hyphens into a dash. */
const FLAG = /^(?:[-－]{2}|[—–]{1,2})([a-z][a-z-]*)(?:[=＝:：]|(?=@_user_)|$)/i;
/** Punctuation after a name or an id, a phone's own full stop included. */
const CLOSING_MARKS = /(?<=[^,，:：、.。])[,，:：、.。]+$/;
/** Placeholders whose value runs on to the next flag, so that it needs no quotes. */
const FREE_TEXT = /^(TEXT|TITLE|WHEN|GOAL|REASON|NOTE|COMMENT)\b/;

/** Returns the line as a shell would have passed it. Free text stays exactly as typed. */
export function splitCommandLine(line: string, syntax: Syntax): string[] {
  const segments: { flag?: string; words: Word[] }[] = [{ words: [] }];
  const hasFreeText = [...(syntax.operands?.split(" ") ?? []), ...Object.values(syntax.flags ?? {})].some((one) =>
    FREE_TEXT.test(one.replace("[", "")),
  );
  for (const word of wordsOf(line)) {
    const flag = word.isQuoted ? undefined : FLAG.exec(word.text)?.[1]?.toLowerCase();
    // `git push --force` in a comment is text. A near miss of a real flag is still a slip, and is refused as that.
    const known = [...Object.keys(syntax.flags ?? {}), ...(syntax.unsupported ?? [])];
    if (flag && (!hasFreeText || probablyMeant(flag, known))) segments.push({ flag, words: [] });
    else segments.at(-1)?.words.push(word);
  }
  const asTyped = (words: Word[]): string =>
    words.length === 1 ? (words[0] as Word).text : line.slice(words[0]?.start, words.at(-1)?.end);

  const flags: string[] = [];
  const runs: Word[][] = [];
  for (const { flag, words } of segments) {
    const placeholder = flag && Object.hasOwn(syntax.flags ?? {}, flag) ? syntax.flags?.[flag] : undefined;
    if (flag && (!placeholder || words.length === 0)) flags.push(`--${flag}`);
    else if (flag && placeholder) {
      const values =
        FREE_TEXT.test(placeholder) && !words[0]?.isQuoted
          ? [asTyped(words.splice(0))]
          : takeValues(words, placeholder);
      flags.push(...values.map((value) => `--${flag}=${value}`));
    }
    // An unknown flag is refused as that, whatever follows it.
    if (words.length > 0 && (!flag || placeholder !== undefined)) runs.push(words);
  }

  const freeFrom = (syntax.operands?.split(" ") ?? []).findIndex((operand) => FREE_TEXT.test(operand.replace("[", "")));
  const fixed = runs.flat().slice(0, freeFrom < 0 ? undefined : freeFrom);
  const isFixed = new Set(fixed);
  const free = runs.map((words) => words.filter((word) => !isFixed.has(word))).filter((words) => words.length > 0);
  const [, stray] = free;
  if (stray) throw new Refusal("usage_stray_words", { words: asTyped(stray) });
  const operands = [
    ...fixed.map(({ text }) => text.replace(CLOSING_MARKS, "")),
    ...(free.length > 0 ? [free.map(asTyped).join(" ")] : []),
  ];
  return [...flags, "--", ...operands];
}

/** One value, or for a flag that repeats, all the ids or people that follow it. */
function takeValues(words: Word[], placeholder: string): string[] {
  const isMore = ({ text }: Word): boolean => /^(@_user_\d+|(t-?|#)\d+[,，、]?)+$/i.test(text);
  const end = words.findIndex((word, at) => at > 0 && !(placeholder.endsWith("...") && isMore(word)));
  const taken = words
    .splice(0, end < 0 ? words.length : end)
    .map(({ text, isQuoted }) => (isQuoted ? text : text.replace(CLOSING_MARKS, "")));
  return placeholder.endsWith("...")
    ? taken.flatMap((text) => text.split(/[,，、]|(?=@_user_)/)).filter(Boolean)
    : taken;
}

/** A quotation mark groups words only when its pair ends a word, so `「云雀」介绍` and `it's` stay as they are. */
function wordsOf(line: string): Word[] {
  const words: Word[] = [];
  const next = /[^\s\u200b]+/g;
  const lastOf = new Map(Object.values(CLOSING).map((mark) => [mark, line.lastIndexOf(mark)]));
  for (let found = next.exec(line); found; found = next.exec(line)) {
    const start = found.index;
    const closing = CLOSING[line[start] ?? ""];
    const close = closing && (lastOf.get(closing) ?? -1) > start ? line.indexOf(closing, start + 1) : -1;
    const isQuoted = close > 0 && !/\S/.test(line[close + 1] ?? " ");
    const end = isQuoted ? close + 1 : start + (FLAG.exec(found[0])?.[0] ?? found[0]).length;
    words.push({ text: isQuoted ? line.slice(start + 1, close) : line.slice(start, end), start, end, isQuoted });
    next.lastIndex = end;
  }
  return words;
}
