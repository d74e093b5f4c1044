import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { startApp } from "../../src/app.ts";
import { createLog } from "../../src/base/log.ts";
import { type Chat, type ChatMessage, type Person, startPlayground } from "../../src/playground/index.ts";
import { locate, openRuntime } from "../../src/runtime.ts";
import { openStore } from "../../src/store/open.ts";
import { type Script, startModelServer } from "./model-server.ts";
import { type Env, runProgram, serve } from "./program.ts";
import { tempFolder } from "./temp.ts";

export const APP_ID = "cli_00000000000000aa";
/** A name that no DNS knows. Only a test's own proxy can map it to the playground. */
export const FEISHU_ALIAS = "feishu.test";
export const MODEL_KEY = "sk-a-test-key-that-must-stay-secret";

export const TRANSPORTS = ["webhook", "websocket"] as const;

export interface WorldOptions {
  /** How events reach the bot. Default: the webhook. */
  transport?: (typeof TRANSPORTS)[number];
  /** With `false`, the test calls `start` itself. */
  started?: boolean;
  /** Runs the built program in a process of its own, which can be killed. */
  built?: boolean;
  script?: Script;
  config?: object;
  env?: Record<string, string>;
  /** Runs on the home before the first start. */
  prepare?: (home: string) => void;
}

export type World = Awaited<ReturnType<typeof startWorld>>;
type Saying = {
  from?: Person;
  chat?: Chat;
  quote?: ChatMessage;
  inThread?: string;
  createTime?: number;
  push?: boolean;
};

export function until<Value>(find: () => Value | undefined | false | null) {
  return vi.waitUntil(find, { timeout: 30_000, interval: 15 }) as Promise<Value>;
}

/** A bot with Feishu credentials, a local Feishu that plays its tenant, and a scripted model. */
export async function startWorld(options: WorldOptions = {}) {
  const home = tempFolder();
  const clock = { skew: 0, now: () => Date.now() + clock.skew };
  const playground = await startPlayground({
    language: "zh-CN",
    appId: APP_ID,
    alias: FEISHU_ALIAS,
    now: clock.now,
    retryDelaysMs: Array(100).fill(100),
  });
  const { feishu, credentials } = playground;
  Object.assign(feishu.limits, { urlCheckMs: 20_000, answerMs: 20_000 });
  const model = await startModelServer(options.script);
  // Page pictures cost a launch of LibreOffice for every document, so a test asks for them.
  writeFileSync(join(home, "config.yaml"), stringify({ page_pictures: false, ...options.config }));
  options.prepare?.(home);
  const env: Env = {
    LARKCREW_HOME: home,
    LARKCREW_PORT: "0",
    FEISHU_DOMAIN: playground.domain,
    FEISHU_APP_ID: credentials.appId,
    FEISHU_APP_SECRET: credentials.appSecret,
    ...(options.transport !== "websocket" && {
      FEISHU_ENCRYPT_KEY: credentials.encryptKey,
      FEISHU_VERIFICATION_TOKEN: credentials.verificationToken,
    }),
    LARKCREW_MODEL_URL: model.url,
    LARKCREW_MODEL_KEY: MODEL_KEY,
    LARKCREW_MODEL: "scripted",
    ...options.env,
  };
  const store = openStore(join(home, "larkcrew.db"));
  let bot: Awaited<ReturnType<typeof startBuilt>> | undefined;
  onTestFinished(async () => {
    await playground.close();
    await bot?.kill();
    model.close();
    store.close();
  });

  const [requester, colleague] = feishu.people;
  const fromBot = (chat: Chat = feishu.group) => feishu.messages(chat).filter((message) => message.fromBot);
  const find = (words: string[], chat?: Chat) =>
    until(() => fromBot(chat).findLast(({ text }) => words.every((word) => text.includes(word))));
  const say = (text: string, { from = requester, quote, ...rest }: Saying = {}) =>
    feishu.say({ from, text, quote: quote?.id, ...rest });
  const isQuiet = (table: string, condition: string) =>
    !store.value(`SELECT 1 FROM ${table} WHERE ${condition} LIMIT 1`);
  const hasAnswered = () =>
    feishu.undelivered === 0 &&
    isQuiet("inbox", "state IN ('pending', 'waiting')") &&
    isQuiet("events", `id > ${store.setting("cursor:notices") ?? 0}`) &&
    isQuiet("outbox", "state = 'pending'");

  const world = {
    home,
    env,
    clock,
    playground,
    feishu,
    model,
    store,
    requester,
    colleague,
    fromBot,
    say,
    bot: () => bot as NonNullable<typeof bot>,
    async start() {
      bot = options.built ? await startBuilt(env) : await startInProcess(env, clock.now);
      if (options.transport === "websocket") {
        if (playground.sockets.peers.length > 0) await playground.connectSockets();
      } else if (env.FEISHU_ENCRYPT_KEY && env.FEISHU_VERIFICATION_TOKEN)
        await playground.connect(`${bot.url}/feishu/webhook`);
    },
    async restart() {
      await bot?.kill();
      await world.start();
    },
    cli: (...args: string[]) => runProgram(args, env),
    /** The bot's latest message that has all these words, once there is one. */
    message: (...words: string[]) => find(words),
    messageIn: (chat: Chat, ...words: string[]) => find(words, chat),
    review: (ref = "T1", version = 1, chat?: Chat) => find([`${ref} `, `第 ${version} 版 · 待审核`], chat),
    deliveries: (chat?: Chat) => fromBot(chat).filter(({ text }) => text.includes("交付 · 第")),
    files: (chat?: Chat) => fromBot(chat).flatMap(({ file }) => (file ? [[file.name, file.bytes.toString()]] : [])),
    /** Says something and returns the bot's answers to it, which may be none. */
    async ask(text: string, saying?: Saying) {
      const asked = await say(text, saying);
      await world.answered();
      const all = feishu.messages();
      // In a thread every answer points at the root.
      const isAnswer = ({ parentId, threadId }: ChatMessage) =>
        asked.threadId ? threadId === asked.threadId : parentId === asked.id;
      const after = all
        .slice(all.findIndex(({ id }) => id === asked.id))
        .filter((message) => message.fromBot && isAnswer(message));
      return after.map((message) => message.text).join("\n");
    },
    async write(title = "产品介绍", saying?: Saying) {
      const asked = await say(`@bot /write ${title}`, saying);
      const id = await until(() =>
        store.value(
          "SELECT tasks.id FROM tasks JOIN requests ON requests.id = request_id WHERE message_id = ?",
          asked.id,
        ),
      );
      return world.review(`T${id}`, 1, saying?.chat);
    },
    click: (message: ChatMessage, label: string, form?: Record<string, string>, from = requester) =>
      feishu.click({ from, messageId: message.id, label, form, asSeen: message }),
    /** Everything that was said has been handled and answered. Agents may still be working. */
    answered: () => until(() => store.db.transaction(hasAnswered)()),
    /** Nothing more will happen without a person. */
    settled: () =>
      until(() =>
        store.db.transaction(
          () =>
            hasAnswered() &&
            isQuiet("tasks", "run_id IS NOT NULL OR (lane IS NOT NULL AND assignee NOT LIKE '@%')") &&
            isQuiet("outbox", "state = 'stale'") &&
            isQuiet("archives", "paths_json IS NULL"),
        )(),
      ),
    status: (id = 1) => store.value<string>("SELECT status FROM tasks WHERE id = ?", id),
    comments: (id = 1) =>
      store
        .all<{ kind: string; body: string }>("SELECT * FROM comments WHERE task_id = ?", id)
        .map(({ kind, body }) => `${kind}: ${body}`),
    archived: () => filesUnder(join(home, "workspace/files")),
  };
  if (options.started !== false) await world.start();
  return world;
}

export function filesUnder(root: string) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path, "utf8")]));
}

async function startBuilt(env: Env) {
  const { url, output, signal, child } = await serve(env);
  return {
    url,
    pid: child.pid as number,
    log: () => output.stdout + output.stderr,
    kill: () => signal("SIGKILL") as Promise<unknown>,
    stop: () => signal("SIGTERM") as Promise<unknown>,
  };
}

async function startInProcess(env: Env, now: () => number) {
  const runtime = await openRuntime(locate(env, env.LARKCREW_HOME), now);
  const lines: string[] = [];
  // No secrets are given to the log here, so tests see whether any would have reached it.
  const app = await startApp(runtime, createLog("debug", [], { write: (line) => void lines.push(line) }));
  const stop = async (): Promise<unknown> => {
    await app.stop();
    return runtime.board.store.close();
  };
  return { url: app.url, pid: process.pid, log: () => lines.join(""), kill: stop, stop };
}
