import { createCipheriv, randomBytes, randomUUID } from "node:crypto";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { parseJson } from "../content/accept.ts";
import { randomHex, sha256 } from "../tenant/ids.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { CARD_CALLBACK, type Envelope } from "./envelopes.ts";
import type { Answer, Receiver } from "./receiver.ts";

interface Post {
  body: string;
  headers: Record<string, string>;
}

const URL_CHECK_TRIES = 3;

/** Reaches the bot by encrypted, signed HTTP requests. */
export class Webhook implements Receiver {
  readonly #tenant: Tenant;
  readonly #url: URL;
  readonly #firstPosts = new WeakMap<Envelope, Post>();
  #requests = 0;

  constructor(tenant: Tenant, url: string) {
    this.#tenant = tenant;
    this.#url = new URL(url);
    if (this.#url.protocol !== "http:") throw new Error(`The playground needs an http:// webhook, not ${url}`);
  }

  /** The check that the console makes on saving a URL: encrypted, but not signed. */
  async check(): Promise<void> {
    const { credentials, limits } = this.#tenant;
    const challenge = randomUUID();
    const body = this.#encrypt({ challenge, token: credentials.verificationToken, type: "url_verification" });
    const ask = (): Promise<Answer> => this.#post({ body, headers: {} }, limits.urlCheckMs);
    let answer = await ask();
    // A process that has only just started can be late once, and a person would press Save again.
    for (let tries = 1; tries < URL_CHECK_TRIES && "failure" in answer && answer.failure === "late"; tries++) {
      answer = await ask();
    }
    const problem = checkProblem(answer, challenge);
    if (problem) throw new Error(`The URL check of ${this.#url} failed: ${problem}`);
  }

  deliver(envelope: Envelope): Promise<Answer> {
    const first = this.#firstPosts.get(envelope);
    const post = first && !this.#tenant.switches.resignRetries ? first : this.#sign(envelope);
    this.#firstPosts.set(envelope, first ?? post);
    return this.#post(post, this.#tenant.limits.answerMs);
  }

  #sign(envelope: Envelope): Post {
    const { credentials, switches, now } = this.#tenant;
    const body = this.#encrypt(envelope);
    const asText = envelope.header.event_type === CARD_CALLBACK && switches.callbackTimestamp === "text";
    const timestamp = asText ? new Date(now()).toUTCString() : String(Math.floor(now() / 1000));
    const nonce = randomHex(10);
    const signature = sha256(timestamp + nonce + credentials.encryptKey + body).toString("hex");
    return {
      body,
      headers: { "X-Lark-Request-Timestamp": timestamp, "X-Lark-Request-Nonce": nonce, "X-Lark-Signature": signature },
    };
  }

  #encrypt(payload: object): string {
    const { credentials, switches } = this.#tenant;
    const iv = randomBytes(16);
    const cipher = createCipheriv("aes-256-cbc", sha256(credentials.encryptKey), iv);
    const encrypt = Buffer.concat([iv, cipher.update(JSON.stringify(payload)), cipher.final()]).toString("base64");
    const odd = switches.oddSpacing === "sometimes" ? this.#requests++ % 2 === 1 : switches.oddSpacing === "always";
    return odd ? `{ "encrypt" :  "${encrypt}" }\n` : JSON.stringify({ encrypt });
  }

  async #post({ body, headers }: Post, deadlineMs: number): Promise<Answer> {
    const signal = AbortSignal.timeout(deadlineMs);
    const options = {
      method: "POST",
      headers: { ...headers, "Content-Type": "application/json;charset=utf-8" },
      // A fresh connection each time: a kept one could belong to a bot that has since been restarted.
      agent: false,
      signal,
    };
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        request(this.#url, options, resolve).on("error", reject).end(body);
      });
      return { status: response.statusCode ?? 0, body: await text(response) };
    } catch {
      return { failure: signal.aborted ? "late" : "unreachable" };
    }
  }
}

function checkProblem(answer: Answer, challenge: string): string | undefined {
  if ("failure" in answer) return answer.failure === "late" ? "no answer in time" : "it could not be reached";
  if (answer.status !== 200) return `it answered HTTP ${answer.status}`;
  const echoed = z.object({ challenge: z.literal(challenge) }).safeParse(parseJson(answer.body)).success;
  return echoed ? undefined : "the challenge did not come back";
}
