import { Hono } from "hono";
import cron from "node-cron";
import { handlers } from "../handlers/index.ts";
import { Identity } from "./chat/identity.ts";
import { Inbox } from "./chat/inbox.ts";
import { createLookup } from "./chat/lookups.ts";
import { postNotices } from "./chat/notices.ts";
import { Router } from "./chat/router.ts";
import { Sender } from "./chat/sender.ts";
import type { ChatServices } from "./chat/voice.ts";
import { Archivist } from "./crew/archive.ts";
import { Dispatcher } from "./crew/dispatcher.ts";
import { staff } from "./crew/staffing.ts";
import { FeishuClient } from "./feishu/client.ts";
import { webhook } from "./feishu/webhook.ts";
import { listen } from "./http.ts";
import type { Log } from "./log.ts";
import type { Playground } from "./playground/index.ts";
import { Pump } from "./pump.ts";
import { credentialsOf, type Runtime } from "./runtime.ts";
import { tryLock } from "./store/open.ts";
import { Refusal } from "./store/refusal.ts";

export interface App {
  url: string;
  appId: string;
  /** Unset when the webhook's two secrets are not both configured. */
  webhookUrl: string | undefined;
  playground: Playground | undefined;
  /** Why Feishu could not be reached at start-up, if it could not. */
  feishuProblem: string | undefined;
  stop(): Promise<void>;
}

type Cleanup = () => unknown;
const WEBHOOK_PATH = "/feishu/webhook";

export async function startApp(runtime: Runtime, log: Log): Promise<App> {
  const cleanups: Cleanup[] = [];
  const stop = async (): Promise<void> => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  };
  try {
    return { ...(await wire(runtime, log, (cleanup) => cleanups.push(cleanup))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Parts are stopped in the reverse of the order in which they are handed to `onStop`. */
async function wire(runtime: Runtime, log: Log, onStop: (cleanup: Cleanup) => void): Promise<Omit<App, "stop">> {
  const { board, config, home, locales, roles } = runtime;
  if (!cron.validate(config.plans.resume_cron)) throw new Refusal("bad_cron", { value: config.plans.resume_cron });
  const unlock = tryLock(home.lock);
  if (!unlock) throw new Refusal("already_serving", { home: home.root });
  onStop(unlock);

  const playground = config.feishu.app_id === "" ? await openPlayground(runtime) : undefined;
  onStop(() => playground?.close());
  const feishu = {
    ...credentialsOf(config),
    ...(playground && { ...playground.credentials, domain: playground.domain }),
  };
  const { appId } = feishu;
  board.store.saveSetting("app_id", appId);

  const messenger = new FeishuClient(feishu, board.now);
  const identity = new Identity(board, messenger, log, appId);
  onStop(() => identity.stop());
  const sender = new Sender({ board, messenger, locales, log, appId });
  onStop(() => sender.stop());
  const crew = { ...runtime, log };
  const dispatcher = new Dispatcher(crew, staff({ ...runtime, appId, isPlayground: playground !== undefined }));
  onStop(() => dispatcher.stop());
  const archivist = new Archivist(crew);
  const inbox = new Inbox({ board, log, appId, lookUp: createLookup(board, messenger) });
  onStop(() => inbox.stop());

  let isReady = false;
  const hasWebhook = feishu.encryptKey !== "" && feishu.verificationToken !== "";
  const routes = new Hono()
    .get("/healthz", (c) => (isReady && identity.bot ? c.json({ status: "ok" }) : c.json({ status: "starting" }, 503)))
    .onError((error, c) => {
      log.error({ err: error, path: c.req.path }, "a request failed");
      return c.json({ error: "try again" }, 503);
    });
  if (hasWebhook) {
    routes.route(
      WEBHOOK_PATH,
      webhook({ ...feishu, maxBytes: config.limits.webhook_bytes, receive: (event) => inbox.receive(event) }),
    );
  }
  const listener = await listen(routes, config.server);
  onStop(() => listener.close());

  let chat: ChatServices | undefined;
  const meetBot = (): void => {
    if (!identity.bot || chat?.bot === identity.bot) return;
    chat = { board, locales, roles, timeZone: config.timezone, bot: identity.bot };
    inbox.handleWith(new Router(chat, handlers, config.limits.commands_per_minute));
  };
  const pump = new Pump(board.store, log, {
    meetBot,
    inbox: () => inbox.drain(),
    dispatcher: () => dispatcher.wake(),
    archive: () => archivist.archive(),
    notices: () => chat && postNotices(chat, log),
    sender: () => sender.wake(),
  });
  onStop(() => pump.stop());
  const sweep = cron.schedule(
    config.plans.resume_cron,
    () => {
      archivist.forgetFailures();
      pump.wake();
    },
    { timezone: config.timezone, noOverlap: true, suppressMissedWarning: true },
  );
  onStop(() => sweep.destroy());

  await identity.ask();
  const webhookUrl = hasWebhook ? listener.url + WEBHOOK_PATH : undefined;
  if (webhookUrl) await playground?.connect(webhookUrl);
  isReady = true;
  return { url: listener.url, appId, webhookUrl, playground, feishuProblem: identity.problem };
}

async function openPlayground({ config, home }: Runtime): Promise<Playground> {
  const { startPlayground } = await import("./playground/index.ts");
  return startPlayground({ language: config.language, stateDir: home.playground, rehearsal: config.model.url === "" });
}
