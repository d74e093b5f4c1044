import { Sender } from "../chat/sender.ts";
import { FeishuClient } from "../feishu/client.ts";
import { createLog } from "../log.ts";
import { credentialsOf, type Runtime } from "../runtime.ts";
import { tryLock } from "../store/open.ts";

/** Runs `wait` while the outbox is being sent: by the server if one is up, else by this process if it can. */
export async function flushOutbox(runtime: Runtime, wait: (isSending: boolean) => Promise<void>): Promise<void> {
  const { board, config, home, locales } = runtime;
  const unlock = tryLock(home.lock);
  if (!unlock) return wait(true);
  try {
    if (config.feishu.app_id === "") return await wait(false);
    const feishu = credentialsOf(config);
    const messenger = new FeishuClient(feishu, board.now);
    const sender = new Sender({ board, messenger, locales, log: createLog("silent", []), appId: feishu.appId });
    sender.wake();
    await wait(true).finally(() => sender.stop());
  } finally {
    unlock();
  }
}
