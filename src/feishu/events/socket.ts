import { setTimeout as sleep } from "node:timers/promises";
import { ZodError } from "zod";
import { type Log, redactor } from "../../base/log.ts";
import { Refusal } from "../../base/refusal.ts";
import { errorText } from "../../base/text/shorten.ts";
import type { ChatEvent, Toast } from "../../chat/message.ts";
import { APP_ID_FORM } from "../hosts.ts";
import type { SdkOptions } from "../sdk.ts";
import { decodeEvent, envelopeSchema } from "./decode.ts";
import { type Connection, openConnection } from "./socket-connection.ts";

export interface SocketOptions extends SdkOptions {
  log: Log;
  /** Resolves once the event is committed. */
  receive: (event: ChatEvent) => Promise<Toast | undefined>;
}

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 60_000;
/** A connection that ends sooner counts as a failed try, so that one which keeps dropping is not hammered. */
const STEADY_MS = 30_000;

/** The SDK takes no other shape, and would only say so in its log. */
export function checkAppId(appId: string): void {
  if (!APP_ID_FORM.test(appId)) throw new Refusal("bad_app_id", { value: appId });
}

/** The long connection: takes events and card callbacks with no public URL, and reconnects until it is stopped. */
export class FeishuSocket {
  /** Why it is down, while it is. */
  problem: string | undefined = "not connected yet";
  readonly #options: SocketOptions;
  readonly #stopping = new AbortController();
  #running: Promise<void> | undefined;

  constructor(options: SocketOptions) {
    this.#options = options;
  }

  /** Resolves after the first try, whatever came of it. */
  start(): Promise<void> {
    return new Promise((tried) => {
      this.#running = this.#keepConnected(tried).finally(tried);
    });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#running;
    this.problem = "stopped";
  }

  async #keepConnected(tried: () => void): Promise<void> {
    const { signal } = this.#stopping;
    let waitMs = FIRST_RETRY_MS;
    while (!signal.aborted) {
      const connectedMs = await this.#connectOnce(tried);
      tried();
      if (connectedMs >= STEADY_MS) waitMs = FIRST_RETRY_MS;
      await sleep(waitMs * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => {});
      waitMs = Math.min(waitMs * 2, LONGEST_RETRY_MS);
    }
  }

  /** Resolves when the connection has ended, with how long it was up. */
  async #connectOnce(onUp: () => void): Promise<number> {
    const { signal } = this.#stopping;
    const cut = new AbortController();
    let connection: Connection | undefined;
    let onStop = (): void => {};
    const stopped = new Promise<string>((resolve) => {
      onStop = () => {
        if (!connection) cut.abort();
        resolve("stopped");
      };
    });
    signal.addEventListener("abort", onStop);
    try {
      connection = await openConnection(this.#options, (payload) => this.#take(payload), cut.signal);
      const since = performance.now();
      this.problem = undefined;
      this.#options.log.info("the long connection is up");
      onUp();
      this.#noteDown(await Promise.race([connection.lost, stopped]));
      await connection.close();
      return performance.now() - since;
    } catch (error) {
      this.#noteDown(
        error instanceof Refusal ? [error.code, ...Object.values(error.details)].join(" ") : errorText(error),
      );
      return 0;
    } finally {
      signal.removeEventListener("abort", onStop);
      cut.abort();
    }
  }

  #noteDown(why: string): void {
    const reason = redactor([this.#options.appSecret])(why);
    if (reason !== this.problem && !this.#stopping.signal.aborted) {
      this.#options.log.warn({ reason }, "the long connection is down, and will be tried until it is up");
    }
    this.problem = reason;
  }

  async #take(payload: unknown): Promise<{ toast: Toast } | undefined> {
    const { log, receive } = this.#options;
    // Refused, so that Feishu brings it again to whoever is listening by then.
    this.#stopping.signal.throwIfAborted();
    try {
      const event = this.#decode(payload);
      const toast = event && (await receive(event));
      return toast && { toast };
    } catch (error) {
      log.error({ err: error }, "an event could not be stored, and was not acknowledged");
      throw error;
    }
  }

  /** The connection itself is the proof of origin, so the token is not looked at: here it can be empty. */
  #decode(payload: unknown): ChatEvent | undefined {
    const { appId, log } = this.#options;
    try {
      const envelope = envelopeSchema.parse(payload);
      if ([appId, ""].includes(envelope.header.app_id)) return decodeEvent(envelope);
      log.warn("an event for another app was dropped");
    } catch (error) {
      if (!(error instanceof ZodError)) throw error;
      // It is acknowledged all the same: it would be no better the next time.
      log.warn({ at: error.issues[0]?.path.join(".") || "body" }, "a malformed event was dropped");
    }
    return undefined;
  }
}
