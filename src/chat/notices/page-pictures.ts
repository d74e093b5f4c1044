import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS } from "../../base/time.ts";
import { getChat } from "../../board/chats.ts";
import { eventsAfter, latestEventId } from "../../board/events.ts";
import { findRound, openRoundsInChats, type Round, roundsOf } from "../../board/review/rounds.ts";
import { PageCache, type Pages } from "../../documents/pages/cache.ts";
import { sheetJob } from "../../documents/pages/pages.job.ts";
import { drawPages, hasPages, pageRange, showsPages } from "../../documents/pages/pages.ts";
import type { StoredFile } from "../../store/files.ts";
import { pictured, stripsOf } from "../cards/pages.ts";
import { preview } from "../cards/parts.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import { MessengerError } from "../messenger.ts";
import type { SenderParts } from "../outbound/parts.ts";
import { materialOf } from "./review-material.ts";
import { redrawReview } from "./reviews.ts";

// A review card never waits for its pages. They are drawn and uploaded beside it, and then it is redrawn.

const STRIP_WIDTH = 1080;
/** Feishu asks that a card's picture be no taller than this for its width. */
const TALLEST = 16 / 9;
const MOST_PAGES = { deck: 15, document: 3 };
const EVENTS_AT_ONCE = 200;
const RETRY_MS = [2000, 10_000];

/** Puts pictures of their documents' pages on open review cards. */
export class PagePainter {
  readonly #parts: SenderParts & { home: { pages: string } };
  /** The last in each chat's line. A chat has one conversion at a time, so that its agents keep their turns in the pool. */
  readonly #lines = new Map<string, Promise<void>>();
  readonly #stop = new AbortController();
  #cursor: number | undefined;

  constructor(parts: SenderParts & { home: { pages: string } }) {
    this.#parts = parts;
  }

  /** Takes up the rounds that have opened since the last call, and at first those that a restart may have cut off. */
  look(services: ChatServices): void {
    const { board, config } = this.#parts;
    if (!config.page_pictures) return;
    if (this.#cursor === undefined) {
      this.#cursor = latestEventId(board);
      for (const round of openRoundsInChats(board))
        if (round.openedAt > board.now() - DAY_MS) this.#take(services, round);
    }
    for (let isBehind = true; isBehind; ) {
      const events = eventsAfter(board, this.#cursor, EVENTS_AT_ONCE);
      for (const { id, kind, requestId } of events) {
        if (kind === "round_opened") for (const round of roundsOf(board, requestId ?? 0)) this.#take(services, round);
        this.#cursor = id;
      }
      isBehind = events.length === EVENTS_AT_ONCE;
    }
  }

  get isIdle(): boolean {
    return this.#lines.size === 0;
  }

  stop(): void {
    this.#stop.abort();
  }

  #take(services: ChatServices, round: Round): void {
    const { board, config, appId, log } = this.#parts;
    const { chatId } = round;
    if (round.state !== "open" || chatId === null || !round.files.some(hasPages)) return;
    if (getChat(board, chatId).appId !== appId || !showsPages(config)) return;
    const chatText = (): ChatText => new ChatText(services, getChat(board, chatId));
    const { others } = materialOf(chatText(), round, preview(chatText(), round.files).unshown);
    const report = (err: unknown): void => {
      if (!this.#stop.signal.aborted) log.warn({ err, round: round.id }, "a review card goes without some pages");
    };
    const paint = async (): Promise<void> => {
      for (const { file, strips } of pictured(others)) await this.#upload(round, file, strips).catch(report);
      const now = this.#ifOpen(round);
      if (now) board.store.transaction(() => redrawReview(chatText(), now));
    };
    const mine: Promise<void> = (this.#lines.get(chatId) ?? Promise.resolve())
      .then(paint)
      .catch(report)
      .finally(() => this.#lines.get(chatId) === mine && this.#lines.delete(chatId));
    this.#lines.set(chatId, mine);
  }

  #ifOpen({ id }: Round): Round | undefined {
    this.#stop.signal.throwIfAborted();
    const round = findRound(this.#parts.board, id);
    return round?.state === "open" ? round : undefined;
  }

  /** In order, so that what has been uploaded is always the document's start. */
  async #upload(round: Round, file: StoredFile, most: number): Promise<void> {
    const { board, appId, home } = this.#parts;
    if (!this.#ifOpen(round)) return;
    const caller = { chat: round.chatId, signal: this.#stop.signal };
    const source = { ...file, objects: board.files.root };
    const pages = await drawPages(home.pages, source, [1], caller);
    for (const numbers of stripsFor(pages).slice(0, most)) {
      if (!this.#ifOpen(round)) return;
      if (stripsOf(board, appId, file).some(({ firstPage }) => firstPage === numbers[0])) continue;
      await drawPages(home.pages, source, numbers, caller);
      const paths = numbers.map((page) => new PageCache(home.pages, file.hash).picture(page));
      const key = await this.#send(await sheetJob({ paths, columns: 1, width: STRIP_WIDTH }, caller));
      this.#stop.signal.throwIfAborted();
      const row = [appId, file.hash, Math.min(...numbers), Math.max(...numbers), pages.count, key];
      board.store.run("INSERT OR REPLACE INTO page_pictures VALUES (?, ?, ?, ?, ?, ?)", ...row);
    }
  }

  async #send(picture: Buffer, tries = 0): Promise<string> {
    try {
      return await this.#parts.messenger.uploadPicture(picture);
    } catch (error) {
      if (!(error instanceof MessengerError && error.isPassing) || tries === RETRY_MS.length) throw error;
      await sleep(RETRY_MS[tries], undefined, { signal: this.#stop.signal });
      return this.#send(picture, tries + 1);
    }
  }
}

/** The page numbers of each strip. One column is what a phone shows large enough to read. */
function stripsFor({ count, isDeck, shape }: Pages): number[][] {
  const last = Math.min(count, isDeck ? MOST_PAGES.deck : MOST_PAGES.document);
  const each = Math.max(Math.floor(TALLEST / shape), 1);
  return pageRange(0, Math.ceil(last / each) - 1).map((at) =>
    pageRange(at * each + 1, Math.min((at + 1) * each, last)),
  );
}
