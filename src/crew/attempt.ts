import { once } from "node:events";
import type { Log } from "../base/log.ts";
import { Refusal } from "../base/refusal.ts";
import { explain } from "../base/text/locale.ts";
import { errorText } from "../base/text/shorten.ts";
import type { Actor, Board } from "../board/board.ts";
import { getChat } from "../board/chats.ts";
import { taskRef } from "../board/ids.ts";
import { completeRun } from "../board/runs/complete.ts";
import { type Stop, stopRun } from "../board/runs/failures.ts";
import { type Hold, holdOnTask } from "../board/runs/holds.ts";
import { getRun, type Run } from "../board/runs/runs.ts";
import { blockRun } from "../board/tasks/blocks.ts";
import { getTask, isOpen } from "../board/tasks/tasks.ts";
import type { Role } from "../config/roles.ts";
import type { Runtime } from "../runtime.ts";
import { isStorageFault } from "../store/open.ts";
import { brief, systemPrompt } from "./brief/brief.ts";
import { News } from "./brief/news.ts";
import { takeFlowInputs } from "./flow-inputs.ts";
import { untracedFigures } from "./hand-in/figures.ts";
import { proseAsWork } from "./hand-in/hand-in.ts";
import { startRunClock } from "./run-clock.ts";
import { ProcessGroup } from "./runners/external/process-group.ts";
import type { Runner } from "./runners/runner.ts";
import { guardUnreadNews } from "./runners/unread-news.ts";
import { hasSandbox } from "./sandbox/sandbox.ts";
import { loadGuidance } from "./skills.ts";
import type { Workers } from "./staffing.ts";
import { forModel } from "./tools/call.ts";
import type { ChatAccess } from "./tools/chat-access.ts";
import { OPTIONAL_TOOLS, toolsFor } from "./tools/index.ts";
import { answerAsPlanner, canAct } from "./tools/planner.ts";
import type { ToolContext } from "./tools/tool.ts";
import { Workspace } from "./workspace/workspace.ts";

export type CrewParts = Runtime & {
  log: Log;
  workers?: Workers;
  chatAccess?: ChatAccess;
  /** Brings onto the board whatever the run's brief should hold that is still elsewhere. */
  beforeBrief?: (run: Run, signal: AbortSignal) => Promise<void>;
};

/** The chat has been told the fix, and that work then goes on by itself, so however long these last they block no task. */
const TOLD_DAILY: Hold["kind"][] = ["bad_key", "no_balance", "unknown_model"];

/** Sees one claimed run through to an end on the board. `stop` aborts it when the process stops or the run is superseded. */
export async function attempt(
  parts: CrewParts,
  run: Run,
  role: Role,
  runner: Runner,
  stop: AbortSignal,
): Promise<void> {
  const { board, config, log } = parts;
  const task = getTask(board, run.taskId);
  const locale = parts.locales.get(task.chatId && getChat(board, task.chatId).language);
  const seconds = task.options.maxRuntimeSeconds ?? config.limits.run_minutes * 60;
  const deadline = startRunClock(seconds * 1000, () => {
    const hold = holdOnTask(board, getTask(board, task.id), role.id);
    // The rehearsal model works although its role has no model.
    return hold?.kind === "no_model" ? undefined : hold;
  });
  const end = (outcome: Stop, error: string): Promise<void> => recordStop(board, run, outcome, error, stop);

  let workspace: Workspace | undefined;
  try {
    const actor: Actor = { kind: "agent", id: role.id };
    // Found out now, and not after the work has been paid for.
    if (task.options.verify && !hasSandbox() && !config.sandbox.allow_unsandboxed) {
      blockRun(board, actor, run.id, locale.text("refusal.no_sandbox"));
      return;
    }
    await ProcessGroup.stopLeftovers(parts.home);
    workspace = await Workspace.open(board, parts.home.tasks, task, run);
    const guidance = loadGuidance(parts.home.workspace, task.options.site && workspace.root);
    for (const warning of guidance.warnings)
      log.warn({ task: taskRef(task.id), ...warning }, "a skill or AGENTS.md is broken");
    const signal = AbortSignal.any([stop, deadline.signal]);
    await parts.beforeBrief?.(run, signal);
    const context: ToolContext = { ...parts, run, task, actor, workspace, skills: guidance.skills, signal };
    if (!(await takeFlowInputs(context, locale))) return;
    const talk = task.kind === "planner" ? await parts.chatAccess?.recentTalk(task) : undefined;
    const commands = canAct(context) ? parts.chatAccess?.commands?.guide : undefined;
    const untraced = await untracedFigures(context);
    const news = new News(context);
    const assignment = guardUnreadNews({
      system: systemPrompt(role, run.isReview, commands),
      brief: brief(parts, {
        task,
        run,
        laid: workspace.laid,
        guidance,
        talk,
        untraced,
        isSetUp: (name) => OPTIONAL_TOOLS[name]?.isAvailable?.(context) ?? true,
        hasConflicts: workspace.hasConflicts,
      }),
      tools: toolsFor(role, context),
      context,
      news,
      handInProse: (text) => handInProse(context, text),
    });
    const outcome = await runner(assignment);
    if (outcome.kind === "over_budget") await end("over_budget", "");
    if (outcome.kind === "failed")
      await end("failed", locale.text(`run.${outcome.why}`, { steps: config.limits.run_steps }));
  } catch (error) {
    if (stop.aborted) await end("interrupted", locale.text("run.interrupted"));
    else if (isStorageFault(error)) {
      log.warn({ err: error, task: taskRef(task.id), run: run.id }, "a run waits for the disk or the database");
      await untilWritable(board, stop);
      // As after a death: no failure of the task's, and the next run goes on from the last saved step.
      await end("crashed", errorText(error));
    } else if (deadline.signal.aborted) {
      const hold = deadline.heldBy;
      if (!hold) await end("timed_out", locale.text("run.timed_out", { seconds }));
      else await end(TOLD_DAILY.includes(hold.kind) ? "interrupted" : "outage", locale.text("run.outage", { seconds }));
    } else await end("failed", explain(error, locale));
  } finally {
    deadline.stop();
    workspace?.release();
  }
  if (task.kind === "planner" && !isOpen(getTask(board, task.id))) Workspace.remove(parts.home.tasks, task);
  const { outcome } = getRun(board, run.id);
  log.info({ task: taskRef(task.id), run: run.id, role: role.id, outcome }, "run ended");
}

/** Keeps trying, since a run that was left open would lapse and count as a failure. */
async function recordStop(board: Board, run: Run, outcome: Stop, text: string, stop: AbortSignal): Promise<void> {
  for (;;) {
    try {
      if (getRun(board, run.id).endedAt === null) stopRun(board, run.id, outcome, text);
      return;
    } catch (error) {
      if (stop.aborted || !isStorageFault(error)) throw error;
      await untilWritable(board, stop);
    }
  }
}

async function untilWritable(board: Board, stop: AbortSignal): Promise<void> {
  if (!stop.aborted) await Promise.race([board.store.whenWritable(), once(stop, "abort")]);
}

async function handInProse(context: ToolContext, text: string): Promise<string | undefined> {
  if (context.task.kind === "planner") return void answerAsPlanner(context, text);
  try {
    const work = await proseAsWork(context, text);
    if (work) completeRun(context.board, context.actor, context.run.id, work);
    return work ? undefined : "You have changed no file.";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return forModel(error, context);
  }
}
