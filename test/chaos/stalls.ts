import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { unzipSync } from "fflate";
import { stringify } from "yaml";
import { type Chat, type ChatMessage, startPlayground } from "../../src/playground/index.ts";
import { backupsOf, soundCopy } from "../../src/store/backup.ts";
import { FileStore, sha256 } from "../../src/store/files.ts";
import { type Call, call, FILE, startModelServer } from "../support/model-server.ts";
import { runProgram, serve } from "../support/program.ts";
import { envFor } from "./bot.ts";

const APP_ID = "cli_00000000000000aa";
const RUN_MS = 10_000;
const PATIENCE_MS = 60_000;
const TEXT = "云雀笔记让团队把想法写在一处。\n\n";
/** Together they are about three times `limits.file_bytes`. */
const MANY_FILES = Array.from({ length: 302 }, (_, at): [string, string] => [`src/${at}.txt`, `${at} `.repeat(250)]);
const CONFIG = {
  feishu: { copies_kept: 2 },
  // With one failure allowed, a run that the outage timed out would block its task.
  limits: { run_minutes: RUN_MS / 60_000, failed_runs: 1, file_bytes: 100_000 },
};

/** Meets, one after another, the faults that could leave work waiting in silence. Stops at the first that does. */
export async function runStalls(home: string) {
  const playground = await startPlayground({ language: "zh-CN", appId: APP_ID });
  const otherApp = await startPlayground({ language: "zh-CN", appId: "cli_00000000000000bb" });
  const { feishu } = playground;
  Object.assign(feishu.limits, { urlCheckMs: 20_000, answerMs: 20_000, documentsPerFolder: 2 });
  let work: [path: string, content: string][] | undefined;
  const model = await startModelServer(({ isReview }) => {
    if (!work) return { status: 503, message: "injected" };
    if (isReview) return call("kanban_approve", { comment: "可以" });
    const writes = work.map(([path, content]): Call => ["write_file", { path, content }]);
    return { calls: [...writes, ["kanban_complete", { summary: "好了" }]] };
  });
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "config.yaml"), stringify(CONFIG));
  const [env, otherEnv] = [envFor(home, playground, model.url), envFor(home, otherApp, model.url)];
  let bot = await serve(env);
  const [from] = feishu.people;

  async function seen(chat: Chat, words: string) {
    for (const giveUpAt = Date.now() + PATIENCE_MS; Date.now() < giveUpAt; await sleep(100)) {
      const message = feishu.messages(chat).find(({ text }) => text.includes(words));
      if (message) return message;
    }
    throw new Error(`no "${words}" came after: ${feishu.messages(chat).at(-1)?.text}`);
  }
  async function ask(words = "版 · 待审核") {
    const chat = feishu.addGroup();
    await feishu.say({ from, chat, text: "@bot /write 方案" });
    return [chat, await seen(chat, words)] as const;
  }
  async function approve(chat: Chat, card: ChatMessage) {
    await feishu.say({ from, chat, text: "通过", quote: card.id });
    await seen(chat, "已交付");
    return feishu.messages(chat).flatMap(({ file, createTime }) => (file && createTime > card.createTime ? file : []));
  }

  const faults: Record<string, () => Promise<void>> = {
    async "outages longer than a run"() {
      work = undefined;
      const [chat] = await ask("模型服务暂时不可用");
      await sleep(RUN_MS * 1.5);
      work = [[FILE, TEXT]];
      await approve(chat, await seen(chat, "版 · 待审核"));
    },

    async "changes of app id"() {
      work = undefined;
      const [chat, live] = await ask("模型服务暂时不可用");
      const ref = /T\d+/.exec(live.text)?.[0] ?? "";
      await bot.signal("SIGKILL");
      work = [[FILE, TEXT]];
      bot = await serve(otherEnv);
      const show = await runProgram(["kanban", "show", ref], otherEnv);
      const doctor = await runProgram(["doctor"], otherEnv);
      await bot.signal("SIGTERM");
      for (const [name, { stdout }] of Object.entries({ show, doctor, serve: bot.output }))
        if (!stdout.includes(APP_ID) || !stdout.includes("换回"))
          throw new Error(`${name} gives no cause or no way out: ${stdout}`);
      bot = await serve(env);
      await playground.connect(`${bot.url}/feishu/webhook`);
      await approve(chat, await seen(chat, "版 · 待审核"));
    },

    async "damaged files met by a daily backup"() {
      const [text, backups] = ["每人每月 29 元。\n", join(home, "other-disk")];
      const backUp = () => runProgram(["backup", backups, "--daily", "1"], env);
      work = [[FILE, text]];
      const [chat, card] = await ask();
      const sound = await backUp();
      if (sound.code !== 0) throw new Error(`the backup of a sound home failed: ${sound.stderr}`);
      writeFileSync(new FileStore(join(home, "objects")).pathOf(sha256(text)), text.replace("29", "92"));
      // Backups are named by the second.
      await sleep(1000);
      const { code, stderr } = await backUp();
      if (code !== 1 || !stderr.includes(FILE)) throw new Error(`the backup ended with ${code}, saying: ${stderr}`);
      if (!backupsOf({ backups }).some((path) => soundCopy(join(path, "objects"), sha256(text))))
        throw new Error("no backup holds a sound copy");
      const delivered = (await approve(chat, card)).map(({ bytes }) => bytes.toString()).join();
      if (delivered !== text) throw new Error(`people got ${JSON.stringify(delivered)}`);
    },

    async "deliveries too large for one zip"() {
      work = MANY_FILES;
      const zips = await approve(...(await ask()));
      if (zips.length < 2 || zips.length > 10) throw new Error(`${zips.length} files were sent`);
      const unzipped = Object.assign({}, ...zips.map(({ bytes }) => unzipSync(bytes)));
      const lost = MANY_FILES.filter(([path, content]) => Buffer.from(unzipped[path] ?? "").toString() !== content);
      if (lost.length > 0) throw new Error(`the zips lack ${lost.length} files`);
    },

    async "full folders of reading copies"() {
      work = [[FILE, TEXT.repeat(400)]];
      for (let copy = 1; copy <= feishu.limits.documentsPerFolder + 1; copy++) {
        const [chat, card] = await ask();
        if (!card.buttons.includes("查看全文")) throw new Error(`review ${copy} has no reading copy`);
        await approve(chat, card);
      }
    },
  };

  const counts: Record<string, number> = {};
  try {
    await playground.connect(`${bot.url}/feishu/webhook`);
    for (const [name, meet] of Object.entries(faults)) {
      counts[name] = 1;
      const problem = await meet().catch((error: Error) => `stalls: ${name}: ${error.message}`);
      if (problem) return { problems: [problem], counts };
    }
    return { problems: [], counts };
  } finally {
    await bot.signal("SIGKILL");
    writeFileSync(join(home, "bot.log"), bot.output.stderr);
    model.close();
    await Promise.all([playground.close(), otherApp.close()]);
  }
}
