// Not Intl.Segmenter: it is quadratic, and lets one character carry any number of marks past a limit.
const CHARACTER = /\p{RI}{2}|.(?:\p{M}|\p{Emoji_Modifier}|[\u{e0020}-\u{e007f}]|\u200d.){0,8}/gsu;

/** The first characters as people count them: a flag, a family or an accented letter is one. */
export function firstCharacters(text: string, count: number): string[] {
  const found: string[] = [];
  for (const [character] of text.matchAll(CHARACTER)) {
    if (found.length === count) break;
    found.push(character);
  }
  return found;
}

export function isLongerThan(text: string, limit: number): boolean {
  return text.length > limit && firstCharacters(text, limit + 1).length > limit;
}
