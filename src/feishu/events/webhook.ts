import type { KeyObject } from "node:crypto";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { ZodError, z } from "zod";
import { parseJson } from "../../base/json.ts";
import { secretsMatch } from "../../base/secrets.ts";
import type { ChatEvent, Toast } from "../../chat/message.ts";
import { cipherKeyOf, decrypt, signatureOf } from "./crypto.ts";
import { decodeEvent, envelopeSchema } from "./decode.ts";

export interface WebhookOptions {
  appId: string;
  encryptKey: string;
  verificationToken: string;
  maxBytes: number;
  /** Resolves once the event is committed. */
  receive: (event: ChatEvent) => Promise<Toast | undefined>;
}

const sealedSchema = z.object({ encrypt: z.string() });
const urlCheckSchema = z.object({ type: z.literal("url_verification"), challenge: z.string(), token: z.string() });
/** The envelope of schema 1.0, which some events that the console offers still have. The bot uses none of them. */
const oldEventSchema = z.object({ type: z.literal("event_callback"), token: z.string() });

/** Takes events and card callbacks. The timestamp's age is not checked: retries come hours late, and dedupe stops replays. */
export function webhook(options: WebhookOptions): Hono {
  const key = cipherKeyOf(options.encryptKey);
  const limit = bodyLimit({
    maxSize: options.maxBytes,
    onError: (c) => c.json({ error: "body too large", limit: options.maxBytes }, 413, { connection: "close" }),
  });
  // Counting a stream takes longer than all the rest, and Node reads no more than the declared length.
  const limitUnlessDeclared: MiddlewareHandler = (c, next) =>
    Number(c.req.header("content-length")) <= options.maxBytes && !c.req.header("transfer-encoding")
      ? next()
      : limit(c, next);
  return new Hono().post("/", limitUnlessDeclared, async (c) => {
    const body = Buffer.from(await c.req.arrayBuffer());
    const signature = c.req.header("x-lark-signature");
    if (signature !== undefined && !secretsMatch(signature, expectedSignature(c, options.encryptKey, body))) {
      return unauthorized(c);
    }
    const payload = unseal(key, body);

    // A parse that fails is slow, and this one would on every event.
    const urlCheck = Object.hasOwn(Object(payload), "challenge") ? urlCheckSchema.safeParse(payload).data : undefined;
    if (urlCheck && secretsMatch(urlCheck.token, options.verificationToken)) {
      return c.json({ challenge: urlCheck.challenge });
    }
    // Only the URL check comes unsigned. All else gets one answer, so that it tells nothing about the padding.
    if (urlCheck || signature === undefined) return unauthorized(c);

    let event: ChatEvent | undefined;
    try {
      const envelope = envelopeSchema.parse(payload);
      const { token, app_id } = envelope.header;
      if (!secretsMatch(token, options.verificationToken) || app_id !== options.appId) return unauthorized(c);
      event = decodeEvent(envelope);
    } catch (error) {
      if (!(error instanceof ZodError)) throw error;
      const old = oldEventSchema.safeParse(payload).data;
      if (old) return secretsMatch(old.token, options.verificationToken) ? c.json({}) : unauthorized(c);
      return c.json({ error: "malformed event", at: error.issues[0]?.path.join(".") || "body" }, 400);
    }
    const toast = event && (await options.receive(event));
    return c.json(toast ? { toast } : {});
  });
}

function expectedSignature(c: Context, encryptKey: string, body: Buffer): string {
  const timestamp = c.req.header("x-lark-request-timestamp") ?? "";
  return signatureOf(timestamp, c.req.header("x-lark-request-nonce") ?? "", encryptKey, body);
}

function unseal(key: KeyObject, body: Buffer): unknown {
  const outer = parseJson(body.toString("utf8"));
  const sealed = sealedSchema.safeParse(outer).data;
  try {
    return sealed ? parseJson(decrypt(key, sealed.encrypt)) : outer;
  } catch {
    return undefined;
  }
}

function unauthorized(c: Context): Response {
  return c.json({ error: "unauthorized" }, 401);
}
