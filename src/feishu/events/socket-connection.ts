import { once } from "node:events";
import type * as Lark from "@larksuiteoapi/node-sdk";
import type { WebSocket } from "ws";
import { z } from "zod";
import { agentFor } from "../../proxy/agent.ts";
import { createRequester, loadSdk, originOf, type SdkOptions, SILENT } from "../sdk.ts";

export interface Connection {
  /** Resolves with the reason. */
  lost: Promise<string>;
  /** Lets the events under way be acknowledged first. */
  close(): Promise<void>;
}

/** Takes a plain envelope. What it resolves with goes back in the acknowledgement, and a rejection makes that a 500. */
export type Invoke = (payload: unknown) => Promise<object | undefined>;

interface Frame {
  headers: { key: string; value: string }[];
}

/** The private parts of the SDK's client that we depend on. The socket tests fail if a release moves them. */
interface Internals {
  handleEventData(frame: Frame): Promise<void>;
  dataCache: { cache: Map<string, unknown>; mergeData(fragment: { message_id: string }): unknown };
  wsConfig: {
    getWSInstance(): WebSocket;
    getWS(key: "pingInterval"): number;
    updateWs(settings: { pingInterval: number }): void;
  };
}

const GOODBYE_MS = 500;
const USUAL_PING_SECONDS = 120;
const discoverySchema = z.object({
  code: z.literal(0),
  data: z.object({
    URL: z.url({ protocol: /^wss?$/ }),
    ClientConfig: z.looseObject({ PingInterval: z.number().positive() }).catch({ PingInterval: USUAL_PING_SECONDS }),
  }),
});

/** One connection, never renewed. Rejects with a reason that holds no secret. `cut` ends it at any stage. */
export async function openConnection(options: SdkOptions, invoke: Invoke, cut: AbortSignal): Promise<Connection> {
  const { appId, appSecret, timeoutMs } = options;
  const discovery = await discover(options, cut);
  const opened = new EventTarget();
  const client = new (loadSdk().WSClient)({
    appId,
    appSecret,
    domain: originOf(options.domain),
    logger: SILENT,
    // Discovery is already done: the SDK would hide why it failed, and needs the agent before it knows the address.
    httpInstance: { request: async () => discovery } as unknown as Lark.HttpInstance,
    agent: agentFor(options.proxy, discovery.data.URL, cut),
    autoReconnect: false,
    handshakeTimeoutMs: timeoutMs,
    onReady: () => opened.dispatchEvent(new Event("outcome")),
    onError: () => opened.dispatchEvent(new Event("outcome")),
  });
  const internals = client as unknown as Internals;
  const underWay = answerEveryFrame(internals);
  const outcome = once(opened, "outcome");
  // The SDK's own dispatcher would merge the header into the event.
  await client.start({ eventDispatcher: { invoke } as unknown as Lark.EventDispatcher });
  await outcome;
  if (client.getConnectionStatus().state !== "connected") {
    client.close({ force: true });
    throw new Error(`the handshake with ${new URL(discovery.data.URL).host} failed or timed out`);
  }

  const socket = internals.wsConfig.getWSInstance();
  const watch = watchForSilence(internals, socket, timeoutMs);
  return {
    lost: Promise.race([
      watch.silent,
      new Promise<string>((resolve) => socket.once("close", (code) => resolve(`the connection was closed (${code})`))),
    ]),
    async close() {
      await Promise.allSettled(underWay);
      watch.stop();
      client.close();
      if (socket.readyState === socket.CLOSED) return;
      await once(socket, "close", { signal: AbortSignal.timeout(GOODBYE_MS) }).catch(() => socket.terminate());
    },
  };
}

async function discover(options: SdkOptions, cut: AbortSignal): Promise<z.infer<typeof discoverySchema>> {
  const url = `${originOf(options.domain)}/callback/ws/endpoint`;
  const data = { AppID: options.appId, AppSecret: options.appSecret };
  const answer = await createRequester(options)({ method: "POST", url, data, headers: { locale: "zh" } }, cut);
  const discovery = discoverySchema.safeParse(answer).data;
  if (!discovery) throw new Error("Feishu gave no address to connect to");
  return discovery;
}

/** The SDK leaves unanswered a frame of type `card`, and one that is no JSON. Returns the frames being handled. */
function answerEveryFrame(client: Internals): Set<Promise<void>> {
  const underWay = new Set<Promise<void>>();
  const handle = client.handleEventData.bind(client);
  client.handleEventData = (frame) => {
    const headers = frame.headers.map((header) =>
      header.key === "type" && header.value === "card" ? { key: "type", value: "event" } : header,
    );
    const handled = handle({ ...frame, headers }).finally(() => underWay.delete(handled));
    underWay.add(handled);
    return handled;
  };
  const merge = client.dataCache.mergeData.bind(client.dataCache);
  client.dataCache.mergeData = (fragment) => {
    try {
      const payload = merge(fragment);
      // `null` means that fragments are missing, unless it is the payload itself.
      return payload || (client.dataCache.cache.has(fragment.message_id) ? null : "unreadable");
    } catch {
      return "unreadable";
    }
  };
  return underWay;
}

/** The SDK's `pingTimeout` starts afresh at each ping, so it never fires once Feishu asks for pings closer together. */
function watchForSilence(
  { wsConfig }: Internals,
  socket: WebSocket,
  timeoutMs: number,
): { silent: Promise<string>; stop(): void } {
  let timer: NodeJS.Timeout | undefined;
  let longestGap = 0;
  const silent = new Promise<string>((resolve) => {
    const heard = (): void => {
      const gap = wsConfig.getWS("pingInterval");
      // After a pong that names no interval, the SDK would ping without pause.
      if (gap > 0) longestGap = Math.max(longestGap, gap);
      else wsConfig.updateWs({ pingInterval: longestGap });
      clearTimeout(timer);
      timer = setTimeout(resolve, longestGap + timeoutMs, "Feishu stopped answering pings");
    };
    socket.on("message", heard);
    heard();
  });
  return { silent, stop: () => clearTimeout(timer) };
}
