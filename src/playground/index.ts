import { z } from "zod";
import { isLanguage } from "../base/text/locale.ts";
import { Gateway } from "./api/gateway.ts";
import { PLAYGROUND_APP_ID } from "./identity.ts";
import { LocalFeishu } from "./local-feishu.ts";
import { EventQueue } from "./push/event-queue.ts";
import { LongConnection } from "./push/long-connection.ts";
import { Webhook } from "./push/webhook.ts";
import { createApp, LOOPBACK, listen } from "./server.ts";
import { RETRY_DELAYS_MS } from "./tenant/settings.ts";
import { Store } from "./tenant/store.ts";
import { type Credentials, Tenant } from "./tenant/tenant.ts";
import { type Language, loadTexts } from "./texts.ts";
import { pageRoutes } from "./web/routes.ts";

export type { CallName } from "./api/endpoint.ts";
export type { Fault } from "./api/gateway.ts";
export type { ChatMessage } from "./content/message.ts";
export type { Chat, Person } from "./tenant/directory.ts";
export type { CloudDocument } from "./tenant/documents.ts";
export { MINIMUM_SCOPES } from "./tenant/settings.ts";
export { type Credentials, type Language, LocalFeishu };

export interface PlaygroundOptions {
  language: Language;
  /** What `/lang` has set in a chat, which the page then follows. */
  chatLanguage?: (chatId: string) => string | null | undefined;
  /** Keeps messages, uploads, undelivered events and secrets across restarts. */
  stateDir?: string;
  /** Default: the last port if it is free, so that an open page finds its way back. */
  port?: number;
  appId?: string;
  /** Makes the page say that a rehearsal model plays the roles. */
  rehearsal?: boolean;
  /** Feishu's clock: message times, token and card lifetimes, the `uuid` hour and the rate limits. */
  now?: () => number;
  retryDelaysMs?: number[];
  /** One more host name to answer to, for a client that comes through a proxy. */
  alias?: string;
}

export interface Playground {
  /** What the SDK takes as `domain`. */
  domain: string;
  /** The chat page's address, token included. */
  pageUrl: string;
  credentials: Credentials;
  feishu: LocalFeishu;
  /** Checks the URL as Feishu's console does, then pushes the events that are still undelivered. */
  connect(webhookUrl: string): Promise<void>;
  sockets: LongConnection;
  /** Chooses the long connection instead. As in Feishu's console, a client has to be online. */
  connectSockets(): Promise<void>;
  close(): Promise<void>;
}

/** Starts a local Feishu and its chat page on a loopback port. */
export async function startPlayground(options: PlaygroundOptions): Promise<Playground> {
  const texts = loadTexts(options.language);
  const store = new Store(options.stateDir);
  try {
    const tenant = new Tenant(store, options.appId ?? PLAYGROUND_APP_ID, texts.names, options.now ?? Date.now);
    const events = new EventQueue(store, options.retryDelaysMs ?? RETRY_DELAYS_MS);
    const gateway = new Gateway(tenant);
    const feishu = new LocalFeishu(tenant, gateway, events);
    const app = createApp(options.alias);
    const sockets = new LongConnection(tenant);
    app.route("/callback/ws", sockets.routes);
    app.route("/open-apis", gateway.routes);
    const { language, chatLanguage, rehearsal = false } = options;
    const languageOf = (chatId: string): Language =>
      [chatId, tenant.directory.group.id].map((id) => chatLanguage?.(id)).find(isLanguage) ?? language;
    app.route("/", pageRoutes(tenant, feishu, { languageOf, rehearsal }));

    const ports = store.table("port", z.int());
    const server = await listen(app, { required: options.port, preferred: ports.get("last") });
    server.onUpgrade((request, socket, head) => sockets.upgrade(request, socket, head));
    const domain = `http://${LOOPBACK}:${ports.set("last", server.port)}`;
    tenant.origin = domain;
    return {
      domain,
      pageUrl: `${domain}/?token=${tenant.pageToken}`,
      credentials: tenant.credentials,
      feishu,
      async connect(webhookUrl) {
        const webhook = new Webhook(tenant, webhookUrl);
        await webhook.check();
        await events.connect(webhook);
      },
      sockets,
      async connectSockets() {
        if (sockets.peers.length === 0)
          throw new Error("The long connection cannot be chosen while no client is online");
        await events.connect(sockets);
      },
      async close() {
        events.close();
        sockets.close();
        await server.close();
        store.close();
      },
    };
  } catch (error) {
    store.close();
    throw error;
  }
}
