import { setTimeout as sleep } from "node:timers/promises";
import type { ChatMessage, LocalFeishu, Person } from "../../src/playground/index.ts";
import type { Bot } from "./bot.ts";
import { ANSWER, type Dice, diceFor, type Ledger, PLANNER_GAVE_UP, type Request, type Verdict } from "./ledger.ts";

export type Room = Pick<Request, "chat" | "requester" | "signers">;

const KINDS = ["write", "write", "write", "write", "write", "write", "serial", "parallel", "fanout", "plan"] as const;
const BUTTONS = { approve: "通过", reject: "驳回", tweak: "修改" };
const WORDS = { approve: "通过", reject: "驳回 ", tweak: "改 " };
/** From this version on, everybody approves. */
const LAST_ARGUED = 3;

/** The chats' members. They act on what they see and repeat only what visibly failed, so what the bot loses stays lost. */
export class People {
  /** How many of them are in the middle of something. */
  busy = 0;
  readonly #seen = new Set<string>();
  readonly #cards = new Map<string, ChatMessage>();
  readonly #commands = new Map<string, Request>();
  readonly #turns = new Map<Request, Promise<unknown>>();
  readonly #stranger: Person;
  readonly #feishu: LocalFeishu;
  readonly #bot: Bot;
  readonly #ledger: Ledger;
  readonly #seed: number;
  readonly #dice: Dice;

  constructor(feishu: LocalFeishu, bot: Bot, ledger: Ledger, seed: number) {
    this.#feishu = feishu;
    this.#bot = bot;
    this.#ledger = ledger;
    this.#seed = seed;
    this.#dice = diceFor(seed, "people");
    this.#stranger = feishu.addPerson("路人");
  }

  ask(rooms: Room[]) {
    const name = `R${String(this.#ledger.requests.size + 1).padStart(4, "0")}`;
    const dice = diceFor(this.#seed, name);
    const [room, kind] = [dice.pick(rooms), dice.pick(KINDS)];
    const request: Request = { ...room, name, kind, verdicts: [], passed: new Set(), briefed: new Map() };
    this.#ledger.requests.set(name, request);
    this.#ledger.count(`requests: ${kind}`);
    this.#command(request, dice.upTo(1000));
  }

  #command(request: Request, afterMs: number) {
    const { kind, name, requester, chat } = request;
    const text = `@bot /${kind === "write" || kind === "plan" ? kind : `flow ${kind}`} ${name}`;
    this.#inTurn(request, async () => {
      await sleep(afterMs);
      const command = await this.#feishu.say({ from: requester, chat, text, push: false });
      this.#commands.set(command.id, request);
      await this.#push(command);
    });
  }

  see(message: ChatMessage) {
    const { id, text, buttons, parentId = "" } = message;
    const turnedAway = text.includes(PLANNER_GAVE_UP) && this.#commands.get(parentId);
    if (turnedAway) {
      this.#commands.delete(parentId);
      this.#ledger.count("plans asked for again");
      return this.#command(turnedAway, 0);
    }
    const next = /(\w+ 第 \d+ 版)已通过上一级审核/.exec(text)?.[1];
    const card = next ? this.#cards.get(next) : message;
    const request = card && this.#ledger.requestIn(card.text);
    if (!request || this.#seen.has(id) || (!next && buttons.length === 0)) return;
    this.#seen.add(id);
    const version = Number(/第 (\d+) 版 · 待审核/.exec(card.text)?.[1]);
    if (version) this.#cards.set(`${/[TP]\d+/.exec(card.text)?.[0]} 第 ${version} 版`, card);
    this.#inTurn(request, async () => {
      if (version) return this.#judge(request, card, version, next ? 1 : 0);
      const label = ["开始", "重试", "再来一轮"].find((known) => buttons.includes(known));
      if (label !== "开始") this.#ledger.count("blocks answered");
      if (label) return this.#click(request.requester, card, label);
      return this.#push(await this.#feishu.say({ from: request.requester, text: ANSWER, quote: id, push: false }));
    });
  }

  #inTurn(request: Request, act: () => Promise<unknown>) {
    this.busy++;
    const turn = (this.#turns.get(request) ?? Promise.resolve())
      .then(act)
      .catch((error) => this.#ledger.isOver || this.#bot.accidents.push(`${request.name}'s people are stuck: ${error}`))
      .finally(() => this.busy--);
    this.#turns.set(request, turn);
  }

  async #judge(request: Request, card: ChatMessage, version: number, stage: number) {
    const dice = diceFor(this.#seed, `${request.name} ${version} ${stage}`);
    const signer = request.signers[stage] as Person;
    const give = (decision: Verdict["decision"], by = signer, byClick = dice.chance(0.5)) =>
      this.#give(request, card, { decision, by, version, at: Date.now(), times: 1 }, byClick);
    if (dice.chance(0.1)) await give("approve", this.#stranger);
    const moves = ["approve", "approve", "approve", "approve", "approve", "twice", "race", "race", "reject", "tweaks"];
    const move = version < LAST_ARGUED ? dice.pick(moves) : "approve";
    this.#ledger.count(`verdicts: ${move}`);
    if (move === "approve" || move === "reject") return give(move);
    if (move === "twice") return Promise.all([give("approve", signer, true), give("approve", signer, false)]);
    if (move === "race") return Promise.all([give("reject", request.signers[0]), give("approve")]);
    // The second tweak takes the task from a run that is about to hand in, and which must then change nothing.
    const working = new Promise<() => void>((resolve) => {
      request.interruption = () => new Promise((goOn) => resolve(goOn));
    });
    await give("tweak");
    const goOn = await Promise.race([working, sleep(20_000, undefined, { ref: false })]);
    request.interruption = undefined;
    await give("tweak", signer, false);
    goOn?.();
  }

  async #give(request: Request, card: ChatMessage, verdict: Verdict, byClick: boolean) {
    const { decision, by } = verdict;
    const number = String(request.verdicts.push(verdict)).padStart(2, "0");
    if (decision !== "approve") verdict.wish = `${request.name}W${number}`;
    const step = decision === "reject" && request.kind === "fanout" ? "探子 " : "";
    if (byClick) {
      const form = verdict.wish ? { reason: step + verdict.wish } : undefined;
      return void Object.assign(verdict, await this.#click(by, card, BUTTONS[decision], form));
    }
    const text = WORDS[decision] + step + (verdict.wish ?? "");
    const reply = await this.#feishu.say({ from: by, text, quote: card.id, push: false });
    verdict.messageId = reply.id;
    await this.#push(reply);
  }

  /** Feishu never retries a click, so a person who sees an error presses again. */
  async #click(from: Person, card: ChatMessage, label: string, form?: Record<string, string>) {
    for (let times = 1; ; times++) {
      await this.#botIsUp();
      const { toast, error } = await this.#feishu.click({ from, messageId: card.id, label, form, asSeen: card });
      if (!error && !toast?.content.includes("稍后再点")) return { times, isConfirmed: toast?.type === "success" };
      await sleep(200);
    }
  }

  /** Feishu's part: pushes until it is acknowledged, and sometimes once more, under a new event id. */
  async #push({ id }: ChatMessage) {
    do await this.#botIsUp();
    while ((await this.#feishu.redeliver(id)) !== 200);
    this.#ledger.count("messages acknowledged");
    if (!this.#dice.chance(0.15)) return;
    this.#ledger.count("events repeated");
    setTimeout(() => this.#ledger.isOver || this.#feishu.redeliver(id), this.#dice.upTo(3000)).unref();
  }

  async #botIsUp() {
    while (!this.#bot.url && !this.#ledger.isOver) await sleep(20 + this.#dice.upTo(200));
    if (this.#ledger.isOver) throw new Error("the run is over");
  }
}
