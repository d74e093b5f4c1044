import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, request } from "undici";
import type { Config } from "../config/schema.ts";
import { dispatcherFor } from "../proxy/dispatcher.ts";
import { WORKER_PATH } from "./protocol.ts";

const RETRY_DELAYS_MS = [200, 1000, 3000, 8000];

/** The run is over as far as the bot is concerned, or the bot cannot be reached: either way, stop. */
export class RunLost extends Error {}

/** A worker's calls to the bot for one run. Each is safe to repeat. */
export class BotClient {
  readonly #base: string;
  readonly #token: string;
  readonly #dispatcher: Dispatcher | undefined;

  constructor({ queue, proxy }: Config, token: string) {
    this.#base = queue.server_url.replace(/\/+$/, "") + WORKER_PATH;
    this.#token = token;
    this.#dispatcher = dispatcherFor(proxy, this.#base);
  }

  async json<Answer>(method: "GET" | "POST", path: string, body?: object): Promise<Answer> {
    return JSON.parse((await this.#send(method, path, body && Buffer.from(JSON.stringify(body)))).toString());
  }

  /** Whether the bot can be reached, with no retry. */
  answers(): Promise<boolean> {
    return this.#send("GET", "", undefined, RETRY_DELAYS_MS.length).then(
      () => true,
      () => false,
    );
  }

  file(method: "GET" | "PUT" | "DELETE", name: string, bytes?: Buffer, isExecutable?: boolean): Promise<Buffer> {
    const mode = isExecutable === undefined ? "" : `&executable=${isExecutable}`;
    return this.#send(method, `/file?name=${encodeURIComponent(name)}${mode}`, bytes);
  }

  brandFile(hash: string): Promise<Buffer> {
    return this.#send("GET", `/brand/${hash}`);
  }

  async #send(method: Dispatcher.HttpMethod, path: string, body?: Buffer, tries: number = 0): Promise<Buffer> {
    const options = { method, body, headers: { authorization: `Bearer ${this.#token}` }, dispatcher: this.#dispatcher };
    const answer = await request(this.#base + path, options)
      .then(async (response) => ({
        status: response.statusCode,
        bytes: Buffer.from(await response.body.arrayBuffer()),
      }))
      .catch((error: NodeJS.ErrnoException) => ({ status: 0, bytes: Buffer.from(error.code ?? error.message) }));
    const { status, bytes } = answer;
    if (status === 200) return bytes;
    const reason = `${status === 0 ? "" : `HTTP ${status} `}${bytes.toString().slice(0, 300)}`;
    if (status === 401 || status === 409) throw new RunLost(reason);
    if (status > 0 && status < 500) throw new Error(`${decodeURIComponent(path)}: ${reason}`);
    const delay = RETRY_DELAYS_MS[tries];
    if (delay === undefined) throw new RunLost(reason);
    await sleep(delay);
    return this.#send(method, path, body, tries + 1);
  }
}
