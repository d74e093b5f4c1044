import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parse, stringify } from "yaml";
import { startApp } from "../../src/app.ts";
import { createLog } from "../../src/base/log.ts";
import { startPlayground } from "../../src/playground/index.ts";
import { locate, openRuntime } from "../../src/runtime.ts";

export type Variables = Record<string, string | undefined>;
export type Room = Awaited<ReturnType<typeof openRoom>>;

/** A bot of its own in `home`, in a playground's group, with the owner's models and roles but for those that are `scripted`. */
export async function openRoom(variables: Variables, home: string, scripted?: { url: string; roles: string[] }) {
  const { env, home: own } = locate(variables, process.cwd());
  const clock = { skew: 0, now: () => Date.now() + clock.skew };
  const playground = await startPlayground({ language: "zh-CN", now: clock.now });
  const settings = existsSync(join(own.root, "config.yaml"))
    ? parse(readFileSync(join(own.root, "config.yaml"), "utf8"))
    : {};
  const providers = { ...settings?.providers, ...(scripted && { script: { url: scripted.url, key: "none" } }) };
  const fixed = { access: undefined, queue: undefined, language: "zh-CN", timezone: "Asia/Shanghai" };
  mkdirSync(join(home, "roles"), { recursive: true });
  writeFileSync(
    join(home, "config.yaml"),
    stringify({ ...settings, providers, ...fixed, plans: { resume_cron: "* * * * * *" } }),
  );
  if (existsSync(join(own.root, "roles"))) cpSync(join(own.root, "roles"), join(home, "roles"), { recursive: true });
  for (const role of scripted?.roles ?? [])
    writeFileSync(join(home, "roles", `${role}.md`), "---\nmodel: script:crew\n---\n");
  const { appId, appSecret, encryptKey, verificationToken } = playground.credentials;
  const local = {
    FEISHU_APP_ID: appId,
    FEISHU_APP_SECRET: appSecret,
    FEISHU_ENCRYPT_KEY: encryptKey,
    FEISHU_VERIFICATION_TOKEN: verificationToken,
    FEISHU_DOMAIN: playground.domain,
    FEISHU_CONNECTION_MODE: "webhook",
    LARKCREW_HOME: home,
    LARKCREW_HOST: "127.0.0.1",
    LARKCREW_PORT: "0",
  };
  const runtime = await openRuntime(locate({ ...env, ...local }, home), clock.now);
  const { board } = runtime;
  const app = await startApp(runtime, createLog("silent", []));
  await playground.connect(app.webhookUrl);
  const { feishu } = playground;
  const until = async (find) => {
    for (let found = find(); ; found = find()) {
      if (found) return found;
      const hold = board.store.get("SELECT reason_json FROM holds")?.reason;
      if (hold) throw new Error(`The model cannot be used: ${hold.detail ?? hold.kind}`);
      await sleep(20);
    }
  };
  return {
    board,
    feishu,
    clock,
    until,
    say: (text: string, more = {}) => feishu.say({ from: feishu.people[0], text, ...more }),
    shown: (words: string) =>
      until(() => feishu.messages().findLast(({ fromBot, text }) => fromBot && text.includes(words))),
    isQuiet: () =>
      feishu.undelivered === 0 &&
      !board.store.value(
        "SELECT 1 FROM inbox WHERE state IN ('pending', 'waiting') UNION SELECT 1 FROM outbox WHERE state = 'pending'",
      ),
    async close() {
      await app.stop();
      await playground.close();
      board.store.close();
    },
  };
}
