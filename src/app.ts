import { Hono } from "hono";
import { routePath } from "hono/route";
import cron from "node-cron";
import { handlers } from "../handlers/index.ts";
import { listen } from "./base/http.ts";
import type { Log } from "./base/log.ts";
import { Refusal } from "./base/refusal.ts";
import { findChat } from "./board/chats.ts";
import type { ChatServices } from "./chat/chat-text.ts";
import { Inbox } from "./chat/inbound/inbox.ts";
import { createLookup } from "./chat/inbound/lookups.ts";
import { Router } from "./chat/inbound/router.ts";
import { Names } from "./chat/names.ts";
import { checkCrons } from "./config/crons.ts";
import { Engine } from "./engine/engine.ts";
import { createClient } from "./feishu/client.ts";
import { checkAppId, FeishuSocket } from "./feishu/events/socket.ts";
import { webhook } from "./feishu/events/webhook.ts";
import { metricsRoutes } from "./metrics/routes.ts";
import { endpointNamed } from "./models/endpoints.ts";
import type { Playground } from "./playground/index.ts";
import { proxyFor } from "./proxy/rule.ts";
import { credentialsOf, type Runtime } from "./runtime.ts";
import { tryLock } from "./store/open.ts";
import { checkAtStart } from "./store/start-check.ts";
import { Upkeep } from "./upkeep/upkeep.ts";
import { WebBoard } from "./web/mount.ts";

export interface App {
  url: string;
  appId: string;
  /** Unset on the long connection, and when the webhook's two secrets are not both configured. */
  webhookUrl: string | undefined;
  /** Set when events come over the long connection. */
  socket: Pick<FeishuSocket, "problem"> | undefined;
  playground: Playground | undefined;
  /** Why Feishu could not be reached at start-up, if it could not. */
  feishuProblem: string | undefined;
  /** Resolves, with the reason to stop, only if the database turns out to be damaged. */
  damaged: Promise<Refusal>;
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
  const { board, config, home } = runtime;
  checkCrons(config);
  // A proxy address that cannot be used is refused now, and not in the middle of somebody's task.
  for (const url of [endpointNamed(config, "")?.url, config.search.url, config.images.url])
    if (url) proxyFor(config.proxy, url);
  const unlock = tryLock(home.lock);
  if (!unlock) throw new Refusal("already_serving", { home: home.root });
  onStop(unlock);
  const finishCheck = checkAtStart(board.store);

  const playground = config.feishu.app_id === "" ? await openPlayground(runtime) : undefined;
  onStop(() => playground?.close());
  const feishu = {
    ...credentialsOf(config),
    ...(playground && {
      ...playground.credentials,
      domain: playground.domain,
      mode: config.feishu.connection_mode || "webhook",
    }),
  };
  const { appId } = feishu;
  if (feishu.mode === "websocket") checkAppId(appId);
  board.store.saveSetting("app_id", appId);

  const messenger = createClient(feishu, board.now);
  const names = new Names(runtime, messenger);
  const inbox = new Inbox({ board, log, appId, lookUp: createLookup(runtime, messenger) });
  let routedFor: ChatServices | undefined;
  const receive = (chat: ChatServices): void => {
    if (chat !== routedFor) inbox.handleWith(new Router(chat, handlers, config.limits.commands_per_minute));
    routedFor = chat;
    inbox.drain();
  };
  const web = new WebBoard(runtime, (chatId) => names.refresh(chatId));
  const workers = config.queue.url === "" ? undefined : new (await import("./remote/pool.ts")).WorkerPool(runtime, log);
  onStop(() => workers?.stop());
  const engine = new Engine(runtime, log, {
    messenger,
    isPlayground: playground !== undefined,
    receive,
    commands: handlers.commands,
    workers,
    afterCommit: () => web.changes.look(),
  });
  onStop(() => engine.stop());
  onStop(() => inbox.stop());

  const socket =
    feishu.mode === "websocket"
      ? new FeishuSocket({ ...feishu, log, receive: (event) => inbox.receive(event) })
      : undefined;
  onStop(() => socket?.stop());

  let isReady = false;
  const isConnected = (): boolean => isReady && !socket?.problem && engine.identity?.bot !== undefined;
  const hasWebhook = !socket && feishu.encryptKey !== "" && feishu.verificationToken !== "";
  const routes = new Hono()
    .get("/healthz", (c) => {
      if (isReady && socket?.problem) return c.json({ status: "disconnected", reason: socket.problem }, 503);
      return isConnected() ? c.json({ status: "ok" }) : c.json({ status: "starting" }, 503);
    })
    .onError((error, c) => {
      log.error({ err: error, route: routePath(c) }, "a request failed");
      return c.json({ error: "try again" }, 503);
    });
  if (hasWebhook) {
    routes.route(
      WEBHOOK_PATH,
      webhook({ ...feishu, maxBytes: config.limits.webhook_bytes, receive: (event) => inbox.receive(event) }),
    );
  }
  routes.route("/", metricsRoutes({ board, appId, token: config.metrics.token, isConnected }));
  if (workers) routes.route("/worker", workers.routes);
  routes.route("/", engine.runEndpoint.routes).route("/", web.routes);
  const listener = await listen(routes, config.server);
  engine.runEndpoint.serverUrl = listener.url;
  onStop(() => listener.close());
  onStop(() => web.stop());
  board.store.saveSetting("served_at", listener.url);

  const every = (expression: string, job: () => unknown): void => {
    const run = async (): Promise<unknown> => job();
    const options = { timezone: config.timezone, noOverlap: true, suppressMissedWarning: true };
    const task = cron.schedule(
      expression,
      () => run().catch((err) => log.error({ err }, "a scheduled job failed")),
      options,
    );
    onStop(() => task.destroy());
  };
  every(config.plans.resume_cron, () => engine.sweep());
  every("* * * * *", () => engine.keepTime());
  const upkeep = new Upkeep(runtime, log, appId);
  onStop(() => upkeep.stop());
  every(config.workspace.gc_cron, () => upkeep.run());

  await engine.identity?.ask();
  engine.sweep();
  const webhookUrl = hasWebhook ? listener.url + WEBHOOK_PATH : undefined;
  if (webhookUrl) await playground?.connect(webhookUrl);
  await socket?.start();
  if (socket) await playground?.connectSockets();
  isReady = true;
  const checking = new AbortController();
  onStop(() => checking.abort());
  const damaged = new Promise<Refusal>((resolve) => {
    finishCheck(checking.signal).catch((err: unknown) => {
      if (err instanceof Refusal) resolve(err);
      else if (!checking.signal.aborted) log.error({ err }, "could not check the database's pages");
    });
  });
  return { url: listener.url, appId, webhookUrl, socket, playground, damaged, feishuProblem: engine.identity?.problem };
}

async function openPlayground({ board, config, home }: Runtime): Promise<Playground> {
  const { startPlayground } = await import("./playground/index.ts");
  return startPlayground({
    language: config.language,
    chatLanguage: (chatId) => findChat(board, chatId)?.language,
    stateDir: home.playground,
    rehearsal: endpointNamed(config, "") === undefined,
  });
}
