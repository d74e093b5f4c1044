import { saveRender } from "../board/review/renders.ts";
import { verbatimInReview } from "../board/review/versions.ts";
import { recordUsage, spentBudget, type Usage } from "../board/runs/budgets.ts";
import { type Stop, stopRun } from "../board/runs/failures.ts";
import type { Hold } from "../board/runs/holds.ts";
import { getRun } from "../board/runs/runs.ts";
import { saveStep } from "../board/runs/steps.ts";
import { budgetDay } from "../calendar/when.ts";
import type { Role } from "../config/roles.ts";
import { noteQuery } from "../crew/hand-in/queries.ts";
import { noteSources } from "../crew/hand-in/sources.ts";
import type { Assignment, Outcome } from "../crew/runners/runner.ts";
import { callTool } from "../crew/tools/call.ts";
import { OPTIONAL_TOOLS } from "../crew/tools/index.ts";
import { leavesWorkAlone } from "../crew/tools/tool.ts";
import { suppliedAmong } from "../crew/workspace/supplied.ts";
import { brandOf, type ChatBrand, isBranded } from "../memory/brand.ts";
import { Hashes } from "./folder-sync.ts";
import { PROTOCOL, type Reply, type Report, type Start, UNBRANDED_PROTOCOL } from "./protocol.ts";

const BEATS_IN_SILENCE = 4;

/** The bot's side of a run that a worker does. The folder here follows the worker's, so handing in is as for any run. */
export class RemoteRun {
  readonly assignment: Assignment;
  readonly role: Role;
  /** As it stood when the run began. */
  readonly brand: ChatBrand;
  readonly outcome: Promise<Outcome>;
  /** Why the worker's model cannot be used just now. */
  hold: Hold | undefined;
  #worker: string | undefined;
  #silence: NodeJS.Timeout | undefined;
  #last: { number: number; reply: Promise<Reply> } | undefined;
  #charged: Usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, cost: null };
  #settle: (outcome: Outcome) => void = () => {};
  #fail: (error: unknown) => void = () => {};

  constructor(assignment: Assignment, role: Role) {
    this.assignment = assignment;
    this.role = role;
    const { board, task, signal } = assignment.context;
    this.brand = brandOf(board, task.chatId);
    this.outcome = new Promise<Outcome>((resolve, reject) => {
      this.#settle = resolve;
      this.#fail = reject;
      signal.addEventListener("abort", () => reject(signal.reason), { once: true });
    }).finally(async () => {
      clearTimeout(this.#silence);
      // The folder is not free while a tool may still be reading it.
      await this.#last?.reply;
    });
  }

  get isStarted(): boolean {
    return this.#worker !== undefined;
  }

  get isLive(): boolean {
    const { board, run, signal } = this.assignment.context;
    return !signal.aborted && getRun(board, run.id).endedAt === null;
  }

  /** A queue may hand a job out twice. Only the first taker gets the run, however often it has to ask. */
  start(taker: string): Start | undefined {
    this.#worker ??= taker;
    if (this.#worker !== taker) return undefined;
    this.hear();
    const { system, brief, tools, context } = this.assignment;
    const { board, task, config, workspace } = context;
    const { model, provider } = task.options;
    const isPlanning = task.kind === "planner" || undefined;
    const onlyLooks = verbatimInReview(board, task) !== undefined;
    return {
      protocol: isBranded(this.brand) ? PROTOCOL : UNBRANDED_PROTOCOL,
      task: {
        id: task.id,
        title: task.title,
        options: task.phase === "author" ? { model, provider, isPlanning } : {},
      },
      system,
      brief,
      tools: {
        local: this.role.tools.filter((name) => !onlyLooks || leavesWorkAlone(OPTIONAL_TOOLS[name])),
        board: Object.keys(tools).filter(isBoardTool),
      },
      files: new Hashes(workspace).list().files,
      brand: this.brand,
      supplied: suppliedAmong(board, task, workspace.laid),
      fileBytes: board.limits.file_bytes,
      beatMs: (config.queue.silence_seconds * 1000) / BEATS_IN_SILENCE,
    };
  }

  hear(): void {
    const { config, locales } = this.assignment.context;
    clearTimeout(this.#silence);
    const giveUp = (): void => this.stop("crashed", locales.get().text("run.worker_silent"));
    this.#silence = setTimeout(giveUp, config.queue.silence_seconds * 1000);
  }

  /** Ends the run without counting a failure against the task. */
  stop(outcome: Stop, error: string): void {
    const { board, run } = this.assignment.context;
    try {
      if (this.isLive) stopRun(board, run.id, outcome, error);
      this.#settle({ kind: "ended" });
    } catch (fault) {
      this.#fail(fault);
    }
  }

  /** Records whatever this total adds to the last. */
  charge(total: Usage): void {
    const { board, run, config } = this.assignment.context;
    const before = this.#charged;
    const added = {
      inputTokens: total.inputTokens - before.inputTokens,
      outputTokens: total.outputTokens - before.outputTokens,
      cachedTokens: total.cachedTokens - before.cachedTokens,
      cost: total.cost === null ? null : Math.max(0, total.cost - (before.cost ?? 0)),
    };
    if (added.inputTokens + added.outputTokens <= 0) return;
    recordUsage(board, run, added, budgetDay(board.now(), config.timezone));
    this.#charged = total;
  }

  report(report: Report): Promise<Reply> {
    if (!this.#last || report.number > this.#last.number) {
      this.#record(report);
      // What throws here fails the run, as it would a local one.
      const reply = this.#answer(report.action).catch((error: unknown): Reply => {
        this.#fail(error);
        return { text: "", isEnded: true, news: "", attachments: [] };
      });
      this.#last = { number: report.number, reply };
    }
    return this.#last.reply;
  }

  #record({ steps, usage, sources, renders, queries = [] }: Report): void {
    const { context, news } = this.assignment;
    const { board, run, task } = context;
    this.charge(usage);
    board.store.transaction(() => {
      for (const { messages, isFirst } of steps)
        saveStep(board, run.id, { messages, state: { heard: news.heard, isFirst } });
      for (const { url, state } of sources) noteSources(board, task.id, [url], state);
      for (const query of queries) noteQuery(board, run, query);
      for (const render of renders) saveRender(board, render);
    });
  }

  async #answer(action: Report["action"]): Promise<Reply> {
    const { context, news } = this.assignment;
    const { text = "", isError, isOver } = await this.#act(action);
    const isEnded = isOver === true || !this.isLive;
    if (isEnded) this.#settle({ kind: "ended" });
    const latest = isEnded ? "" : news.take();
    const attachments = context.workspace.laid.flatMap(({ name, hash, attachmentId }) =>
      attachmentId && context.workspace.hasFile(name) ? { name, hash } : [],
    );
    return { text, isError, isEnded, news: latest, attachments };
  }

  async #act(action: Report["action"]): Promise<{ text?: string; isError?: boolean; isOver?: true }> {
    const { tools, context, handInProse } = this.assignment;
    const { board, task, locales } = context;
    switch (action.kind) {
      case "call": {
        const own = Object.fromEntries(Object.entries(tools).filter(([name]) => isBoardTool(name)));
        return callTool(own, { id: "", name: action.name, input: action.input }, context);
      }
      case "prose": {
        const objection = await handInProse(action.text);
        return { text: objection, isError: objection !== undefined };
      }
      case "step":
        if (!spentBudget(board, task)) return {};
        this.#settle({ kind: "over_budget" });
        break;
      case "failed":
        this.#settle(action);
        break;
      case "error":
        this.#fail(new Error(action.message));
        break;
      case "interrupted":
        this.stop("interrupted", locales.get().text("run.interrupted"));
    }
    return { isOver: true };
  }
}

function isBoardTool(name: string): boolean {
  return !Object.hasOwn(OPTIONAL_TOOLS, name);
}
