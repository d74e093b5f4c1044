import { createHash } from "node:crypto";
import type { Chat, Person } from "../../src/playground/index.ts";
import { randomFrom } from "../support/random.ts";

export const PLANNER_GAVE_UP = "这次没能处理";
/** What people reply to an agent's question. The planner hears it, and has to pass it on. */
export const ANSWER = "给客户";

export type Dice = ReturnType<typeof diceFor>;

/** Each part has dice of its own, so that one's luck does not depend on when another rolls. */
export function diceFor(seed: number, part: string) {
  const next = randomFrom(1 + (createHash("sha256").update(`${seed} ${part}`).digest().readUInt32BE() % 2 ** 30));
  return {
    chance: (odds: number) => next() < odds,
    upTo: (most: number) => Math.floor(next() * most),
    pick: <Choice>(choices: readonly Choice[]) => choices[Math.floor(next() * choices.length)] as Choice,
  };
}

export interface Verdict {
  decision: "approve" | "reject" | "tweak";
  by: Person;
  version: number;
  at: number;
  /** The change that is asked for: a word that the crew copies into its work. */
  wish?: string;
  /** A click that got no answer is made again, and both may count. */
  times: number;
  /** Set for a reply. */
  messageId?: string;
  /** A click that was answered with success. */
  isConfirmed?: boolean;
}

/** What the people and the model did about one request. Nothing in it comes from the bot's database. */
export interface Request {
  /** Such as `R0017`. It is in the title, and so on every card. */
  name: string;
  kind: "write" | "serial" | "parallel" | "fanout" | "plan";
  chat: Chat;
  requester: Person;
  /** One for each stage. */
  signers: Person[];
  verdicts: Verdict[];
  /** The texts that the reviewer agent read and approved. */
  passed: Set<string>;
  /** The most times that one brief asked for each wish. */
  briefed: Map<string, number>;
  /** Runs while an author is in the middle of the next piece of work. */
  interruption?: () => Promise<void>;
}

export class Ledger {
  readonly requests = new Map<string, Request>();
  readonly counts: Record<string, number> = {};
  /** The bot is set up, so faults may be injected. */
  hasBegun = false;
  /** No more faults are injected. */
  isCalm = false;
  isOver = false;

  count(what: string) {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  requestIn(text: string) {
    return this.requests.get(/R\d{4,}/.exec(text)?.[0] ?? "");
  }
}

export const wishesIn = (text: string, { name }: Request): string[] =>
  text.match(new RegExp(`${name}W\\d\\d`, "g")) ?? [];
