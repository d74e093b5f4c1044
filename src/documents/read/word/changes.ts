export const CHANGES_NOTE = "[This document has tracked changes, shown as {++inserted++} and {--deleted--}.]";
/** XML forbids this character, so no document has it. */
const GONE = "\uffff";

/** A Word file's text with its tracked changes accepted, so that each shows as a change and not as an added mark. */
export function accepted(text: string): string {
  if (!text.startsWith(CHANGES_NOTE)) return text;
  const lines = text
    .slice(CHANGES_NOTE.length)
    .replace(/\{--.*?--\}/gs, GONE)
    .replace(/\{\+\+|\+\+\}/g, "")
    .split("\n");
  // All that is left of a removed paragraph or row is its heading's mark, its number or its cells' borders.
  const isRemoved = (line: string): boolean =>
    line.includes(GONE) &&
    /^(#* *([-\d.()（）、]+ |第\S+[条章节] )?|[| ]*)$/.test(
      line.replaceAll(GONE, "").replace(/\[Same cell as[^\]]*\]|<br>/g, ""),
    );
  return lines
    .filter((line) => !isRemoved(line))
    .join("\n")
    .replaceAll(GONE, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
