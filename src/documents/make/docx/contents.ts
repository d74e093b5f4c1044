import stringWidth from "string-width";
import type { Block } from "../../../base/markdown/read.ts";
import { isContentsMark, NO_CONTENTS } from "../markdown.ts";
import { hasChinese } from "../text.ts";
import type { Design } from "./design.ts";
import { borders, FIELD_END, fieldStart, lines, NO_INDENT, paragraph, textRun, w } from "./markup.ts";
import type { Heading } from "./outline.ts";
import { settingOf } from "./samples.ts";

/** About four pages, counting a Chinese character as two. */
const LONG_TEXT = 7000;
const FEWEST_ENTRIES = 5;
/** Past this, the second level is left out. */
const MOST_ENTRIES = 60;
/** Past this, the text starts on a new page. */
const SHORT_LIST = 12;
const BOOKMARK_BASE = 900_000_000;

/** The page that a bookmark is on, if that is known. */
export type PageOf = (bookmark: string) => number | undefined;

export interface Contents {
  /** It goes ahead of this block. */
  before: Block;
  markup: string;
}

export function bookmarked({ bookmark }: Heading, runs: string): string {
  const id = BOOKMARK_BASE + bookmark;
  return w("bookmarkStart", { id, name: `_Toc${id}` }) + runs + w("bookmarkEnd", { id });
}

export function contentsOf(
  markdown: string,
  blocks: Block[],
  outline: Map<Block, Heading>,
  design: Design,
  pageOf: PageOf,
): Contents | undefined {
  const isOwnTable = ({ text }: Heading): boolean => /(?:^|\s)(?:目\s*录|(?:table of )?contents)$/i.test(text);
  const sections = [...outline.values()].filter((heading) => heading.level > 0 && !isOwnTable(heading));
  const top = sections.reduce((least, { level }) => Math.min(least, level), 6);
  const both = sections.filter(({ level }) => level <= top + 1);
  const entries = both.length > MOST_ENTRIES ? both.filter(({ level }) => level === top) : both;
  const hasOwnHeading = [...outline.values()].some(isOwnTable);
  const isLong = entries.length >= FEWEST_ENTRIES && isLongText(markdown) && markdown.search(NO_CONTENTS) < 0;
  const before =
    blocks.find(isContentsMark) ??
    (isLong && !hasOwnHeading ? blocks.find((each) => outline.get(each)?.level) : undefined);
  if (!before || entries.length === 0) return undefined;

  const { template, scheme } = design;
  const model = design.heading(top);
  const setting = (name: string): { val: string } | undefined => {
    const val = settingOf(model, template.styles, "run", name);
    return val === undefined ? undefined : { val };
  };
  const heading = paragraph(
    {
      pStyle: design.style("TOC Heading"),
      numPr: w("numId", { val: 0 }),
      pBdr: borders(["bottom"], scheme.rule, 6, 4),
      spacing: { before: 340, after: 120 },
      ind: NO_INDENT,
    },
    textRun(
      { ...model.run, color: setting("color") ?? { val: scheme.accent }, sz: setting("sz") },
      hasChinese(markdown) ? "目录" : "Contents",
    ),
  );
  const deepest = entries.some(({ level }) => level > top) ? top + 1 : top;
  const rows = entries.map(({ level, text, bookmark }, at) => {
    const anchor = `_Toc${BOOKMARK_BASE + bookmark}`;
    const isTop = level === top;
    const look = design.proseLook(`toc ${level}`, {
      tabs: w("tab", { val: "right", leader: "dot", pos: template.width }),
      snapToGrid: { val: 0 },
      spacing: { before: isTop ? 100 : 0, after: at === entries.length - 1 ? 360 : 40, ...lines(264) },
      ind: { leftChars: 0, left: isTop ? 0 : 420, ...NO_INDENT },
      jc: { val: "left" },
    });
    const words = textRun({ ...look.run, b: isTop && deepest > top && {} }, text);
    const number = pageOf(anchor);
    const page = number
      ? textRun(look.run, "\t") + fieldStart(`PAGEREF ${anchor} \\h`) + textRun(look.run, String(number)) + FIELD_END
      : "";
    const start = at === 0 ? fieldStart(`TOC \\o "${top}-${deepest}" \\h \\z \\u`) : "";
    const end = at === entries.length - 1 ? FIELD_END : "";
    return paragraph(look.paragraph, start + w("hyperlink", { anchor }, words + page) + end);
  });
  const next = outline.get(blocks[blocks.indexOf(before) + Number(isContentsMark(before))] as Block);
  if (next && entries.length > SHORT_LIST)
    next.look = { ...next.look, paragraph: { ...next.look.paragraph, pageBreakBefore: {} } };
  const table = (hasOwnHeading ? "" : heading) + rows.join("");
  const gallery = w("docPartObj", {}, w("docPartGallery", { val: "Table of Contents" }) + w("docPartUnique"));
  return {
    before,
    markup: w("sdt", {}, w("sdtPr", {}, gallery) + w("sdtContent", {}, table)),
  };
}

/** A picture counts as a quarter of a page, and an address as nothing. */
function isLongText(markdown: string): boolean {
  const pictures = markdown.split("![").length - 1;
  const words = markdown.replace(/\]\([^)\n]{0,2000}\)/g, "").slice(0, 2 * LONG_TEXT);
  return stringWidth(words) + (pictures * LONG_TEXT) / 16 >= LONG_TEXT;
}
