import { readFileSync, statSync } from "node:fs";
import type { ModelMessage } from "ai";
import { Refusal } from "../base/refusal.ts";
import { checkFileSize } from "../board/board.ts";
import { takeRenders } from "../board/review/renders.ts";
import { spendOfRun } from "../board/runs/budgets.ts";
import { stepsOf } from "../board/runs/steps.ts";
import { BOARD_TOOLS } from "../crew/tools/index.ts";
import type { ToolContext } from "../crew/tools/tool.ts";
import { type BotClient, RunLost } from "./bot-client.ts";
import { Hashes, isExecutable, setExecutable } from "./folder-sync.ts";
import type { FileEntry, Reply, Report } from "./protocol.ts";

const FILES_AT_ONCE = 8;

/** Keeps the bot up to date with a worker's run: its files, steps, spending and sources go ahead of each report. */
export class Uplink {
  news = "";
  readonly #bot: BotClient;
  readonly #context: ToolContext;
  readonly #hashes: Hashes;
  /** The bot's folder, as far as we know. */
  readonly #theirs = new Map<string, FileEntry>();
  #reported = { number: 0, stepId: 0 };
  #queue: Promise<unknown> = Promise.resolve();

  constructor(bot: BotClient, context: ToolContext) {
    this.#bot = bot;
    this.#context = context;
    this.#hashes = new Hashes(context.workspace);
  }

  async fetch(files: FileEntry[]): Promise<void> {
    const { workspace } = this.#context;
    const wanted = files.filter(({ name }) => !this.#theirs.has(name));
    await inBatches(wanted, async (file) => {
      workspace.write(file.name, await this.#bot.file("GET", file.name));
      const path = workspace.pathOf(file.name);
      if (file.isExecutable) setExecutable(path, true);
      // As this disk has it: one that knows no modes must not undo the bot's.
      this.#theirs.set(file.name, { ...file, isExecutable: isExecutable(path) });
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
    const needsFiles = action.kind === "call" ? BOARD_TOOLS[action.name]?.needsFiles : action.kind === "prose";
    await this.#pushFiles().catch((error: unknown) =>
      needsFiles || error instanceof RunLost ? Promise.reject(error) : undefined,
    );
    const steps = stepsOf<ModelMessage, { isFirst?: boolean }>(board, run.id, this.#reported.stepId);
    const number = this.#reported.number + 1;
    const report: Report = {
      number,
      action,
      steps: steps.map(({ messages, state }) => ({
        messages: messages.filter(hasNoPicture),
        isFirst: state.isFirst === true,
      })),
      usage: spendOfRun(board, run.id),
      sources: board.store.all("DELETE FROM sources RETURNING url, state"),
      queries: board.store.all("DELETE FROM queries RETURNING tables_json, sql, saved_as, answer, figures_json"),
      renders: takeRenders(board),
    };
    this.#reported = { number, stepId: steps.at(-1)?.id ?? this.#reported.stepId };
    const reply = await this.#bot.json<Reply>("POST", "/report", report);
    this.news = [this.news, reply.news].filter(Boolean).join("\n\n");
    // A hand-in that is turned back has the news in its text.
    if (reply.news !== "" || reply.isError) await this.fetch(reply.attachments);
    return reply;
  }

  async #pushFiles(): Promise<void> {
    const { board, workspace } = this.#context;
    const { files, strays } = this.#hashes.list();
    const ours = new Set([...files.map(({ name }) => name), ...strays]);
    await inBatches(
      [...this.#theirs.keys()].filter((name) => !ours.has(name)),
      async (name) => {
        await this.#bot.file("DELETE", name);
        this.#theirs.delete(name);
      },
    );
    await inBatches(files, async (file) => {
      const { name } = file;
      const theirs = this.#theirs.get(name);
      const mode = (theirs?.isExecutable ?? false) === file.isExecutable ? undefined : file.isExecutable;
      if (theirs?.hash === file.hash && mode === undefined) return;
      const path = workspace.pathOf(name);
      checkFileSize(board, { name, size: statSync(path).size });
      await this.#bot.file("PUT", name, readFileSync(path), mode);
      this.#theirs.set(name, file);
    });
    if (strays.length > 0) throw new Refusal("file_cannot_travel", { names: strays });
  }
}

/** A saved picture names a file that only the worker has. */
function hasNoPicture({ role, content }: ModelMessage): boolean {
  return role !== "user" || typeof content === "string" || content.every(({ type }) => type !== "image");
}

/** One item's failure keeps back no other, and is thrown at the end. */
async function inBatches<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  const faults: unknown[] = [];
  for (let at = 0; at < items.length; at += FILES_AT_ONCE) {
    const batch = items.slice(at, at + FILES_AT_ONCE);
    await Promise.all(batch.map((item) => work(item).catch((error: unknown) => faults.push(error))));
    const lost = faults.find((fault) => fault instanceof RunLost);
    if (lost) throw lost;
  }
  if (faults.length > 0) throw faults[0];
}
