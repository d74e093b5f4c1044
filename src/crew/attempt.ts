import type { Actor } from "../board/board.ts";
import { getChat } from "../board/chats.ts";

import { completeRun } from "../board/complete.ts";
import { type Stop, stopRun } from "../board/failures.ts";
import { holdOn } from "../board/holds.ts";
import { taskRef } from "../board/ids.ts";
import { getRun, type Run } from "../board/runs.ts";
import { getTask } from "../board/tasks.ts";
import type { Log } from "../log.ts";
import type { Runtime } from "../runtime.ts";
import { Refusal } from "../store/refusal.ts";
import { phraseOf } from "../text/locale.ts";
import { errorText } from "../text/shorten.ts";
import { formatDate } from "../text/time.ts";
import { brief, systemPrompt } from "./brief.ts";
import { proseAsWork } from "./hand-in.ts";
import { newsFor } from "./news.ts";
import type { Role } from "./roles.ts";
import type { Runner } from "./runners/runner.ts";
import { toolsFor } from "./tools/index.ts";
import type { ToolContext } from "./tools/tool.ts";
import { Workspace } from "./workspace/workspace.ts";

export type CrewParts = Runtime & { log: Log };

/** `setTimeout` fires at once past this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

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
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), Math.min(seconds * 1000, LONGEST_TIMER_MS));
  const end = (outcome: Stop, error: string): void => {
    if (getRun(board, run.id).endedAt === null) stopRun(board, run.id, outcome, error);
  };

  try {
    const actor: Actor = { kind: "agent", id: role.id };
    const workspace = await Workspace.open(board, parts.home.tasks, task, run);
    const signal = AbortSignal.any([stop, deadline.signal]);
    const context: ToolContext = { board, roles: parts.roles, run, task, actor, workspace, signal };
    const outcome = await runner({
      system: systemPrompt(role, run.isReview),
      brief: brief({ board, task, run, laid: workspace.laid, today: formatDate(board.now(), config.timezone) }),
      tools: toolsFor(role, run),
      context,
      news: newsFor(context),
      async handInProse(text) {
        const work = await proseAsWork(context, text);
        if (work) completeRun(board, actor, run.id, work);
        return work !== undefined;
      },
    });

    if (outcome.kind === "failed") end("failed", locale.text(`run.${outcome.why}`, { steps: config.limits.run_steps }));
  } catch (error) {
    if (stop.aborted) end("interrupted", locale.text("run.interrupted"));
    else if (deadline.signal.aborted)
      end(
        holdOn(board, role.id) ? "outage" : "timed_out",
        locale.text(holdOn(board, role.id) ? "run.outage" : "run.timed_out", { seconds }),
      );
    else end("failed", error instanceof Refusal ? locale.say(phraseOf(error)) : errorText(error));
  } finally {
    clearTimeout(timer);
  }
  const { outcome, error } = getRun(board, run.id);
  log.info({ task: taskRef(task.id), run: run.id, role: role.id, outcome, error: error ?? undefined }, "run ended");
}
