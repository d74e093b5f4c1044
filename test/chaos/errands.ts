import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Chat, type ChatMessage, startPlayground } from "../../src/playground/index.ts";
import { openStore } from "../../src/store/open.ts";
import { startModelServer } from "../support/model-server.ts";
import { act, messageOf } from "../support/planner.ts";
import { Bot, envFor } from "./bot.ts";
import { diceFor, Ledger } from "./ledger.ts";
import { startRelay, unsteadyFeishu } from "./network.ts";

// Reminders and to-dos, typed or asked for in words, through one working day of kills and faults.

const MINUTE = 60_000;
const MORNING = Date.parse("2027-01-12T09:00+08:00");
/** The kills are spread over this much of the day, and all that was asked for is due by the later time. */
const DAY_MINUTES = { kills: 240, due: 480 };
const ERRANDS_A_LIFE = 3;
const PATIENCE_MS = 60_000;

interface Errand {
  /** Such as `E0017`. */
  name: string;
  chat: Chat;
  kind: "reminder" | "open to-do" | "closed to-do";
  command: string;
}

const timeOfDay = (time: number) => new Date(time + 480 * MINUTE).toISOString().slice(11, 16);

export async function runErrands({ seed, kills, home }: { seed: number; kills: number; home: string }) {
  const dice = diceFor(seed, "errands");
  const ledger = new Ledger();
  const errands: Errand[] = [];
  let skew = MORNING - Date.now();
  const now = () => Date.now() + skew;
  const playground = await startPlayground({
    language: "zh-CN",
    appId: "cli_00000000000000aa",
    retryDelaysMs: [],
    now,
  });
  const { feishu } = playground;
  Object.assign(feishu.limits, { urlCheckMs: 20_000, appCallsPerMinute: 1e6 });
  const model = await startModelServer(async (asked) => {
    await sleep(dice.upTo(300));
    return act(errands.find(({ name }) => messageOf(asked).includes(name))?.command ?? "");
  });
  mkdirSync(home, { recursive: true });
  writeFileSync(
    join(home, "config.yaml"),
    'feishu: { timeout_seconds: 3 }\nplans: { resume_cron: "* * * * * *" }\nlimits: { failed_runs: 100 }',
  );
  const bot = new Bot(envFor(home, playground, model.url));
  const relay = await startRelay(bot, ledger, diceFor(seed, "errands' relay"));
  const [from, owner] = feishu.people;
  const chats = Array.from({ length: 6 }, () => feishu.addGroup());
  const unheard = new Set<string>();
  const closed = new Set<Errand>();
  let onSend: (() => void) | undefined;
  feishu.intercept(
    unsteadyFeishu(ledger, diceFor(seed, "errands' Feishu"), async () => {
      if (!onSend) return;
      onSend();
      await bot.end("SIGKILL");
    }),
  );
  const shown = ({ name }: Errand) => feishu.messages().filter(({ fromBot, text }) => fromBot && text.includes(name));
  const say = async (saying) => unheard.add((await feishu.say({ ...saying, push: false })).id);

  async function ask() {
    const name = `E${String(errands.length + 1).padStart(4, "0")}`;
    const kind = dice.pick(["reminder", "reminder", "open to-do", "closed to-do"] as const);
    // A to-do that is to be closed is due after the day's end, so that its card is the only one.
    const when =
      kind === "closed to-do" ? "下周五" : `今天${timeOfDay(now() + (kind === "reminder" ? 90 : 210) * MINUTE)}`;
    const command = kind === "reminder" ? `/remind ${when} ${name}` : `/todo @${owner.name} ${name} --due ${when}`;
    const [chat, isInWords] = [dice.pick(chats), dice.chance(0.5)];
    errands.push({ name, chat, kind, command });
    ledger.count(`${kind}s ${isInWords ? "made by an act" : "typed"}`);
    await say({ from, chat, text: `@bot ${isInWords ? `帮我记一下 ${name}` : command}` });
  }

  /** Owners close what they have seen, and Feishu pushes whatever has not been acknowledged. */
  async function carryOn() {
    for (const errand of errands.filter((one) => one.kind === "closed to-do" && !closed.has(one))) {
      const card = shown(errand).find(({ buttons }) => buttons.includes("完成"));
      if (!card) continue;
      closed.add(errand);
      await say({ from: owner, chat: errand.chat, text: "完成", quote: card.id });
    }
    await Promise.all([...unheard].map(async (id) => (await feishu.redeliver(id)) === 200 && unheard.delete(id)));
  }

  function moveClock(minutes: number) {
    skew += Math.max(0, MORNING + minutes * MINUTE - now());
    bot.skewClock(skew);
  }

  async function calmUntil(minutes: number, isPending: (problem: string) => boolean) {
    moveClock(minutes);
    await bot.start();
    const giveUpAt = Date.now() + PATIENCE_MS;
    do await Promise.all([carryOn(), sleep(2000)]);
    while (Date.now() < giveUpAt && problems().some(isPending));
    await bot.end("SIGTERM");
  }

  function problems() {
    const store = openStore(join(home, "larkcrew.db"));
    const statuses = ({ name }: Errand) =>
      store.values<string>("SELECT status FROM tasks WHERE is_todo AND title = ?", name);
    const found = errands.flatMap((errand) =>
      [...check(errand, shown(errand), statuses(errand))].map(
        (problem) => `${problem} (${errand.name}, ${errand.kind})`,
      ),
    );
    store.close();
    return found;
  }

  try {
    moveClock(0);
    await bot.start();
    await playground.connect(relay.url);
    await bot.end("SIGTERM");
    ledger.hasBegun = true;
    for (let kill = 0; kill < kills && bot.accidents.length === 0; kill++) {
      moveClock((kill * DAY_MINUTES.kills) / kills);
      await bot.start();
      for (let count = 0; count < ERRANDS_A_LIFE; count++) await ask();
      await carryOn();
      await sleep(dice.upTo(2500));
      if (dice.chance(0.5)) await Promise.race([new Promise<void>((resolve) => (onSend = resolve)), sleep(1000)]);
      onSend = undefined;
      await bot.end("SIGKILL");
      ledger.count("kills among errands");
    }
    ledger.isCalm = true;
    await calmUntil(DAY_MINUTES.kills, (problem) => /^(lost|stranded)/.test(problem));
    await calmUntil(DAY_MINUTES.due, () => true);
    return {
      problems: [...bot.accidents, ...problems()].map((problem) => `errands: ${problem}`),
      counts: ledger.counts,
    };
  } finally {
    await bot.end("SIGKILL");
    writeFileSync(
      join(home, "chats.txt"),
      feishu
        .messages()
        .map(({ text }) => JSON.stringify(text))
        .join("\n"),
    );
    relay.close();
    model.close();
    await playground.close();
  }
}

function* check({ kind, chat }: Errand, shown: ChatMessage[], statuses: string[]) {
  const times = (words: string) => shown.filter(({ text }) => text.includes(words)).length;
  if (shown.some(({ chatId }) => chatId !== chat.id)) yield "leaked: it shows in another chat";
  const made = kind === "reminder" ? times("好的，") : statuses.length;
  if (made !== 1) yield `${made ? "twice" : "lost"}: it was made ${made} times`;
  if (kind === "closed to-do" && statuses[0] !== "done") yield "stranded: it is still open";
  if (times("快到期了") > 1) yield "twice: its nudge";
  const calls = kind === "reminder" ? shown.length - times("好的，") : times("到期还没完成");
  if (calls !== Number(kind !== "closed to-do")) yield `called ${calls} times when it fell due`;
}
