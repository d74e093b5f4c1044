import { changesBetween } from "./align.ts";
import { BREAK, type Story } from "./editor.ts";
import { escaped } from "./marks.ts";
import { lineOf, type Passage } from "./paragraphs.ts";

export type Found = Passage & { story: Story };

/** Where the passage is as written, or failing that with other spaces and blank lines. */
export function findPassage(stories: Story[], passage: string): Found[] {
  const gap = (space: string): string => (space.includes("\n") ? "\\s*[\\n\\v]\\s*?" : "[^\\S\\n]+");
  const words = escaped(passage.trim());
  if (!words) return [];
  // A header is read with all its lines in one.
  const patterns = [escaped(passage), words.replace(/\s+/g, gap), words.replace(/\s+/g, "\\s+")];
  for (const pattern of patterns) {
    const found = stories.flatMap((story) => findIn(story, new RegExp(pattern, "g")));
    if (found.length > 0) return found;
  }
  return [];
}

function findIn(story: Story, pattern: RegExp): Found[] {
  let next = 0;
  const lines = story.paragraphs
    .filter(({ text }) => text.trim())
    .map((paragraph) => {
      const [line, from] = [lineOf(paragraph), next];
      next += line.length + 1;
      return { paragraph, line, from, to: next - 1 };
    });
  const whole = lines.map(({ line }) => line).join("\n");
  return [...whole.matchAll(pattern)].flatMap(({ 0: text, index: from }) => {
    const to = from + text.length;
    const spanned = lines.filter((line) => line.from <= to && line.to >= from);
    const [first, last] = [spanned[0], spanned.at(-1)];
    // An automatic number alone is no text of the file.
    if (!first || !last || to <= first.from + first.paragraph.label.length) return [];
    const paragraphs = spanned.map(({ paragraph }) => paragraph);
    return { story, paragraphs, head: whole.slice(first.from, from), tail: whole.slice(to, last.to) };
  });
}

/** `now`, with the file's own tabs and spaces wherever it keeps a gap that `old` spelled otherwise. */
export function withSpacesOf(inFile: string, old: string, now: string): string {
  // Spaces round `old` that the file lacks are no part of the change.
  const [lead = "", trail = ""] = [/^\s*/, /\s*$/].map((edge) => edge.exec(old)?.[0]);
  const wanted = now.slice(
    now.startsWith(lead) ? lead.length : 0,
    now.endsWith(trail) ? now.length - trail.length : undefined,
  );
  const quoted = old.trim();
  const changes = changesBetween(quoted, wanted);
  const real = inFile.match(/\s+/g) ?? [];
  const gaps = [...quoted.matchAll(/\s+/g)].flatMap(({ 0: gap, index: from }, at) => {
    const to = from + gap.length;
    const isKept = !gap.includes("\n") && changes.every((change) => change.to <= from || change.from >= to);
    return isKept ? { from, to, text: real[at] ?? gap } : [];
  });
  return [...changes, ...gaps]
    .sort((a, b) => b.from - a.from || b.to - a.to)
    .reduce((whole, { from, to, text }) => whole.slice(0, from) + text + whole.slice(to), quoted);
}

/** The paragraph that shares most with a passage that was not found. */
export function nearestLine(stories: Story[], passage: string): string | undefined {
  const pairs = [...new Set(Array.from(passage.slice(0, 300), (_, at) => passage.slice(at, at + 3)))];
  let best = { line: "", shared: pairs.length / 3 };
  for (const line of stories.flatMap(({ paragraphs }) => paragraphs.map(lineOf))) {
    const shared = pairs.filter((pair) => line.includes(pair)).length;
    if (shared > best.shared) best = { line, shared };
  }
  return best.line.replaceAll(BREAK, "\n") || undefined;
}
