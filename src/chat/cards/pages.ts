import { posix } from "node:path";
import { oneLine } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { hasPages } from "../../documents/pages/pages.ts";
import type { StoredFile } from "../../store/files.ts";
import type { ChatText } from "../chat-text.ts";
import { type Element, markdown, rule } from "./elements.ts";
import { coloured, escapeMarkdown } from "./escape.ts";

/** For one card. Each is an upload, and most of a phone's screen. */
const STRIPS = 6;
const DOCUMENTS = 3;

/** Consecutive pages, one under another in a picture that Feishu already has. */
export interface Strip {
  firstPage: number;
  lastPage: number;
  pageCount: number;
  key: string;
}

/** The files whose pages a card shows, each with its share of the strips. A deck and its PDF are one document. */
export function pictured(files: StoredFile[]): { file: StoredFile; strips: number }[] {
  const stemOf = ({ name }: StoredFile): string => posix.parse(name).name;
  const paged = files.filter((file) => hasPages(file) && file.size > 0);
  const chosen = paged.filter((file) => paged.find((one) => stemOf(one) === stemOf(file)) === file).slice(0, DOCUMENTS);
  return chosen.map((file) => ({ file, strips: Math.floor(STRIPS / chosen.length) }));
}

export function stripsOf(board: Board, appId: string, { hash }: StoredFile): Strip[] {
  return board.store.all("SELECT * FROM page_pictures WHERE app_id = ? AND hash = ? ORDER BY first_page", appId, hash);
}

/** Nothing for a file whose pages have not been uploaded. The label says when they are not all of it. */
export function pageElements(chatText: ChatText, files: StoredFile[]): Element[] {
  return pictured(files).flatMap(({ file, strips: most }) => {
    const strips = stripsOf(chatText.board, chatText.services.bot.appId, file).slice(0, most);
    const last = strips.at(-1);
    if (!last) return [];
    const { lastPage: shown, pageCount: count } = last;
    const extent = chatText.rich(shown < count ? "review.pages_first" : "review.pages_all", { shown, count });
    return [
      rule(),
      markdown(coloured("grey", `📄 ${escapeMarkdown(oneLine(file.name, 60))}${extent}`)),
      ...strips.map(({ key, firstPage, lastPage }) => ({
        tag: "img",
        img_key: key,
        alt: {
          tag: "plain_text",
          content: `${oneLine(file.name, 60)} ${[...new Set([firstPage, lastPage])].join("–")}`,
        },
        scale_type: "fit_horizontal",
      })),
    ];
  });
}
