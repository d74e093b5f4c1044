// R1 and Qwen3 behind plain servers think aloud.

const TAG = "(?:think|thinking|thought|reasoning)";
export const MARKDOWN_CODE: string = "```[\\s\\S]*?```|`[^`\\n]+`";
const LEADING = new RegExp(`^\\s*<(${TAG})>[\\s\\S]*?</\\1>\\s*`, "i");

/** A chat template may swallow the opening tag, and a cut the closing one. A tag in Markdown code is only being written about. */
export function withoutThinking(text: string): string {
  let kept = "";
  let from = 0;
  const marks = new RegExp(`${MARKDOWN_CODE}|<(${TAG})>(?:[\\s\\S]*?</\\1>|[\\s\\S]*$)|(</${TAG}>)`, "gi");
  for (const { 0: mark, 1: opening, 2: loneClosing, index } of text.matchAll(marks)) {
    if (!opening && !loneClosing) continue;
    kept = loneClosing ? "" : kept + text.slice(from, index);
    from = index + mark.length;
  }
  return (kept + text.slice(from)).trim();
}

/** Only at the start, where it cannot be part of an article about such tags. */
export function withoutLeadingThought(text: string): string {
  return text.replace(LEADING, "");
}
