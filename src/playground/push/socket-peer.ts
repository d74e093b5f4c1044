import type { WebSocket } from "ws";
import { z } from "zod";
import { parseJson } from "../content/accept.ts";
import { randomHex } from "../tenant/ids.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { CONTROL, DATA, decodeFrame, encodeFrame, type Frame } from "./frames.ts";
import type { Answer } from "./receiver.ts";

const ackSchema = z.object({ code: z.number(), data: z.base64().optional() });

/** What Feishu tells a client at discovery and in each pong. Times are in seconds. */
export function clientConfig({ limits }: Tenant): object {
  return { PingInterval: limits.pingSeconds, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 };
}

/** One client on the long connection. */
export class SocketPeer {
  /** Nothing gets through in either direction, and neither end is told. */
  isBlackHoled = false;
  /** Events get through, and their acknowledgements do not. */
  losesAcks = false;
  pings = 0;
  readonly #tenant: Tenant;
  readonly #socket: WebSocket;
  readonly #awaited = new Map<string, (answer: Answer) => void>();
  /** The SDK misses a frame that arrives together with the handshake, so none is sent before it has spoken. */
  readonly #greeted: Promise<unknown>;
  #sequence = 0;

  constructor(tenant: Tenant, socket: WebSocket) {
    this.#tenant = tenant;
    this.#socket = socket;
    this.#greeted = new Promise((resolve) => socket.once("message", resolve));
    socket.on("message", (bytes: Buffer) => this.#hear(decodeFrame(bytes)));
    socket.on("error", () => socket.terminate());
    socket.on("close", () => {
      for (const settle of this.#awaited.values()) settle({ failure: "unreachable" });
    });
  }

  drop(): void {
    this.#socket.terminate();
  }

  /** Ends with the acknowledgement, the deadline or the connection. */
  deliver(type: string, payload: Buffer): Promise<Answer> {
    const id = randomHex(32);
    return new Promise((resolve) => {
      const settle = (answer: Answer): void => {
        clearTimeout(deadline);
        this.#awaited.delete(id);
        resolve(answer);
      };
      const deadline = setTimeout(settle, this.#tenant.limits.answerMs, { failure: "late" });
      this.#awaited.set(id, settle);
      void this.#greeted.then(() => {
        for (const frame of this.#fragments({ type, message_id: id, trace_id: randomHex(32) }, payload))
          this.#send(frame);
      });
    });
  }

  /** Cut by bytes, so a character can be split between two fragments. */
  #fragments(headers: Frame["headers"], payload: Buffer): Frame[] {
    const size = this.#tenant.limits.fragmentBytes;
    const sum = Math.max(1, Math.ceil(payload.length / size));
    const frames = Array.from({ length: sum }, (_, seq) => ({
      method: DATA,
      headers: { ...headers, sum: String(sum), seq: String(seq) },
      payload: payload.subarray(seq * size, (seq + 1) * size),
    }));
    if (!this.#tenant.switches.shuffleFragments) return frames;
    return [...frames.filter((_, seq) => seq % 2 === 1), ...frames.filter((_, seq) => seq % 2 === 0).reverse()];
  }

  #hear(frame: Frame | undefined): void {
    if (!frame || this.isBlackHoled) return;
    if (frame.method === CONTROL && frame.headers.type === "ping") {
      this.pings++;
      const config = this.#tenant.switches.pongHasConfig ? clientConfig(this.#tenant) : {};
      this.#send({ method: CONTROL, headers: { type: "pong" }, payload: Buffer.from(JSON.stringify(config)) });
    } else if (frame.method === DATA && !this.losesAcks) {
      const ack = ackSchema.safeParse(parseJson(frame.payload.toString())).data;
      const body = ack?.data ? Buffer.from(ack.data, "base64").toString() : "{}";
      this.#awaited.get(frame.headers.message_id ?? "")?.({ status: ack?.code ?? 400, body });
    }
  }

  #send(frame: Frame): void {
    if (!this.isBlackHoled) this.#socket.send(encodeFrame(frame, ++this.#sequence));
  }
}
