// How text is cut into terms, alike for the index and for what is asked of it.

const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}`;
const RUN = new RegExp(String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, "gu");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const WORD_CHARS = 40;

/** Stretches of Chinese, and words of other scripts. Punctuation is dropped, and with it all of FTS5's syntax. */
export function runsIn(text: string): string[] {
  // Accents go, and so do the variation selectors that follow emoji.
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]|[\ufe00-\ufe0f]/g, "");
  return plain.normalize("NFC").toLowerCase().match(RUN) ?? [];
}

export function isUnspaced(run: string): boolean {
  return STARTS_UNSPACED.test(run);
}

/**
 * Chinese becomes overlapping pairs, so any word is a phrase of them. Single characters would find the same,
 * but a phrase of common ones reads most of the index.
 */
export function termsOfRun(run: string): string[] {
  if (!isUnspaced(run)) return [stem([...run].slice(0, WORD_CHARS).join(""))];
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => characters[index] + next);
}

export function termsIn(text: string): string[] {
  return runsIn(text).flatMap(termsOfRun);
}

/** The terms in order, then each Chinese character once, for words of one character. */
export function termsToIndex(text: string): string[] {
  const runs = runsIn(text);
  // An empty term keeps a phrase from running on over punctuation.
  const inOrder = runs.flatMap((run) => (isUnspaced(run) ? [...termsOfRun(run), ""] : termsOfRun(run)));
  return [...inOrder, ...new Set(runs.filter(isUnspaced).join(""))];
}

/** Enough to join price, prices, priced and pricing. */
function stem(word: string): string {
  if (!/^[a-z]{4,}$/.test(word)) return word;
  return word
    .replace(/(?<=..)ie[sd]$/, "y")
    .replace(/(?<![su])s$/, "")
    .replace(/(?<=[aeiouy].*)(?<=...)(?:ing|(?<!e)ed)$/, "")
    .replace(/(?<=...)e$/, "")
    .replace(/(?<=..)([bdgmnpt])\1$/, "$1");
}
