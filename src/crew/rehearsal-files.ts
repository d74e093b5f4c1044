import stringWidth from "string-width";
import type samples from "../../config/locales/rehearsal/zh-CN.json";
import { safeName } from "../base/file-names.ts";
import { shipped } from "../base/paths.ts";
import { readText } from "../base/text/decode.ts";
import type { Language } from "../base/text/locale.ts";
import { oneLine } from "../base/text/shorten.ts";
import { escapeXml } from "../documents/make/text.ts";
import { type Move, wantsPicture } from "./rehearsal-planner.ts";

// The tool calls by which each role makes a sample of its kind of file.

interface Piece {
  title: string;
  /** Markdown. */
  draft: string;
  /** Sentences on the inputs received and the changes asked for. */
  notes: string[];
}

export function sampleFiles(role: string, tools: string[], { title, draft, notes }: Piece, language: Language): Move[] {
  const sample: typeof samples = JSON.parse(readText(shipped("locales", "rehearsal", `${language}.json`)));
  const named = (extension: string): string => safeName(`${title}.${extension}`);
  const written = (extension: string, content: string): Move => ({
    name: "write_file",
    input: { path: named(extension), content },
  });
  const markdown = (...more: string[]): Move => written("md", `${[draft, ...notes, ...more].join("\n\n")}\n`);
  const made = (name: string, extension: string, input = {}): Move => ({
    name,
    input: { path: named(extension), ...input },
  });
  const [cover, ...body] = sample.slides;
  const remarks = notes.length > 0 ? [{ title: sample.notes, bullets: notes }] : [];
  const notesSheet = { name: sample.notes, rows: [title, sample.label, ...notes].map((line) => [line]) };
  const byRole: Record<string, Move[]> = {
    writer: [markdown(sample.document), made("make_docx", "docx")],
    analyst: [made("make_xlsx", "xlsx", { sheets: [sample.sheet, notesSheet] })],
    designer: wantsPicture(title)
      ? [written("svg", coverSvg(title, notes.at(-1) ?? sample.label)), made("render_svg", "png")]
      : [made("make_slides", "pptx", { slides: [{ ...cover, title }, ...body, ...remarks] })],
  };
  // A user's own role of one of these names may lack the tools.
  const moves = byRole[role];
  return moves?.every((move) => "name" in move && tools.includes(move.name)) ? moves : [markdown()];
}

function coverSvg(title: string, label: string): string {
  const line = (text: string, y: number, largest: number, style: string): string => {
    const size = Math.min(largest, Math.floor(1300 / stringWidth(text)));
    return `<text x="70" y="${y}" font-family="sans-serif" font-size="${size}" ${style}>${escapeXml(text)}</text>`;
  };
  return `<svg xmlns="http://www.w3.org/2000/svg" width="900" height="383" viewBox="0 0 900 383">
<rect width="900" height="383" fill="#14325c"/>
<circle cx="840" cy="30" r="190" fill="#1f4f8f"/>
<circle cx="800" cy="380" r="80" fill="#f2b134"/>
<rect x="70" y="100" width="72" height="8" fill="#f2b134"/>
${line(title, 200, 64, 'font-weight="bold" fill="#ffffff"')}
${line(oneLine(label, 60), 265, 26, 'fill="#c9d8ee"')}
</svg>
`;
}
