import assert from "node:assert/strict";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Board } from "../../src/board/board.ts";
import { meetChat } from "../../src/board/chats.ts";
import { startPlayground } from "../../src/playground/index.ts";
import { APP_ID, openBoard } from "../board/open-board.ts";
import { type Script, startModelServer } from "../support/model-server.ts";
import { type Env, serve } from "../support/program.ts";
import { databaseIn } from "./fixture.ts";

const HANG_MS = 30_000;

interface Served {
  env: Env;
  board: Board;
  chatId: string;
  requester: string;
}

/** The built `serve` on an empty board. Its model and its Feishu are in this process, on loopback. */
export async function withServer<Result>(folder: string, script: Script, work: (served: Served) => Promise<Result>) {
  const home = mkdtempSync(join(folder, "home-"));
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
    server = await serve(env);
    const result = await work({ env, board, chatId: feishu.group.id, requester: feishu.people[0].openId });
    const hasCards = feishu.messages(feishu.group).some(({ fromBot }) => fromBot);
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
