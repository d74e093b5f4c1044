import { readFileSync } from "node:fs";
import type { ModelMessage } from "ai";
import { checkFileSize } from "../board/board.ts";
import { spendOfRun, type Usage } from "../board/budgets.ts";
import type { ToolContext } from "../crew/tools/tool.ts";
import type { BotClient } from "./bot-client.ts";
import { Hashes } from "./folder-sync.ts";
import type { FileEntry, Reply, Report } from "./protocol.ts";

const FILES_AT_ONCE = 8;

type Step = { id: number; messages: ModelMessage[]; state: { isFirst?: boolean } };

/** Keeps the bot up to date with a worker's run: its files, steps, spending and sources go ahead of each report. */
export class Uplink {
  news = "";
  readonly #bot: BotClient;
  readonly #context: ToolContext;
  readonly #hashes: Hashes;
  /** The bot's folder, as far as we know. */
  readonly #theirs = new Map<string, string>();
  readonly #fetched = new Set<string>();
  #reported = {
    number: 0,
    stepId: 0,
    usage: { inputTokens: 0, outputTokens: 0, cachedTokens: 0, cost: null } as Usage,
  };
  #queue: Promise<unknown> = Promise.resolve();

  constructor(bot: BotClient, context: ToolContext) {
    this.#bot = bot;
    this.#context = context;
    this.#hashes = new Hashes(context.workspace);
  }

  async fetch(files: FileEntry[]): Promise<void> {
    const wanted = files.filter(({ name }) => !this.#fetched.has(name));
    await inBatches(wanted, async ({ name, hash }) => {
      this.#context.workspace.write(name, await this.#bot.file("GET", name));
      this.#fetched.add(name);
      this.#theirs.set(name, hash);
    });
  }

  /** One at a time, in order. */
  report(action: Report["action"]): Promise<Reply> {
    const reply = this.#queue.then(() => this.#send(action));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  async #send(action: Report["action"]): Promise<Reply> {
    const { board, run } = this.#context;
    // Work cannot be handed in without its files. Any other report only saves them, so a file too large need not stop it.
    const isHandingIn = action.kind === "call" || action.kind === "prose";
    await this.#pushFiles().catch((error: unknown) => (isHandingIn ? Promise.reject(error) : undefined));
    const steps = board.store.all<Step>("SELECT * FROM steps WHERE id > ? ORDER BY id", this.#reported.stepId);
    const [usage, before] = [spendOfRun(board, run.id), this.#reported.usage];
    const number = this.#reported.number + 1;
    const report: Report = {
      number,
      action,
      steps: steps.map(({ messages, state }) => ({
        messages: messages.filter(hasNoPicture),
        isFirst: state.isFirst === true,
      })),
      usage: {
        inputTokens: usage.inputTokens - before.inputTokens,
        outputTokens: usage.outputTokens - before.outputTokens,
        cachedTokens: usage.cachedTokens - before.cachedTokens,
        cost: usage.cost === null ? null : Math.max(0, usage.cost - (before.cost ?? 0)),
      },
      sources: board.store.all("DELETE FROM sources RETURNING url, state"),
      renders: board.store.all("DELETE FROM renders RETURNING *"),
    };
    this.#reported = { number, stepId: steps.at(-1)?.id ?? this.#reported.stepId, usage };
    const reply = await this.#bot.json<Reply>("POST", "/report", report);
    this.news = [this.news, reply.news].filter(Boolean).join("\n\n");
    if (reply.news !== "") await this.fetch(reply.attachments);
    return reply;
  }

  async #pushFiles(): Promise<void> {
    const { board, workspace } = this.#context;
    const ours = new Map(this.#hashes.list().map(({ name, hash }) => [name, hash]));
    await inBatches(
      [...this.#theirs.keys()].filter((name) => !ours.has(name)),
      async (name) => {
        await this.#bot.file("DELETE", name);
        this.#theirs.delete(name);
      },
    );
    await inBatches(
      [...ours].filter(([name, hash]) => this.#theirs.get(name) !== hash),
      async ([name, hash]) => {
        const bytes = readFileSync(workspace.pathOf(name));
        checkFileSize(board, { name, size: bytes.length });
        await this.#bot.file("PUT", name, bytes);
        this.#theirs.set(name, hash);
      },
    );
  }
}

/** A saved picture names a file that only the worker has. */
function hasNoPicture({ role, content }: ModelMessage): boolean {
  return role !== "user" || typeof content === "string" || content.every(({ type }) => type !== "image");
}

async function inBatches<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  for (let at = 0; at < items.length; at += FILES_AT_ONCE)
    await Promise.all(items.slice(at, at + FILES_AT_ONCE).map(work));
}
