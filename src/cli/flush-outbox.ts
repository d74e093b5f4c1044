import { setTimeout as sleep } from "node:timers/promises";
import type { Arguments } from "../base/arguments.ts";
import { createLog } from "../base/log.ts";
import { getOutgoing, type Outgoing } from "../chat/outbound/outbox.ts";
import { Sender } from "../chat/outbound/sender.ts";
import { configuredClient } from "../feishu/client.ts";
import type { Runtime } from "../runtime.ts";
import { tryLock } from "../store/open.ts";
import { print, printError, type Shell } from "./command.ts";

const DEFAULT_WAIT_SECONDS = 30;

export function waitSecondsOf(args: Arguments): number {
  return args.number("wait", 0) ?? DEFAULT_WAIT_SECONDS;
}

/** Waits for these messages to go, says how each fared, and returns the exit code. */
export async function sendAndReport({ runtime, locale }: Shell, ids: number[], seconds: number): Promise<number> {
  const rows = (): Outgoing[] => ids.map((id) => getOutgoing(runtime.board, id));
  await flushOutbox(runtime, async (isSending) => {
    const deadline = Date.now() + (isSending ? seconds * 1000 : 0);
    while (rows().some(({ state }) => state === "pending") && Date.now() < deadline) await sleep(50);
  });
  for (const { state, messageId, error } of rows()) {
    if (state === "failed") printError(locale.text("cli.send_failed", { error: error ?? "" }));
    else if (state === "pending")
      print(locale.text(error ? "cli.queued_after_error" : "cli.queued", { error: error ?? "" }));
    else if (state !== "void") print(locale.text("cli.sent", { id: messageId ?? "" }));
  }
  return rows().some(({ state }) => state === "failed") ? 1 : 0;
}

/** Runs `wait` while the outbox is being sent: by the server if one is up, else by this process if it can. */
async function flushOutbox(runtime: Runtime, wait: (isSending: boolean) => Promise<void>): Promise<void> {
  const unlock = tryLock(runtime.home.lock);
  if (!unlock) return wait(true);
  try {
    const messenger = configuredClient(runtime);
    if (!messenger) return await wait(false);
    const sender = new Sender({ ...runtime, messenger, log: createLog("silent", []), appId: messenger.appId });
    sender.wake();
    await wait(true).finally(() => sender.stop());
  } finally {
    unlock();
  }
}
