import type * as Lark from "@larksuiteoapi/node-sdk";
import { z } from "zod";
import { safeName } from "../base/file-names.ts";
import type { Card } from "../chat/cards/elements.ts";
import type { Bot, Resource } from "../chat/message.ts";
import {
  type Envelope,
  type Member,
  type Messenger,
  MessengerError,
  type PastMessage,
  type Payload,
  type ReadMessage,
  type Receipt,
} from "../chat/messenger.ts";
import { isPerson } from "../chat/outbound/outbox.ts";
import { expect } from "./answers.ts";
import { readDownload } from "./download.ts";
import { FeishuDrive } from "./drive.ts";
import { isTokenRejected } from "./errors.ts";
import { idSchema } from "./events/decode.ts";
import { readHistory } from "./history.ts";
import { decodeItems } from "./items.ts";
import { allPages } from "./pages.ts";
import { createSdkClient, loadSdk, type SdkOptions } from "./sdk.ts";

type Auth = ReturnType<typeof Lark.withTenantToken>;

const TOKEN_MARGIN_MS = 5 * 60_000;

const tokenSchema = z.object({ tenant_access_token: z.string().min(1), expire: z.number() });
const botSchema = z.object({ bot: z.object({ open_id: idSchema, app_name: z.string().catch("") }) });
const sentSchema = z.object({
  data: z.object({
    message_id: idSchema,
    chat_id: idSchema.nullable().catch(null),
    thread_id: z.string().catch(""),
    create_time: z.coerce.number().catch(0),
  }),
});
const uploadSchema = z.object({ file_key: z.string().min(1) });
const pictureSchema = z.object({ image_key: z.string().min(1) });
const chatSchema = z.object({ data: z.object({ name: z.string().catch(""), owner_id: z.string().optional() }) });
const memberSchema = z.object({ member_id: z.string(), name: z.string().catch("") });
const readSchema = z.object({ data: z.object({ items: z.array(z.unknown()) }) });

export class FeishuClient implements Messenger {
  readonly drive = new FeishuDrive({
    get: (path, params) => this.#get(path, params),
    post: (path, data, params) =>
      this.#call((auth) => this.#sdk.request({ method: "POST", url: `/open-apis${path}`, data, params }, auth)),
    uploadMedia: (name, file, extra) => {
      const data = {
        file_name: safeName(name),
        parent_type: "ccm_import_open",
        size: file.length,
        extra: JSON.stringify(extra),
        file,
      } as const;
      // The SDK's type asks for a `parent_node`, which Feishu's guide to importing leaves out.
      const payload = { data: data as typeof data & { parent_node: never } };
      return this.#call((auth) => this.#sdk.drive.media.uploadAll(payload, auth));
    },
  });
  readonly #options: SdkOptions;
  readonly #now: () => number;
  readonly #sdk: Lark.Client;
  #calls = 0;
  #token: { auth: Promise<Auth>; renewAt: number } | undefined;

  constructor(options: SdkOptions, now: () => number) {
    this.#options = options;
    this.#now = now;
    this.#sdk = createSdkClient(options);
  }

  async identify(): Promise<Bot> {
    const { bot } = expect(botSchema, await this.#get("/bot/v3/info"));
    return { appId: this.#options.appId, openId: bot.open_id, name: bot.app_name };
  }

  async send({ chatId, replyTo, uuid }: Envelope, payload: Payload): Promise<Receipt> {
    const body = { ...encode(payload), uuid };
    const { message } = this.#sdk.im;
    const answer = await this.#call((auth) =>
      replyTo
        ? message.reply({ path: { message_id: replyTo }, data: body }, auth)
        : message.create(
            {
              params: { receive_id_type: isPerson(chatId) ? "open_id" : "chat_id" },
              data: { ...body, receive_id: chatId },
            },
            auth,
          ),
    );
    const data = sentSchema.safeParse(answer).data?.data;
    if (!data) return { messageId: null, chatId: null, threadId: null, shownAt: null };
    return {
      messageId: data.message_id,
      chatId: data.chat_id,
      threadId: data.thread_id || null,
      shownAt: data.create_time || null,
    };
  }

  async editCard(messageId: string, card: Card): Promise<void> {
    const payload = { path: { message_id: messageId }, data: { content: JSON.stringify(card) } };
    await this.#call((auth) => this.#sdk.im.message.patch(payload, auth));
  }

  async upload(name: string, bytes: Buffer): Promise<string> {
    const data = { file_type: "stream", file_name: safeName(name), file: bytes } as const;
    return expect(uploadSchema, await this.#call((auth) => this.#sdk.im.file.create({ data }, auth))).file_key;
  }

  async uploadPicture(bytes: Buffer): Promise<string> {
    const data = { image_type: "message", image: bytes } as const;
    return expect(pictureSchema, await this.#call((auth) => this.#sdk.im.image.create({ data }, auth))).image_key;
  }

  history(envelope: Envelope, since: number): Promise<PastMessage[] | undefined> {
    return readHistory((path, params) => this.#get(path, params), this.#options.appId, envelope, since);
  }

  takeCallCount(): number {
    const count = this.#calls;
    this.#calls = 0;
    return count;
  }

  async describeGroup(chatId: string): ReturnType<Messenger["describeGroup"]> {
    const payload = { path: { chat_id: chatId }, params: { user_id_type: "open_id" } } as const;
    const { data } = expect(chatSchema, await this.#call((auth) => this.#sdk.im.chat.get(payload, auth)));
    return { name: data.name, ownerId: data.owner_id };
  }

  async membersOf(chatId: string): Promise<Member[]> {
    const path = `/im/v1/chats/${encodeURIComponent(chatId)}/members`;
    const members = await allPages(this.#get.bind(this), path, { member_id_type: "open_id" }, memberSchema);
    return members.map(({ member_id, name }) => ({ id: member_id, name }));
  }

  async read(messageId: string): Promise<ReadMessage> {
    return decodeItems(
      expect(readSchema, await this.#get(`/im/v1/messages/${encodeURIComponent(messageId)}`)).data.items,
    );
  }

  download(messageId: string, { key, type }: Resource, maxBytes: number): Promise<Buffer> {
    // The SDK puts path values in unencoded.
    const payload = { path: { message_id: messageId, file_key: encodeURIComponent(key) }, params: { type } };
    return this.#call(async (auth) => readDownload(await this.#sdk.im.messageResource.get(payload, auth), maxBytes));
  }

  #get(path: string, params?: object): Promise<unknown> {
    return this.#call((auth) => this.#sdk.request({ method: "GET", url: `/open-apis${path}`, params }, auth));
  }

  async #call<Result>(request: (auth: Auth) => Promise<Result>): Promise<Result> {
    const result = await this.#withToken(request);
    this.#calls++;
    return result;
  }

  async #withToken<Result>(request: (auth: Auth) => Promise<Result>): Promise<Result> {
    const auth = this.#authorize();
    try {
      return await request(await auth);
    } catch (error) {
      if (!isTokenRejected(error)) throw error;
      if (this.#token?.auth === auth) this.#token = undefined;
      return request(await this.#authorize());
    }
  }

  /** Callers that find no token share one request for it. */
  #authorize(): Promise<Auth> {
    if (this.#token && this.#now() < this.#token.renewAt) return this.#token.auth;
    const data = { app_id: this.#options.appId, app_secret: this.#options.appSecret };
    const auth = this.#sdk.auth.tenantAccessToken
      .internal({ data })
      .then((answer) => {
        const { tenant_access_token, expire } = expect(tokenSchema, answer);
        token.renewAt = this.#now() + expire * 1000 - TOKEN_MARGIN_MS;
        return loadSdk().withTenantToken(tenant_access_token);
      })
      .catch((error: MessengerError) => {
        this.#token = undefined;
        // The call that wanted the token was never made: it neither took effect nor was itself refused.
        throw new MessengerError(error.isPassing ? "busy" : "operator", error.message, error);
      });
    const token = { auth, renewAt: Number.POSITIVE_INFINITY };
    this.#token = token;
    return auth;
  }
}

function encode(payload: Payload): { msg_type: string; content: string } {
  if (payload.type === "card") return { msg_type: "interactive", content: JSON.stringify(payload.card) };
  const content = payload.type === "text" ? { text: payload.text } : { file_key: payload.key };
  return { msg_type: payload.type, content: JSON.stringify(content) };
}
