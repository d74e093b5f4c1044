import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { type LocalFeishu, type Playground, startPlayground } from "../../src/playground/index.ts";
import { startModelServer } from "../support/model-server.ts";
import { Bot, envFor } from "./bot.ts";
import { checkChats, checkHome } from "./checks.ts";
import { unsteadyCrew } from "./crew.ts";
import { diceFor, Ledger, type Request } from "./ledger.ts";
import { startRelay, stuckUpload, unsteadyFeishu } from "./network.ts";
import { People, type Room } from "./people.ts";

export interface Trial {
  seed: number;
  requests: number;
  kills: number;
  /** An empty folder. Afterwards it also holds `bot.log` and `chats.txt`. */
  home: string;
  /** The folder of DWP's schemas, if it is at hand. */
  schemas?: string;
  onProgress?: (line: string) => void;
}

const CHATS = 12;
const LONGEST_LIFE_MS = 1500;
const LONGEST_WARM_UP_MS = 5000;
/** After the last kill, the run ends when Feishu has heard nothing for this long, and in any case after the longer time. */
const PATIENCE_MS = { silence: 45_000, inAll: 600_000 };

export async function runChaos({ seed, requests, kills, home, schemas, onProgress }: Trial) {
  const ledger = new Ledger();
  const playground = await startPlayground({ language: "zh-CN", appId: "cli_00000000000000aa", retryDelaysMs: [] });
  const { feishu } = playground;
  // Feishu's quotas are lifted, since weeks of a team's work happen here in minutes.
  Object.assign(feishu.limits, { urlCheckMs: 20_000, appCallsPerMinute: 1e6, monthlyCalls: 1e9 });
  const model = await startModelServer(unsteadyCrew(ledger, seed));
  const bot = new Bot(prepareHome(home, playground, model.url));
  const relay = await startRelay(bot, ledger, diceFor(seed, "relay"));
  const people = new People(feishu, bot, ledger, seed);
  const dice = diceFor(seed, "kills");
  let lastHeardAt = 0;
  let onSend: (() => void) | undefined;
  const stuck = stuckUpload(ledger);
  feishu.intercept(stuck.intercept);
  feishu.intercept(
    unsteadyFeishu(ledger, diceFor(seed, "feishu"), async (message) => {
      lastHeardAt = Date.now();
      if (message.text.includes("交付 · 第")) delivered.add(message.id);
      people.see(message);
      if (!onSend || message.edits > 0) return;
      onSend();
      await bot.end("SIGKILL");
    }),
  );
  const delivered = new Set<string>();

  async function liveAndDie(setsClockBack: boolean) {
    const moment = dice.pick(["in start-up", "as a send is accepted", "at random", "at random", "at random"]);
    const share = dice.upTo(1000) / 1000;
    model.requests.length = 0;
    const started = bot.start();
    if (moment === "in start-up") await Promise.race([started, sleep(share * bot.startUpMs)]);
    else {
      await started;
      // The model's library loads on first use. On a busy machine, a life timed from the start would hold no work.
      const giveUpAt = Date.now() + LONGEST_WARM_UP_MS;
      while (model.requests.length === 0 && Date.now() < giveUpAt) await sleep(10);
      await sleep(share * LONGEST_LIFE_MS);
    }
    if (setsClockBack) {
      bot.skewClock(-3_600_000);
      ledger.count("clock set back an hour");
      await sleep(300);
    }
    if (moment === "as a send is accepted")
      await Promise.race([new Promise<void>((resolve) => (onSend = resolve)), sleep(LONGEST_LIFE_MS)]);
    onSend = undefined;
    await bot.end("SIGKILL");
    ledger.count(`kills ${moment}`);
  }

  /** Asks for help in the chat of the stuck upload, which then recovers. Speaking to the bot also ends its back-off. */
  async function isHeardPastUpload({ chat, requester: from }: Request) {
    const isAnswered = async () => {
      const { id } = await feishu.say({ from, chat, text: "@bot /help", push: false });
      for (const giveUpAt = Date.now() + PATIENCE_MS.silence; Date.now() < giveUpAt; await sleep(500)) {
        if (feishu.messages(chat).some(({ parentId }) => parentId === id)) return true;
        await feishu.redeliver(id);
      }
      return false;
    };
    const isHeard = await isAnswered();
    stuck.recover();
    await isAnswered();
    return isHeard;
  }

  try {
    await bot.start();
    await playground.connect(relay.url);
    const rooms = await openRooms(feishu);
    await bot.end("SIGTERM");
    ledger.hasBegun = true;
    for (let kill = 1; kill <= kills && bot.accidents.length === 0; kill++) {
      while (ledger.requests.size < (requests * kill) / kills) people.ask(rooms);
      await liveAndDie(kill === Math.ceil(kills / 2));
      if (kill % 20 === 0) onProgress?.(`${kill} kills, ${ledger.requests.size} asked, ${delivered.size} delivered`);
    }
    ledger.counts["delivered before the last kill"] = delivered.size;
    ledger.isCalm = true;
    await bot.start();
    if (!stuck.request) stuck.recover();
    const isMuted = stuck.request !== undefined && !(await isHeardPastUpload(stuck.request));
    const calmAt = Date.now();
    const isWaiting = () =>
      Date.now() - Math.max(calmAt, lastHeardAt) < PATIENCE_MS.silence && Date.now() - calmAt < PATIENCE_MS.inAll;
    const isSettled = () =>
      people.busy === 0 &&
      Date.now() - lastHeardAt > 1000 &&
      !checkChats(ledger, feishu.messages()).some((problem) => /^(stranded|stale|lost: the command)/.test(problem));
    while (bot.accidents.length === 0 && isWaiting() && !isSettled()) await sleep(500);
    const code = await bot.end("SIGTERM");
    if (code !== 0) bot.accidents.push(`SIGTERM ended it with ${code}`);
    ledger.counts.delivered = delivered.size;
    const problems = [
      ...bot.accidents.map((accident) => `accident: ${accident}`),
      ...(isMuted ? ["muted: /help got no answer behind a failing upload"] : []),
      ...checkChats(ledger, feishu.messages()),
      ...checkHome(ledger, home, schemas),
    ];
    return { problems, counts: ledger.counts };
  } finally {
    ledger.isOver = true;
    await bot.end("SIGKILL");
    writeFileSync(join(home, "bot.log"), bot.log);
    const lines = feishu.messages().map(({ id, parentId, text }) => JSON.stringify({ id, parentId, text }));
    writeFileSync(join(home, "chats.txt"), lines.join("\n"));
    relay.close();
    model.close();
    await playground.close();
  }
}

function prepareHome(home: string, playground: Playground, modelUrl: string) {
  const config = {
    concurrency: 16,
    feishu: { timeout_seconds: 3 },
    model: { stall_seconds: 3 },
    limits: { commands_per_minute: 100_000 },
  };
  writeFileSync(join(home, "config.yaml"), stringify(config));
  return envFor(home, playground, modelUrl);
}

/** Every third group signs in two stages. */
async function openRooms(feishu: LocalFeishu) {
  const [lead, boss] = [feishu.addPerson("组长"), feishu.addPerson("总监")];
  const rooms: Room[] = Array.from({ length: CHATS }, (_, at) => {
    const requester = feishu.people[at % 2] as Room["requester"];
    const chat = feishu.addGroup({ ownerId: requester.openId });
    return { chat, requester, signers: at % 3 === 0 ? [lead, boss] : [requester] };
  });
  const staged = rooms.filter(({ signers }) => signers.length > 1);
  for (const { chat, requester } of staged)
    await feishu.say({ from: requester, chat, text: "@bot /reviewers @组长 然后 @总监" });
  for (let tries = 0; staged.some(({ chat }) => feishu.messages(chat).length < 2); tries++) {
    if (tries > 600) throw new Error("The bot did not answer /reviewers");
    await sleep(50);
  }
  return rooms;
}
