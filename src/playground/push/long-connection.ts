import { randomInt } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { Hono } from "hono";
import { WebSocketServer } from "ws";
import { z } from "zod";
import { parseJson } from "../content/accept.ts";
import { randomHex } from "../tenant/ids.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { CARD_CALLBACK, type Envelope } from "./envelopes.ts";
import { SERVICE_ID } from "./frames.ts";
import type { Answer, Receiver } from "./receiver.ts";
import { clientConfig, SocketPeer } from "./socket-peer.ts";

const PATH = "/ws/v2";
const AUTH_FAILED = { code: 514, msg: "auth failed" };
const TOO_MANY = { code: 1000040350, msg: "exceed connection limit" };

/** Reaches the bot over the connections that it has opened, and has the controls for breaking them. */
export class LongConnection implements Receiver {
  /** While set, discovery answers with this code, or with this HTTP status and no code. */
  discoveryFault: { code: number; msg?: string } | { status: 502 | 503 } | undefined;
  handshakeFault: "refuse" | "stall" | undefined;
  /** How often discovery has been asked. */
  discoveries = 0;
  readonly routes = new Hono().post("/endpoint", async (c) => {
    this.discoveries++;
    const fault = this.discoveryFault ?? this.#refusalOf(parseJson(await c.req.text()));
    if (fault && "status" in fault) return c.text("Bad gateway", fault.status);
    if (fault) return c.json({ msg: "", ...fault, ...(this.#tenant.switches.discoveryErrorHasData && { data: {} }) });
    const ticket = randomHex(32);
    this.#tickets.add(ticket);
    // The SDK loses the first parameter.
    const query = `fpid=1&device_id=${this.discoveries}&service_id=${SERVICE_ID}&ticket=${ticket}`;
    const data = { URL: `ws://${c.req.header("host")}${PATH}?${query}`, ClientConfig: clientConfig(this.#tenant) };
    return c.json({ code: 0, msg: "", data });
  });
  readonly #tenant: Tenant;
  readonly #server = new WebSocketServer({ noServer: true });
  readonly #tickets = new Set<string>();
  readonly #peers = new Set<SocketPeer>();
  readonly #stalled = new Set<Duplex>();

  constructor(tenant: Tenant) {
    this.#tenant = tenant;
  }

  /** The open connections, oldest first. */
  get peers(): SocketPeer[] {
    return [...this.#peers];
  }

  /** Cuts every connection without a goodbye, and the handshakes that were kept waiting. */
  drop(): void {
    for (const peer of this.#peers) peer.drop();
    this.#peers.clear();
    for (const socket of this.#stalled) socket.destroy();
    this.#stalled.clear();
  }

  blackHole(): void {
    for (const peer of this.#peers) peer.isBlackHoled = true;
  }

  deliver(envelope: Envelope): Promise<Answer> {
    const { clickFrameType, emptySocketToken } = this.#tenant.switches;
    const header = { ...envelope.header, ...(emptySocketToken && { token: "" }) };
    const type = header.event_type === CARD_CALLBACK ? clickFrameType : "event";
    return this.deliverText(JSON.stringify({ ...envelope, header }), type);
  }

  /** One attempt at any payload, on one connection picked at random. */
  async deliverText(payload: string, type: string = "event"): Promise<Answer> {
    const peer = this.peers[randomInt(this.#peers.size || 1)];
    return peer ? peer.deliver(type, Buffer.from(payload)) : { failure: "unreachable" };
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    socket.on("error", () => socket.destroy());
    const [path, query] = (request.url ?? "").split("?");
    const hasTicket = path === PATH && this.#tickets.delete(new URLSearchParams(query).get("ticket") ?? "");
    if (!hasTicket || this.handshakeFault === "refuse") {
      socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n", () => socket.destroy());
    } else if (this.handshakeFault === "stall") {
      this.#stalled.add(socket);
    } else {
      this.#server.handleUpgrade(request, socket, head, (webSocket) => {
        const peer = new SocketPeer(this.#tenant, webSocket);
        this.#peers.add(peer);
        webSocket.on("close", () => this.#peers.delete(peer));
      });
    }
  }

  close(): void {
    this.#server.close();
    this.handshakeFault = "refuse";
    this.drop();
  }

  #refusalOf(body: unknown): { code: number; msg: string } | undefined {
    const { credentials, limits } = this.#tenant;
    const expected = z.object({ AppID: z.literal(credentials.appId), AppSecret: z.literal(credentials.appSecret) });
    if (!expected.safeParse(body).success) return AUTH_FAILED;
    return this.#peers.size >= limits.connections ? TOO_MANY : undefined;
  }
}
