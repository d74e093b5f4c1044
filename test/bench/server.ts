import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Board } from "../../src/board/board.ts";
import { meetChat } from "../../src/board/chats.ts";
import { type Playground, startPlayground } from "../../src/playground/index.ts";
import { APP_ID, openBoard } from "../board/open-board.ts";
import { type Script, startModelServer } from "../support/model-server.ts";
import { type Env, serve } from "../support/program.ts";
import { databaseIn } from "./fixture.ts";

const HANG_MS = 30_000;
// Passed as arguments, since Node 20 refuses --cpu-prof in NODE_OPTIONS.
const NODE_FLAGS = process.env.BENCH_NODE_OPTIONS?.match(/\S+/g) ?? [];

interface Served {
  env: Env;
  board: Board;
  chatId: string;
  requester: string;
  playground: Playground;
  model: Awaited<ReturnType<typeof startModelServer>>;
  url: string;
  pid: number;
  startMs: number;
}

/** The built `serve` on an empty board. Its model and its Feishu are in this process, on loopback. */
export async function withServer<Result>(
  folder: string,
  script: Script,
  work: (served: Served) => Promise<Result>,
  { home = mkdtempSync(join(folder, "home-")), config = {}, isIdle = false } = {},
) {
  writeFileSync(join(home, "config.yaml"), JSON.stringify(config));
  const playground = await startPlayground({ language: "zh-CN", appId: APP_ID });
  const { feishu, credentials } = playground;
  const model = await startModelServer(script);
  const board = openBoard(databaseIn(home));
  meetChat(board, feishu.group.id, APP_ID);
  const env = {
    LARKCREW_HOME: home,
    FEISHU_DOMAIN: playground.domain,
    FEISHU_APP_ID: credentials.appId,
    FEISHU_APP_SECRET: credentials.appSecret,
    FEISHU_ENCRYPT_KEY: credentials.encryptKey,
    FEISHU_VERIFICATION_TOKEN: credentials.verificationToken,
    LARKCREW_MODEL_URL: model.url,
    LARKCREW_MODEL: "scripted",
  };
  let server: Awaited<ReturnType<typeof serve>> | undefined;
  try {
    feishu.limits.monthlyCalls = Number.POSITIVE_INFINITY;
    const start = performance.now();
    server = await serve(env, NODE_FLAGS);
    const about = {
      playground,
      model,
      url: server.url,
      pid: server.child.pid as number,
      startMs: performance.now() - start,
    };
    const result = await work({ ...about, env, board, chatId: feishu.group.id, requester: feishu.people[0].openId });
    const hasCards = isIdle || feishu.messages().some(({ fromBot }) => fromBot);
    assert(hasCards, "the server sent no cards, so it was measured without that work");
    return result;
  } finally {
    await server?.signal("SIGTERM");
    board.store.close();
    model.close();
    await playground.close();
  }
}

export async function until(isSo: () => unknown): Promise<void> {
  const deadline = Date.now() + HANG_MS;
  while (!isSo()) {
    assert(Date.now() < deadline, "the server has stopped making progress");
    await sleep(20);
  }
}
