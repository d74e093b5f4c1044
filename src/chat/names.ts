import { setTimeout as sleep } from "node:timers/promises";
import { HOUR_MS } from "../base/time.ts";
import { findChat, rememberName } from "../board/chats.ts";
import { chatsWithTasks } from "../board/reports/columns.ts";
import type { Runtime } from "../runtime.ts";
import type { Messenger } from "./messenger.ts";
import { isNearQuota } from "./outbound/api-quota.ts";

const FRESH_MS = 6 * HOUR_MS;
const CHATS_AT_ONCE = 10;
const LONGEST_WAIT_MS = 1500;

/** No event names a sender or a chat. Asking costs two calls a group, so it waits until somebody looks at the names. */
export class Names {
  readonly #runtime: Runtime;
  readonly #messenger: Messenger;
  readonly #askedAt = new Map<string, number>();

  constructor(runtime: Runtime, messenger: Messenger) {
    this.#runtime = runtime;
    this.#messenger = messenger;
  }

  /** `null` for every chat. It never fails, and a slow answer is left to arrive later. */
  async refresh(chatId: string | null): Promise<void> {
    const { board, config } = this.#runtime;
    const due = (chatId === null ? chatsWithTasks(board) : [findChat(board, chatId)])
      .flatMap((chat) => (chat?.appId === this.#messenger.appId && !chat.isDirect ? chat.id : []))
      .filter((id) => (this.#askedAt.get(id) ?? 0) + FRESH_MS <= board.now())
      .slice(0, CHATS_AT_ONCE);
    if (due.length === 0 || isNearQuota(board, this.#messenger.appId, config.feishu.monthly_calls)) return;
    for (const id of due) this.#askedAt.set(id, board.now());
    const asked = Promise.allSettled(due.flatMap((id) => [this.#nameGroup(id), this.#nameMembers(id)]));
    await Promise.race([asked, sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
  }

  async #nameGroup(chatId: string): Promise<void> {
    rememberName(this.#runtime.board, chatId, (await this.#messenger.describeGroup(chatId)).name);
  }

  async #nameMembers(chatId: string): Promise<void> {
    const { board } = this.#runtime;
    const members = await this.#messenger.membersOf(chatId);
    board.store.transaction(() => {
      for (const { id, name } of members) rememberName(board, id, name);
    });
  }
}
