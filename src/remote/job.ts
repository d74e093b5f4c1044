import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Log } from "../base/log.ts";
import { Refusal } from "../base/refusal.ts";
import { explain } from "../base/text/locale.ts";
import { type Board, SYSTEM } from "../board/board.ts";
import { taskRef } from "../board/ids.ts";
import { spendOfRun } from "../board/runs/budgets.ts";
import { holdOnTask } from "../board/runs/holds.ts";
import { claimTask, endRun, LOCAL_OWNER } from "../board/runs/runs.ts";
import { createTask } from "../board/tasks/create.ts";
import { getTask } from "../board/tasks/tasks.ts";
import type { Role } from "../config/roles.ts";
import type { RunEndpoint } from "../crew/mcp/run-endpoint.ts";
import type { Assignment } from "../crew/runners/runner.ts";
import { guardUnreadNews } from "../crew/runners/unread-news.ts";
import { staff } from "../crew/staffing.ts";
import { BOARD_TOOLS, toolsFor } from "../crew/tools/index.ts";
import type { ToolContext, Tools } from "../crew/tools/tool.ts";
import { Workspace } from "../crew/workspace/workspace.ts";
import { NO_BRAND } from "../documents/make/brand.ts";
import { filesOfBrand, saveBrand } from "../memory/brand.ts";
import type { Runtime } from "../runtime.ts";
import { FileStore } from "../store/files.ts";
import { openStore } from "../store/open.ts";
import { BotClient, RunLost } from "./bot-client.ts";
import { type BeatReply, type Job, PROTOCOL, type Reply, type Report, type Start } from "./protocol.ts";
import { Uplink } from "./uplink.ts";

export interface WorkerParts extends Runtime {
  log: Log;
  runEndpoint: RunEndpoint;
  /** Holds each run's folder while it lasts. */
  scratch: string;
  stopping: AbortSignal;
}

/** A run's place on its worker. */
export interface Post {
  worker: string;
  role: Role;
  /** Takes no more of the role's runs for a while. */
  rest(): Promise<void>;
}

const UNLIMITED = Number.MAX_SAFE_INTEGER;

/** Does one run. Its runner and tools are the ordinary ones, on a board in memory that holds only this task. */
export async function doJob(parts: WorkerParts, post: Post, { token }: Job): Promise<void> {
  const bot = new BotClient(parts.config, token);
  const start = await bot.json<Start>("POST", `/start?taker=${randomUUID()}`);
  mkdirSync(parts.scratch, { recursive: true, mode: 0o700 });
  const root = mkdtempSync(join(parts.scratch, "run-"));
  const board: Board = {
    ...parts.board,
    store: openStore(":memory:"),
    files: new FileStore(join(root, "objects")),
    // The bot keeps the budgets.
    limits: { ...parts.board.limits, request_tokens: UNLIMITED, day_tokens: UNLIMITED, file_bytes: start.fileBytes },
  };
  try {
    await work({ ...parts, board, home: { ...parts.home, tasks: root, pages: join(root, "pages") } }, post, bot, start);
  } finally {
    board.store.close();
    rmSync(root, { recursive: true, force: true });
  }
}

async function work(parts: WorkerParts, { worker, role, rest }: Post, bot: BotClient, start: Start): Promise<void> {
  const { board, log, stopping } = parts;
  const kind = start.task.options.isPlanning ? "planner" : "work";
  const task = createTask(board, SYSTEM, { ...start.task, kind, assignee: role.id }, {});
  const run = claimTask(board, SYSTEM, task.id, { owner: LOCAL_OWNER, leaseMs: 0 });
  const workspace = await Workspace.open(board, parts.home.tasks, task, run);
  const lost = new AbortController();
  const relieved = new AbortController();
  const handingBack = AbortSignal.any([relieved.signal, stopping]);
  const signal = AbortSignal.any([lost.signal, handingBack]);
  const context: ToolContext = {
    ...parts,
    task,
    run,
    workspace,
    signal,
    skills: [],
    supplied: start.supplied ?? [],
    actor: { kind: "agent", id: role.id },
  };
  const uplink = new Uplink(bot, context);
  const loseOn = (error: unknown): void => void (error instanceof RunLost && lost.abort(error));
  const beat = async (): Promise<void> => {
    const hold = holdOnTask(board, getTask(board, task.id), role.id);
    const { isRelieved } = await bot.json<BeatReply>("POST", "/beat", {
      worker,
      hold,
      usage: spendOfRun(board, run.id),
    });
    if (!isRelieved) return;
    await rest();
    relieved.abort();
  };
  const beats = setInterval(() => beat().catch(loseOn), start.beatMs);
  // The answer that asked for a tool is paid for, even if the run is cancelled while the tool works.
  const beforeTool = (): Promise<void> =>
    beat()
      .catch(loseOn)
      .then(() => signal.throwIfAborted());
  let isEnded = false;
  const tell = async (action: Report["action"]): Promise<Reply> => {
    const reply = await uplink.report(action).catch((error: unknown) => {
      loseOn(error);
      throw error;
    });
    isEnded ||= reply.isEnded;
    if (isEnded) {
      clearInterval(beats);
      endRun(board, getTask(board, task.id), "completed");
    }
    return reply;
  };
  try {
    if (start.protocol > PROTOCOL) throw new Refusal("worker_too_old");
    await uplink.fetch(start.files);
    const { brand = NO_BRAND } = start;
    for (const { name, hash } of filesOfBrand(brand)) board.files.put(name, await bot.brandFile(hash));
    saveBrand(board, task.chatId, brand);
    const runner = staff({ ...parts, appId: undefined, isPlayground: false })(task, role);
    // The bot counts news as read once it has sent it here, so unread news must be guarded on the worker too.
    const outcome = await runner?.(guardUnreadNews(assignmentOf(start, role, context, uplink, tell, beforeTool)));
    if (outcome?.kind === "failed") await tell(outcome);
  } catch (error) {
    loseOn(error);
    const message = explain(error, parts.locales.get());
    if (!isEnded && !lost.signal.aborted)
      await tell(handingBack.aborted ? { kind: "interrupted" } : { kind: "error", message });
  } finally {
    clearInterval(beats);
    log.info({ task: taskRef(task.id), role: role.id, lost: lost.signal.aborted || undefined }, "run ended");
  }
}

function assignmentOf(
  { system, brief, tools }: Start,
  role: Role,
  context: ToolContext,
  uplink: Uplink,
  tell: (action: Report["action"]) => Promise<Reply>,
  beforeTool: () => Promise<void>,
): Assignment {
  // Only what both machines' role files allow runs here.
  const local = Object.entries(toolsFor(role, context))
    .filter(([name]) => tools.local.includes(name))
    .map(([name, tool]): [string, Tools[string]] => [
      name,
      { ...tool, run: (...args) => beforeTool().then(() => tool.run(...args)) },
    ]);
  const proxies = Object.entries(BOARD_TOOLS)
    .filter(([name]) => tools.board.includes(name))
    .map(([name, tool]): [string, Tools[string]] => {
      const run = async (input: unknown): Promise<string> => {
        const { text, isError } = await tell({ kind: "call", name, input });
        if (isError) throw new Error(text.replace(/^Error: /, ""));
        return text;
      };
      return [name, { ...tool, run }];
    });
  return {
    system,
    brief,
    context,
    tools: Object.fromEntries([...local, ...proxies]),
    async beforeStep() {
      if ((await tell({ kind: "step" })).isEnded) throw new RunLost("the bot has ended the run");
    },
    news: {
      heard: { commentId: 0, noteIds: [], attachmentId: 0, fields: [] },
      rewind() {},
      take() {
        const { news } = uplink;
        uplink.news = "";
        return news;
      },
    },
    async handInProse(text) {
      const { isError, text: objection } = await tell({ kind: "prose", text });
      return isError ? objection : undefined;
    },
  };
}
