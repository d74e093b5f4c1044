// What keyboards do to a word, undone for comparing only. Nothing returned by `normalise` is ever stored.

const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]/;
const ALL_INVISIBLE = new RegExp(INVISIBLE, "g");

/** Each traditional character of the commands and verdict words, followed by its simplified form. */
const PAIRS =
  "寫写調调設设計计開开發发審审劃划畫划創创幫帮評评論论試试暫暂繼继續续啟启動动執执時时憶忆記记預预員员這这" +
  "過过駁驳確确認认準准沒没問问題题嗎吗麼么後后還还絕绝決决謝谢錯错點点對对樣样現现別别瞭了讚赞佈布線线鈕钮話话關关閉闭";
const SIMPLIFIED = new Map((PAIRS.match(/../g) ?? []).map((pair) => [pair.charAt(0), pair.charAt(1)]));

/** Half-width letters and digits, lower case, simplified characters, and nothing invisible. */
export function normalise(text: string): string {
  return text
    .replace(ALL_INVISIBLE, "")
    .replace(/[０-９Ａ-Ｚａ-ｚ]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[A-Z]/g, (capital) => capital.toLowerCase())
    .replace(/[\u4e00-\u9fff]/g, (han) => SIMPLIFIED.get(han) ?? han);
}

/** What follows, as typed, the first `length` characters of `normalise(text)`. */
export function after(text: string, length: number): string {
  let at = 0;
  for (let seen = 0; at < text.length && (seen < length || INVISIBLE.test(text.charAt(at))); at++) {
    if (!INVISIBLE.test(text.charAt(at))) seen++;
  }
  return text.slice(at);
}

/** Trims invisible characters as well as spaces. */
export function trimBlank(text: string): string {
  const isBlank = (at: number): boolean => /\s/.test(text.charAt(at)) || INVISIBLE.test(text.charAt(at));
  let [start, end] = [0, text.length];
  while (start < end && isBlank(start)) start++;
  while (end > start && isBlank(end - 1)) end--;
  return text.slice(start, end);
}

/** Phones close a sentence by themselves. An ellipsis is the writer's own, and stays. */
export function withoutFullStop(text: string): string {
  return trimBlank(text.replace(/(?<![.。．!！])[.。．!！]$/, ""));
}
