import { giveWay } from "../../base/give-way.ts";
import { SteadyClock } from "../../base/steady-clock.ts";
import { tellOfDelay } from "./delays.ts";
import { getOutgoing } from "./outbox.ts";
import { Pacer } from "./pacer.ts";
import type { SenderParts } from "./parts.ts";
import {
  chatsWithWork,
  endOverlongWaits,
  type Head,
  laneHeads,
  moveWaitsBack,
  nextToEdit,
  nextToSend,
} from "./queue.ts";
import { transmit } from "./transmit.ts";

const PAUSE_MS = 1000;
/** A call has its chat to itself for this long. After that, as in a slow upload, only its own lane waits for it. */
const TURN_MS = 5000;
/** A call that is still under way after this long is reported. */
const SLOW_CALL_MS = 2 * 60_000;

/** The app-wide limits hold for each API apart. Counting sends and replies together also keeps uploads within theirs. */
type Api = "send" | "edit";

interface Next {
  head: Head;
  api: Api;
  at: number;
}

interface Call {
  rowId: number;
  turnEndsAt: number;
  /** By `performance.now`: a call is not slow because the machine slept, or its clock was set forward. */
  reportAt: number;
  done: Promise<void>;
}

/** Sends the outbox under Feishu's rate limits, with no chat waiting for another. Its own times are the steady clock's. */
export class Sender {
  readonly #parts: SenderParts;
  readonly #clock: SteadyClock;
  /** The calls under way, by lane. */
  readonly #calls = new Map<string, Call>();
  /** Each chat's latest call, while it is under way. */
  readonly #turns = new Map<string, Call>();
  // Feishu's limits, over slightly longer windows because it counts on arrival.
  readonly #perChat = new Pacer(5, 1100);
  readonly #perSecond = new Pacer(50, 1100);
  readonly #perMinute = new Pacer(1000, 61_000);
  #notBefore = 0;
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(parts: SenderParts) {
    this.#parts = parts;
    this.#clock = new SteadyClock(parts.board.now);
    endOverlongWaits(parts.board);
  }

  wake(): void {
    clearTimeout(this.#timer);
    if (this.#isStopped) return;
    const { board, appId } = this.#parts;
    const stepBack = this.#clock.takeStepBack();
    if (stepBack > 0) moveWaitsBack(board, stepBack);
    const now = this.#clock.now();
    let soonest = now + this.#reportSlowCalls();
    for (const chatId of chatsWithWork(board, appId)) {
      const next = this.#isInTurn(chatId, now) ? undefined : this.#nextIn(chatId, now);
      if (next && next.at <= now) this.#start(chatId, next, now);
      if (this.#isInTurn(chatId, now)) soonest = Math.min(soonest, this.#turns.get(chatId)?.turnEndsAt ?? now);
      else if (next) soonest = Math.min(soonest, next.at);
    }
    if (Number.isFinite(soonest)) this.#wakeIn(soonest - now);
  }

  /** All that is left, if anything, has failed at least once and is waiting to be tried again. */
  get isIdle(): boolean {
    const { board, appId } = this.#parts;
    const headsIn = (chatId: string): (Head | undefined)[] => [
      ...laneHeads(board, chatId, -1),
      nextToEdit(board, chatId),
    ];
    return (
      this.#calls.size === 0 &&
      chatsWithWork(board, appId)
        .flatMap(headsIn)
        .every((head) => head?.attempts !== 0)
    );
  }

  /** Resolves when the calls under way have ended and been recorded. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await Promise.all([...this.#calls.values()].map(({ done }) => done));
  }

  #wakeIn(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#isStopped) this.#timer = setTimeout(() => this.#wakeSafely(), ms);
  }

  /** A wake that fails outside the pump, as on a full disk, has nobody else to try it again. */
  #wakeSafely(): void {
    try {
      this.wake();
    } catch (err) {
      this.#parts.log.error({ err }, "could not read the outbox; it will be tried again");
      this.#wakeIn(PAUSE_MS);
    }
  }

  #isInTurn(chatId: string, now: number): boolean {
    return (this.#turns.get(chatId)?.turnEndsAt ?? 0) > now;
  }

  /** Returns how long it is until the next call counts as slow. */
  #reportSlowCalls(): number {
    const now = performance.now();
    const { board } = this.#parts;
    const calls = [...this.#calls.values()];
    for (const call of calls.filter(({ reportAt }) => reportAt <= now)) {
      call.reportAt = Number.POSITIVE_INFINITY;
      board.store.transaction(() => tellOfDelay(this.#parts, getOutgoing(board, call.rowId)));
    }
    return Math.min(...calls.map(({ reportAt }) => reportAt - now));
  }

  /** New messages come first; edits go in the gaps between them. */
  #nextIn(chatId: string, now: number): Next | undefined {
    const { board } = this.#parts;
    const timed = (api: Api, head: Head | undefined, chatFreeAt: number): Next | undefined => {
      if (!head || this.#calls.has(head.lane)) return undefined;
      const dueAt = now + head.dueAt - board.now();
      const at = Math.max(dueAt, chatFreeAt, this.#notBefore, this.#perSecond.freeAt(api), this.#perMinute.freeAt(api));
      return { head, api, at };
    };
    const send = timed(
      "send",
      nextToSend(board, chatId, (lane) => this.#calls.has(lane)),
      this.#perChat.freeAt(chatId),
    );
    const edit = timed("edit", nextToEdit(board, chatId), 0);
    if (!send || !edit) return send ?? edit;
    return send.at <= Math.max(edit.at, now) ? send : edit;
  }

  #start(chatId: string, { head, api }: Next, now: number): void {
    const { board, log } = this.#parts;
    this.#perSecond.use(api, now);
    this.#perMinute.use(api, now);
    const done = transmit(this.#parts, getOutgoing(board, head.id))
      .then((failure) => {
        // Only the app-wide limit comes with a time to wait, and it holds for every chat.
        if (failure?.trouble === "busy" && failure.retryAfterMs)
          this.#notBefore = this.#clock.now() + failure.retryAfterMs;
      })
      .catch((error: unknown) => {
        this.#notBefore = this.#clock.now() + PAUSE_MS;
        log.error({ err: error, outbox: head.id }, "could not record a send; it will be tried again");
      })
      .finally(() => {
        if (api === "send") this.#perChat.use(chatId, this.#clock.now());
        this.#calls.delete(head.lane);
        if (this.#turns.get(chatId) === call) this.#turns.delete(chatId);
        const pauseMs = giveWay.senderPauseMs();
        if (pauseMs > 0) this.#wakeIn(pauseMs);
        else this.#wakeSafely();
      });
    const call = { rowId: head.id, turnEndsAt: now + TURN_MS, reportAt: performance.now() + SLOW_CALL_MS, done };
    this.#calls.set(head.lane, call);
    this.#turns.set(chatId, call);
  }
}
