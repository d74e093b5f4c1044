import { getChat } from "../../board/chats.ts";
import type { Mended } from "../../board/review/versions.ts";
import { getRun } from "../../board/runs/runs.ts";
import { untraced, valuesIn } from "../../documents/data/figures.ts";
import type { HandInContext } from "../tools/tool.ts";

export interface Approval {
  comment: string;
  /** Replaces what the author said of the work. */
  summary?: string | null;
  /** Requirements that the crew's tools cannot meet. */
  unmet?: string[] | null;
}

/** Puts what the reviewer says of the work into the text that the review card and the delivery both show. */
export function withReviewersWords(
  { board, locales, run, task }: HandInContext,
  mended: Mended,
  { comment, summary, unmet }: Approval,
): { comment: string; work: Mended } {
  const locale = locales.get(task.chatId && getChat(board, task.chatId).language);
  const warning = unmet?.length ? [locale.text("review.unmet", { requirements: unmet })] : [];
  // Not a word of a person's own version is changed.
  if (mended.isVerbatim) return { comment: [...warning, comment].join("\n\n"), work: mended };

  if (!summary?.trim()) checkFiguresCurrent(mended);

  // What code said of the sources holds whoever writes the summary.
  const openings = [locale.text("source.no_search"), locale.text("source.unread")];
  const caveats = mended.summary.split("\n\n").filter((part) => openings.some((opening) => part.startsWith(opening)));
  const replaced = (text: string): string => [text, ...caveats].join("\n\n");
  const { staged } = getRun(board, run.id);
  const words = summary?.trim()
    ? { summary: replaced(summary), message: staged ? replaced(staged.text) : null }
    : mended;
  const warned = (text: string): string => [...warning, text].join("\n\n");
  return {
    comment,
    work: { ...mended, summary: warned(words.summary), message: words.message && warned(words.message) },
  };
}

/** A figure that the reviewer corrected in the files would otherwise be delivered in the author's summary. */
function checkFiguresCurrent({ edits, summary, message }: Mended): void {
  const lines = edits?.diff.split("\n").filter((line) => !/^(---|\+\+\+|@@) /.test(line)) ?? [];
  const marked = (mark: RegExp): string => lines.flatMap((line) => (mark.test(line) ? line.slice(1) : [])).join("\n");
  const said = new Set(valuesIn(message ?? summary));
  const stale = untraced(marked(/^-/), { computed: [], stated: valuesIn(marked(/^[+ ]/)) })
    .map(({ figure }) => figure)
    .filter((figure) => valuesIn(figure).some((value) => said.has(value)));
  if (stale.length > 0)
    throw new Error(
      `The author's summary still says ${stale.join(", ")}, which you changed in the files. Approve again with a \`summary\` that is true of them.`,
    );
}
