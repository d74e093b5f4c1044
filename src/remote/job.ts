import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Board, SYSTEM } from "../board/board.ts";
import { createTask } from "../board/create.ts";
import { holdOnTask } from "../board/holds.ts";
import { taskRef } from "../board/ids.ts";
import { claimTask, endRun, LOCAL_OWNER } from "../board/runs.ts";
import { getTask } from "../board/tasks.ts";
import type { Role } from "../crew/roles.ts";
import type { Assignment } from "../crew/runners/runner.ts";
import { staff } from "../crew/staffing.ts";
import { BOARD_TOOLS, toolsFor } from "../crew/tools/index.ts";
import type { ToolContext, Tools } from "../crew/tools/tool.ts";
import { Workspace } from "../crew/workspace/workspace.ts";
import type { Log } from "../log.ts";
import type { McpDoor } from "../mcp/door.ts";
import type { Runtime } from "../runtime.ts";
import { FileStore } from "../store/files.ts";
import { openStore } from "../store/open.ts";
import { Refusal } from "../store/refusal.ts";
import { phraseOf } from "../text/locale.ts";
import { errorText } from "../text/shorten.ts";
import { BotClient, RunLost } from "./bot-client.ts";
import { type Job, PROTOCOL, type Reply, type Report, type Start } from "./protocol.ts";
import { Uplink } from "./uplink.ts";

export interface WorkerParts extends Runtime {
  log: Log;
  door: McpDoor;
  /** Holds each run's folder while it lasts. */
  scratch: string;
  stopping: AbortSignal;
}

const UNLIMITED = Number.MAX_SAFE_INTEGER;

/** Does one run. Its runner and tools are the ordinary ones, on a board in memory that holds only this task. */
export async function doJob(parts: WorkerParts, role: Role, { token }: Job): Promise<void> {
  const bot = new BotClient(parts.config, token);
  const start = await bot.json<Start>("POST", `/start?taker=${randomUUID()}`);
  mkdirSync(parts.scratch, { recursive: true, mode: 0o700 });
  const root = mkdtempSync(join(parts.scratch, "run-"));
  const board: Board = {
    ...parts.board,
    store: openStore(":memory:"),
    files: new FileStore(join(root, "objects")),
    // The bot keeps the budgets.
    limits: { ...parts.board.limits, request_tokens: UNLIMITED, day_tokens: UNLIMITED },
  };
  try {
    await work({ ...parts, board, home: { ...parts.home, tasks: root } }, role, bot, start);
  } finally {
    board.store.close();
    rmSync(root, { recursive: true, force: true });
  }
}

async function work(parts: WorkerParts, role: Role, bot: BotClient, start: Start): Promise<void> {
  const { board, log, stopping } = parts;
  const task = createTask(board, SYSTEM, { ...start.task, assignee: role.id }, {});
  const run = claimTask(board, SYSTEM, task.id, { owner: LOCAL_OWNER, leaseMs: 0 });
  const workspace = await Workspace.open(board, parts.home.tasks, task, run);
  const lost = new AbortController();
  const signal = AbortSignal.any([lost.signal, stopping]);
  const context: ToolContext = {
    ...parts,
    task,
    run,
    workspace,
    signal,
    skills: [],
    actor: { kind: "agent", id: role.id },
  };
  const uplink = new Uplink(bot, context);
  const loseOn = (error: unknown): void => void (error instanceof RunLost && lost.abort(error));
  const beats = setInterval(() => {
    bot.json("POST", "/beat", { hold: holdOnTask(board, getTask(board, task.id), role.id) }).catch(loseOn);
  }, start.beatMs);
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
    const runner = staff({ ...parts, appId: undefined, isPlayground: false })(task, role);
    const outcome = await runner?.(assignmentOf(start, role, context, uplink, tell));
    if (outcome?.kind === "failed") await tell(outcome);
  } catch (error) {
    loseOn(error);
    const message = error instanceof Refusal ? parts.locales.get().say(phraseOf(error)) : errorText(error);
    if (!isEnded && !lost.signal.aborted)
      await tell(stopping.aborted ? { kind: "interrupted" } : { kind: "error", message });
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
): Assignment {
  // Only what both machines' role files allow runs here.
  const local = Object.entries(toolsFor(role, context)).filter(([name]) => tools.local.includes(name));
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
