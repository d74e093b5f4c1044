import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { crc32, deflateSync } from "node:zlib";
import { AESCipher, Client, DefaultCache } from "@larksuiteoapi/node-sdk";
import { onTestFinished } from "vitest";
import { type Playground, type PlaygroundOptions, startPlayground } from "../../src/playground/index.ts";

// The SDK would send even loopback calls through a proxy named in the environment.
process.env.no_proxy = "127.0.0.1";

const ignore = (): void => {};
const silent = { error: ignore, warn: ignore, info: ignore, debug: ignore, trace: ignore };

export function sdkClient({ domain, credentials }: Playground, appSecret = credentials.appSecret): Client {
  return new Client({ appId: credentials.appId, appSecret, domain, logger: silent, cache: new DefaultCache() });
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "playground-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A playground on a clock that moves only when told, and the real SDK pointed at it. */
export async function setUp(options: Partial<PlaygroundOptions> = {}) {
  const clock = { now: Date.UTC(2026, 5, 10, 2) };
  const playground = await startPlayground({ language: "en", now: () => clock.now, ...options });
  onTestFinished(() => playground.close());
  const { feishu } = playground;
  // A busy machine must not miss a deadline. The tests of deadlines set their own.
  Object.assign(feishu.limits, { urlCheckMs: 30_000, answerMs: 30_000 });
  const client = sdkClient(playground);
  const send = (type: string, content: unknown, extra: { uuid?: string; receive_id?: string } = {}) =>
    client.im.message.create({
      params: { receive_id_type: "chat_id" },
      data: { receive_id: feishu.group.id, msg_type: type, content: JSON.stringify(content), ...extra },
    });
  const post = async (type: string, content: unknown): Promise<string> =>
    String((await send(type, content)).data?.message_id);
  const patch = (id: string, content: unknown) =>
    client.im.message.patch({ path: { message_id: id }, data: { content: JSON.stringify(content) } });
  const [owner, colleague] = feishu.people;
  return { playground, feishu, client, clock, send, post, patch, owner, colleague };
}

export interface Refused {
  status: number;
  code: number;
  msg: string;
  headers: Record<string, string>;
}

/** The HTTP refusal behind an SDK call that must fail. */
export async function refusal(call: Promise<unknown>): Promise<Refused> {
  try {
    await call;
  } catch (error) {
    const { response } = error as { response?: Omit<Refused, "code" | "msg"> & { data: AsyncIterable<Buffer> } };
    if (!response) throw error;
    const body = Symbol.asyncIterator in response.data ? JSON.parse(await text(response.data)) : response.data;
    return { status: response.status, code: body.code, msg: body.msg, headers: { ...response.headers } };
  }
  throw new Error("The call was accepted");
}

export interface Received {
  raw: string;
  headers: IncomingHttpHeaders;
  signed: boolean;
  // biome-ignore lint/suspicious/noExplicitAny: the tests assert on the wire's JSON, whatever its shape
  payload: any;
}

type Reply = { status?: number; body?: unknown };

/** A bot's webhook that decrypts with the SDK, records what arrives, and answers as `respond` says. */
export async function startReceiver({ credentials }: Playground) {
  const receiver = {
    url: "",
    checks: [] as Received[],
    events: [] as Received[],
    respondToCheck: (challenge: string): Reply | Promise<Reply> => ({ body: { challenge } }),
    respond: (_event: Received): Reply | Promise<Reply> => ({}),
  };
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const { headers } = request;
    const proof = `${headers["x-lark-request-timestamp"]}${headers["x-lark-request-nonce"]}${credentials.encryptKey}${raw}`;
    const signed = headers["x-lark-signature"] === createHash("sha256").update(proof).digest("hex");
    const payload = JSON.parse(new AESCipher(credentials.encryptKey).decrypt(JSON.parse(raw).encrypt));
    const received = { raw, headers, signed, payload };
    const isCheck = payload.type === "url_verification";
    (isCheck ? receiver.checks : receiver.events).push(received);
    const reply = await (isCheck ? receiver.respondToCheck(payload.challenge) : receiver.respond(received));
    response.writeHead(reply.status ?? 200).end(JSON.stringify(reply.body ?? {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = (): void => void server.close().closeAllConnections();
  onTestFinished(stop);
  receiver.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/webhook`;
  return Object.assign(receiver, { stop });
}

export async function setUpConnected(options: Partial<PlaygroundOptions> = {}) {
  const context = await setUp(options);
  const bot = await startReceiver(context.playground);
  await context.playground.connect(bot.url);
  return { ...context, bot };
}

export const never = (): Promise<never> => new Promise(ignore);

export const plain = (content: string): object => ({ tag: "plain_text", content });
export const markdown = (content: string): object => ({ tag: "markdown", content });

export function card(...elements: object[]): object {
  return { schema: "2.0", config: { update_multi: true }, body: { elements } };
}

export function button(label: string, extra: object = {}): object {
  return { tag: "button", text: plain(label), behaviors: [{ type: "callback", value: { label } }], ...extra };
}

export function reasonForm(): object {
  const input = { tag: "input", name: "reason", required: true, max_length: 20, placeholder: plain("Why?") };
  return { tag: "form", name: "form", elements: [input, button("Reject", { name: "go", form_action_type: "submit" })] };
}

/** A valid grey PNG. */
export function png(width = 8, height = 8): Buffer {
  const word = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type: string, data: Buffer): Buffer => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const row = Buffer.concat([Buffer.of(0), Buffer.alloc(width, 0xb0)]);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.of(8, 0, 0, 0, 0)])),
    chunk("IDAT", deflateSync(Buffer.alloc(row.length * height, row))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
