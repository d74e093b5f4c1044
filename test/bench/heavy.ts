import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { livingProcesses } from "../../src/crew/runners/external/processes.ts";
import { type Asked, type Call, call, type Script } from "../support/model-server.ts";
import { type Benchmark, type Finding, ms } from "./benchmark.ts";
import { usageOf } from "./load.ts";
import { withServer } from "./server.ts";

const MOST_ACK_MS = 250;
const MOST_GROWTH = 12;
const PATIENCE_MS = 240_000;

const times = (count: number, text: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => text(at)).join("");
const docx = (markdown: string): Call => ["make_docx", { path: "a.docx", markdown }];
const shell = (command: string): Call => ["run_command", { command }];
const smallFiles = (count: number) =>
  shell(
    `node -e 'for (let n = 0; n < ${count}; n++) { fs.mkdirSync("d" + (n % 100), { recursive: true }); fs.writeFileSync("d" + (n % 100) + "/" + n + ".txt", "${randomBytes(4).toString("hex")}" + n) }'`,
  );

interface Row {
  command: string;
  requests?: number;
  /** What the author does before it hands in. `scale` is 1 or 10. */
  act(scale: number, site: string): Call;
}

const ROWS: Record<string, Row> = {
  "a 1,500-question quiz as DOCX": {
    command: "/write",
    act: (scale) => docx(times(1500 * scale, (at) => `**第 ${at} 题** 哪项正确？\n\n1. 甲\n2. 乙\n3. 丙\n4. 丁\n\n`)),
  },
  "a 5,000 × 8 table as DOCX": {
    command: "/write",
    act: (scale) =>
      docx(
        `${"|列".repeat(8)}|\n${"|-".repeat(8)}|\n${times(5000 * scale, (row) => `${times(8, (at) => `|${row * at}`)}|\n`)}`,
      ),
  },
  "eight fetches of a 370 KB table page": {
    command: "/research",
    requests: 8,
    act: (scale, site) => ["fetch_url", { url: `${site}/${2400 * scale}` }],
  },
  "3,000 small files": { command: "/code", act: (scale) => smallFiles(3000 * scale) },
  "10,000 small files": { command: "/code", act: (scale) => smallFiles(10_000 * scale) },
  "34 MB in 302 files, zipped": {
    command: "/code",
    act: (scale) => shell(`for n in $(seq 302); do head -c ${118_000 * scale} /dev/urandom > $n.bin; done`),
  },
  "60,000 spaces in a tool call": {
    command: "/write",
    act: (scale) => ["write_file", `{"path": "a.md", "content": "甲"${" ".repeat(60_000 * scale)}`],
  },
  "`**注意：` 2,200 times": {
    command: "/write",
    act: (scale) => ["write_file", { path: "a.md", content: "**注意：".repeat(2200 * scale) }],
  },
};

/** CPU time of the server and its pool, and their peak memory, as far as sampling sees them. Linux only. */
function meter(pid: number) {
  const cpuMs = new Map<number, number>();
  const before = usageOf(pid).cpuMs;
  let megabytes = 0;
  const sample = () => {
    let sum = 0;
    for (const one of livingProcesses().filter((each) => each.pid === pid || each.parent === pid)) {
      try {
        const usage = usageOf(one.pid);
        cpuMs.set(one.pid, Math.max(usage.cpuMs, cpuMs.get(one.pid) ?? 0));
        // A process that is ending reports no memory.
        sum += usage.rss || 0;
      } catch {
        // It has just ended.
      }
    }
    megabytes = Math.max(megabytes, sum);
  };
  return { sample, read: () => ({ cpuMs: [...cpuMs.values()].reduce((a, b) => a + b, -before), megabytes }) };
}

/** Takes each row, in a chat of its own, from the command to the last delivered file, while another chat keeps talking. */
async function measure(folder: string, rows: Row[], scale: number) {
  const site = createServer(({ url = "" }, response) => {
    const row = (at: number) => `<tr>${times(8, (cell) => `<td>数据${at * cell}</td>`)}</tr>`;
    response.setHeader("content-type", "text/html").end(`<table>${times(Number(url.slice(1)), row)}</table>`);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  const acts = rows.map((row) => row.act(scale, `http://127.0.0.1:${(site.address() as AddressInfo).port}`));
  const refusals = new Set<string>();
  const script: Script = ({ isReview, step, brief, lastResult }: Asked) => {
    if (isReview) return call("kanban_approve", { comment: "可以" });
    const act = acts[Number(/第(\d+)行/.exec(brief)?.[1])];
    if (step === 0 && act) return { calls: [act] };
    if (/^(Error|UNREAD)/.test(lastResult)) refusals.add(lastResult.slice(0, 100));
    return step < 2 ? call("kanban_complete", { summary: "好了" }) : call("kanban_block", { reason: "太大了" });
  };
  const config = { concurrency: 16, fetch: { allow_private: ["127.0.0.1"] }, sandbox: { allow_unsandboxed: true } };
  const work: Parameters<typeof withServer>[2] = async ({ playground, url, pid, board, chatId }) => {
    const { feishu } = playground;
    await playground.connect(`${url}/feishu/webhook`);
    const count = (where: string) => board.store.value<number>(`SELECT count(*) FROM ${where}`);
    const approved = new Set<number>();
    const settle = async (tasks: number, onRound = () => {}) => {
      const deadline = Date.now() + PATIENCE_MS;
      const isBusy = () =>
        count("tasks WHERE status IN ('done', 'blocked')") < tasks ||
        count("outbox WHERE state = 'pending'") > 0 ||
        count("archives WHERE paths_json IS NULL") > 0;
      for (let quiet = 0; quiet < 5; quiet = isBusy() ? 0 : quiet + 1) {
        if (Date.now() > deadline)
          assert.fail(`the work did not end; the last message was: ${feishu.messages().at(-1)?.text}`);
        onRound();
        await sleep(50);
        const sql = `SELECT outbox.id, outbox.chat_id, tasks.id AS task_id FROM outbox JOIN tasks USING (request_id)
          WHERE purpose = 'review' AND state = 'sent'`;
        for (const card of board.store.all<{ id: number; chatId: string; taskId: number }>(sql)) {
          const chat = chats.find(({ id }) => id === card.chatId);
          if (!chat || approved.has(card.id)) continue;
          approved.add(card.id);
          await feishu.say({ from, chat, text: `@bot /approve T${card.taskId}` });
        }
      }
    };
    const [from] = feishu.people;
    const chats = [feishu.group, ...rows.map(() => feishu.addGroup())];
    // A first request loads the model's library, which is a cost of starting and not of the row.
    await feishu.say({ from, text: "@bot /write 热身" });
    await settle(1);
    const usage = meter(pid);
    const about = JSON.stringify({ url, credentials: playground.credentials, chatId });
    const talker = fork(join(import.meta.dirname, "talker.ts"), [about], { execArgv: ["--import", "tsx"] });
    const acks: number[] = [];
    try {
      await once(talker, "message");
      talker.on("message", (time: number) => acks.push(time));
      let [tasks, rounds] = [1, 0];
      for (const [at, { command, requests = 1 }] of rows.entries())
        for (let n = 0; n < requests; n++, tasks++)
          await feishu.say({ from, chat: chats[at + 1], text: `@bot ${command} 第${at}行 ${n}` });
      await settle(tasks, () => {
        if (rounds++ % 4 === 0) usage.sample();
      });
      assert(talker.connected && acks.length > 0, "the other chat stopped talking");
    } finally {
      talker.kill();
    }
    usage.sample();
    assert.equal(count("outbox WHERE state = 'failed'"), 0, "a message could not be sent");
    return { slowest: Math.max(...acks), ...usage.read(), refusal: [...refusals].join(" ") };
  };
  try {
    return (await withServer(folder, script, work, { config })) as Record<"slowest" | "cpuMs" | "megabytes", number> & {
      refusal: string;
    };
  } finally {
    site.close();
  }
}

/** `BENCH_ROW` picks the rows whose names hold it. */
const chosen = Object.entries(ROWS).filter(([name]) => name.includes(process.env.BENCH_ROW ?? ""));
const measured = new Map<Row, ReturnType<typeof measure>>();

function atUsualSize(folder: string, row: Row) {
  if (!measured.has(row)) measured.set(row, measure(folder, [row], 1));
  return measured.get(row) as ReturnType<typeof measure>;
}

export const heavy: Benchmark = {
  title: "another chat's slowest acknowledgement while heavy work goes from command to delivery",
  async run(folder) {
    const findings: Finding[] = [];
    const add = (name: string, { slowest, refusal }: Awaited<ReturnType<typeof measure>>) =>
      findings.push({
        figures: `${name}: ${ms(slowest)}${refusal && `; the agent was told "${refusal}"`}`,
        target: `at most ${MOST_ACK_MS} ms`,
        isMet: slowest <= MOST_ACK_MS,
      });
    for (const [name, row] of chosen) add(name, await atUsualSize(folder, row));
    if (chosen.length > 1)
      add(
        "all at once",
        await measure(
          folder,
          chosen.map(([, row]) => row),
          1,
        ),
      );
    return findings;
  },
};

export const tenfold: Benchmark = {
  title: "CPU time and peak memory of the same work at ten times its size, pool included",
  async run(folder) {
    const findings: Finding[] = [];
    for (const [name, row] of chosen) {
      const [usual, large] = [await atUsualSize(folder, row), await measure(folder, [row], 10)];
      const [time, memory] = [large.cpuMs / usual.cpuMs, large.megabytes / usual.megabytes];
      findings.push({
        figures: `${name}: ${ms(usual.cpuMs)} and ${usual.megabytes.toFixed(0)} MB, then ${time.toFixed(1)} and ${memory.toFixed(1)} times that${large.refusal && `; the agent was told "${large.refusal}"`}`,
        target: `at most ${MOST_GROWTH} times`,
        isMet: Math.max(time, memory) <= MOST_GROWTH,
      });
    }
    return findings;
  },
};
