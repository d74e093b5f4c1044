import { z } from "zod";
import { BATCH, PageCache, type Pages } from "../../../documents/pages/cache.ts";
import { sheetJob } from "../../../documents/pages/pages.job.ts";
import { drawPages, pageRange, showsPages } from "../../../documents/pages/pages.ts";
import { sha256InTurns } from "../../../store/files.ts";
import { forModel } from "../call.ts";
import { bytesAt } from "../files.ts";
import { callerOf, defineTool, type Picture, type ToolContext, type ToolOutput } from "../tool.ts";

const SHEET_WIDTH = 1536;
const FINDINGS_LISTED = 25;
const HOW = `Write \`pages\` as 3, 1-4 or 2,5.`;

/** The numbers in `3`, `1-4` or `2,5`. */
export function pagesNamed(text: string): number[] {
  const numbers = text
    .normalize("NFKC")
    .split(/[,、;]/)
    .flatMap((part) => {
      const [, first, last = first] = /^\s*\[?(\d{1,5})(?:\s*[-–~]\s*(\d{1,5}))?\]?\s*$/.exec(part) ?? [];
      if (!(Number(first) >= 1 && Number(last) >= Number(first))) throw new Error(HOW);
      return pageRange(Number(first), Number(last));
    });
  return [...new Set(numbers)].sort((a, b) => a - b);
}

async function look(
  context: ToolContext,
  name: string,
  bytes: Buffer,
  asked?: number[],
): Promise<{ text: string; picture: Picture }> {
  const [root, caller] = [context.home.pages, callerOf(context)];
  const hash = await sha256InTurns(bytes);
  const wanted = asked?.slice(0, BATCH) ?? pageRange(1, BATCH);
  const pages = await drawPages(root, { name, hash, bytes }, wanted, caller);
  const numbers = wanted.filter((page) => page <= pages.count);
  if (numbers.length === 0) throw new Error(`${name} has no page ${wanted[0]}; the last is ${pages.count}.`);
  const paths = numbers.map((page) => new PageCache(root, hash).picture(page));
  const columns = Math.min(Math.ceil(Math.sqrt(numbers.length)), pages.shape > 1 ? 4 : 3);
  const width = numbers.length === 1 ? 1280 : SHEET_WIDTH;
  const next = (asked ?? pageRange(1, pages.count)).filter((page) => page <= pages.count)[BATCH];
  const lines = [
    `${name} has ${pages.count} ${pages.isDeck ? "slide" : "page"}${pages.count > 1 ? "s" : ""}. The picture shows ${numbers.join(", ")}${numbers.length > 1 ? `, ${columns} to a row` : ""}.`,
    next && `For more, call view_pages with pages from ${next}.`,
    ...findingsOf(pages, asked && numbers),
  ];
  const picture = { name, bytes: await sheetJob({ paths, columns, width }, caller), mediaType: "image/jpeg" };
  return { text: lines.filter(Boolean).join("\n"), picture };
}

/** Those of the given slides, else all. */
function findingsOf({ findings }: Pages, numbers?: number[]): string[] {
  if (!findings) return ["Code has not checked this layout, so only the picture shows it."];
  const lines = findings.flatMap(({ page, text }) =>
    numbers?.includes(page) === false ? [] : `- Slide ${page}. ${text}`,
  );
  if (lines.length === 0) return ["Code found no overflow, overlap, tiny text or near-empty slide."];
  const more = lines.length - FINDINGS_LISTED;
  return ["Code found:", ...lines.slice(0, FINDINGS_LISTED), ...(more > 0 ? [`…and ${more} more.`] : [])];
}

/** A maker's answer with the new deck's overview. The deck is saved whether or not it can be drawn. */
export async function withOverview(
  context: ToolContext,
  name: string,
  bytes: Buffer,
  lines: string[],
): Promise<ToolOutput> {
  if (!showsPages(context.config)) return lines.join("\n");
  try {
    const { text, picture } = await look(context, name, bytes);
    return { text: [...lines, text].join("\n"), picture };
  } catch (error) {
    context.signal.throwIfAborted();
    return [...lines, `Its slides could not be drawn, so nobody has seen them: ${forModel(error, context)}`].join("\n");
  }
}

export const pageTools = {
  view_pages: defineTool({
    description: "See an Office or PDF file's pages, and a deck's layout faults.",
    input: z.object({
      path: z.string(),
      // Models also write a number, or a list of them.
      pages: z.preprocess((value) => (value == null ? value : String(value)), z.string().nullish().describe("2,4-6")),
    }),
    isReadOnly: true,
    async run({ path, pages }, context) {
      const asked = !pages || pages === "all" ? undefined : pagesNamed(pages);
      return look(context, path, await bytesAt(context, path), asked);
    },
  }),
};
