import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { unzipSync } from "fflate";
import { livingProcesses, signalProcess, startOf } from "../../src/crew/runners/external/processes.ts";
import { startPlayground } from "../../src/playground/index.ts";
import { type Call, call, type Script, startModelServer } from "../support/model-server.ts";
import { serve } from "../support/program.ts";
import { envFor } from "./bot.ts";
import { diceFor } from "./ledger.ts";

const CHATS = 4;
const FILES = 20;
const PATIENCE_MS = 180_000;

/** Each request needs the pool to make, collect, lay, zip and archive. A call that fails is made again. */
const busyCrew: Script = ({ isReview, task }) => {
  if (isReview) return call("kanban_approve", { comment: "可以" });
  const writes = Array.from(
    { length: FILES },
    (_, at): Call => ["write_file", { path: `src/${at}.txt`, content: `${task} ${at}` }],
  );
  return {
    calls: [
      ["make_docx", { path: "a.docx", markdown: `# ${task}` }],
      ...writes,
      ["kanban_complete", { summary: "好了" }],
    ],
  };
};

/** Kills the pool's processes, and now and then the bot above them, until each chat has had its delivery. */
export async function runPoolChaos({ seed, kills, home }: { seed: number; kills: number; home: string }) {
  const dice = diceFor(seed, "pool");
  const playground = await startPlayground({
    language: "zh-CN",
    appId: "cli_00000000000000aa",
    retryDelaysMs: Array(200).fill(300),
  });
  const { feishu } = playground;
  Object.assign(feishu.limits, { urlCheckMs: 20_000, answerMs: 20_000 });
  const model = await startModelServer(busyCrew);
  mkdirSync(join(home, "tmp"), { recursive: true });
  // This many faults in a row would otherwise end, rightly, in a question to a person.
  writeFileSync(join(home, "config.yaml"), "limits: { failed_runs: 100 }");
  const start = async () => {
    const started = await serve({ ...envFor(home, playground, model.url), TMPDIR: join(home, "tmp") });
    await playground.connect(`${started.url}/feishu/webhook`);
    return started;
  };
  let bot = await start();
  const pool = () => livingProcesses().filter(({ parent }) => parent === bot.child.pid);
  const counts = { "pool processes killed": 0, "kills above a live pool": 0, "zips delivered whole": 0 };
  const problems: string[] = [];
  const [from] = feishu.people;
  const chats = Array.from({ length: CHATS }, () => feishu.addGroup());
  const zipsIn = (chat) => feishu.messages(chat).flatMap(({ file }) => (file?.name.endsWith(".zip") ? file : []));
  const approved = new Set<string>();
  try {
    for (const chat of chats) await feishu.say({ from, chat, text: "@bot /write 方案" });
    const deadline = Date.now() + PATIENCE_MS;
    for (let done = 0; chats.some((chat) => zipsIn(chat).length < 2) && Date.now() < deadline; ) {
      await sleep(dice.upTo(1500));
      for (const chat of chats) {
        const card = feishu.messages(chat).find(({ text }) => text.includes("版 · 待审核"));
        if (card && !approved.has(card.id)) await feishu.say({ from, chat, text: "通过", quote: card.id });
        if (card) approved.add(card.id);
      }
      const processes = pool();
      if (done >= kills || processes.length === 0) continue;
      if (++done % 5 > 0) {
        signalProcess(dice.pick(processes).pid, "SIGKILL");
        counts["pool processes killed"]++;
        continue;
      }
      await bot.signal("SIGKILL");
      counts["kills above a live pool"]++;
      bot = await start();
      const orphans = () => processes.filter(({ pid, started }) => startOf(pid) === started);
      for (let tries = 0; tries < 100 && orphans().length > 0; tries++) await sleep(100);
      if (orphans().length > 0) problems.push("pool: a process outlived the bot");
    }
    for (const chat of chats) {
      const [reviewed, delivered, again] = zipsIn(chat);
      if (!delivered || again)
        problems.push(`pool: ${zipsIn(chat).length} zips, after: ${feishu.messages(chat).at(-1)?.text}`);
      else if (!delivered.bytes.equals(reviewed.bytes))
        problems.push(`pool: ${delivered.name} is not what was reviewed`);
      else if (Object.keys(unzipSync(delivered.bytes)).length <= FILES)
        problems.push(`pool: ${delivered.name} lacks files`);
      else counts["zips delivered whole"]++;
    }
    for (let tries = 0; tries < 300 && pool().length > 0; tries++) await sleep(100);
    if (pool().length > 0) problems.push("pool: processes are still kept after 30 idle seconds");
    const code = await bot.signal("SIGTERM");
    if (code !== 0) problems.push(`pool: the bot ended with ${code}: ${bot.output.stderr.slice(-600)}`);
    return { problems, counts };
  } finally {
    await bot.signal("SIGKILL");
    model.close();
    await playground.close();
  }
}
