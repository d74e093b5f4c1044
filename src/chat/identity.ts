import type { Log } from "../base/log.ts";
import { errorText } from "../base/text/shorten.ts";
import type { Board } from "../board/board.ts";
import type { Bot } from "./message.ts";
import type { Messenger } from "./messenger.ts";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60_000;

/** Who the bot is, which it must know to tell its own @ from anyone else's. Remembered across restarts. */
export class Identity {
  bot: Bot | undefined;
  /** Why Feishu did not answer the last time it was asked. */
  problem: string | undefined;
  readonly #board: Board;
  readonly #messenger: Messenger;
  readonly #log: Log;
  readonly #key: string;
  #retry: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(board: Board, messenger: Messenger, log: Log) {
    this.#board = board;
    this.#messenger = messenger;
    this.#log = log;
    this.#key = `bot:${messenger.appId}`;
    this.bot = board.store.setting(this.#key);
  }

  /** Resolves after one try. An app that is not yet published cannot answer, so it keeps asking until it knows. */
  async ask(retryMs: number = FIRST_RETRY_MS): Promise<void> {
    try {
      const bot = await this.#messenger.identify();
      if (this.#isStopped) return;
      this.bot = bot;
      this.problem = undefined;
      this.#board.store.transaction(() => this.#board.store.saveSetting(this.#key, bot));
    } catch (error) {
      this.problem = errorText(error);
      this.#log.warn({ reason: this.problem }, "Feishu did not say who the bot is");
      if (this.bot || this.#isStopped) return;
      this.#retry = setTimeout(() => void this.ask(Math.min(retryMs * 2, LONGEST_RETRY_MS)), retryMs);
    }
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#retry);
  }
}
