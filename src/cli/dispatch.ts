import { setTimeout as sleep } from "node:timers/promises";
import type { Arguments } from "../base/arguments.ts";
import { createLog } from "../base/log.ts";
import { Refusal } from "../base/refusal.ts";
import { type BoardEvent, eventsAfter, factsOf, latestEventId } from "../board/events.ts";
import { taskRef } from "../board/ids.ts";
import { listTasks } from "../board/reports/listing.ts";
import { archivedPaths } from "../board/review/archives.ts";
import { holdOn, holdOnTask } from "../board/runs/holds.ts";
import { laneHeads } from "../board/runs/queue.ts";
import { getRun, liveRuns, roleNeeded } from "../board/runs/runs.ts";
import { getTask, type Task } from "../board/tasks/tasks.ts";
import { workspacePath } from "../crew/workspace/workspace.ts";
import { Engine } from "../engine/engine.ts";
import { configuredClient } from "../feishu/client.ts";
import { sweepPlans } from "../plans/turns.ts";
import { secretsOf } from "../runtime.ts";
import { tryLock } from "../store/open.ts";
import { progressLine, taskTable } from "../verbs/describe.ts";
import type { Output, VerbContext } from "../verbs/verb.ts";
import { print, printError, stopRequested } from "./command.ts";

const LOOK_EVERY_MS = 50;
/** Time for a running server to react: it looks for other processes' commits ten times a second. */
const SERVER_NOTICES_MS = 300;
/** A server outwaits any outage; a person at a terminal should not have to. */
const OUTAGE_PATIENCE_MS = 60_000;
const TASKS_LISTED = 20;

export async function dispatch(context: VerbContext, args: Arguments): Promise<Output> {
  const { board, config, home, locale } = context;
  const [max, failureLimit] = [args.integer("max", 1), args.integer("failure-limit", 1)];
  if (args.has("dry-run")) {
    const next = nextInLine(context, max ?? config.concurrency);
    return { text: taskTable(context, next), json: report(context, [], next) };
  }
  const start = latestEventId(board);
  const unlock = tryLock(home.lock);
  if (!unlock) {
    if (max || failureLimit) printError(locale.text("kanban.server_decides"));
    board.store.saveSetting("dispatched_at", board.now());
    await sleep(SERVER_NOTICES_MS);
    return { text: locale.text("kanban.woke_server"), json: report(context, eventsAfter(board, start, -1)) };
  }
  try {
    config.concurrency = max ?? config.concurrency;
    board.limits.failed_runs = failureLimit ?? board.limits.failed_runs;
    const refusal = await workTheBoard(context, start, args.has("json") ? printError : print);
    const events = eventsAfter(board, start, -1);
    return { text: summary(context, events), json: report(context, events), refusals: refusal && [refusal] };
  } finally {
    unlock();
  }
}

/** Runs agents in this process until no task can move. Returns a refusal if the model stayed unusable. */
async function workTheBoard(
  context: VerbContext,
  start: number,
  show: (line: string) => void,
): Promise<Refusal | undefined> {
  const { board, config } = context;
  const log = createLog(config.log_level === "info" ? "warn" : config.log_level, secretsOf(config));
  const engine = new Engine(context, log, { messenger: configuredClient(context) });
  let isInterrupted = false;
  void stopRequested().then(() => {
    isInterrupted = true;
  });
  let cursor = start;
  let healthyAt = board.now();
  try {
    await engine.identity?.ask();
    sweepPlans(context, (err) => log.error({ err }, "a plan's turn failed"));
    while (!isInterrupted) {
      await sleep(LOOK_EVERY_MS);
      const isIdle = engine.isIdle;
      for (const event of eventsAfter(board, cursor, -1)) {
        cursor = event.id;
        const line = progressLine(context, event);
        if (line) show(line);
      }
      if (isIdle) break;
      const hold = liveRuns(board)
        .map(({ taskId, role }) => holdOnTask(board, getTask(board, taskId), role ?? ""))
        .find((one) => one && "detail" in one);
      if (!hold || !("detail" in hold)) healthyAt = board.now();
      else if (hold.kind !== "outage" || board.now() - healthyAt > OUTAGE_PATIENCE_MS)
        return new Refusal("model_unusable", { detail: hold.detail });
    }
    return undefined;
  } finally {
    await engine.stop();
  }
}

function nextInLine({ board, roles }: VerbContext, limit: number): Task[] {
  const chosen: Task[] = [];
  while (chosen.length < limit) {
    const heads = laneHeads(
      board,
      chosen.map(({ id }) => id),
    ).filter((task) => roles.find(roleNeeded(task) ?? ""));
    const [next] = heads.sort((a, b) => b.priority - a.priority || a.id - b.id);
    if (!next) break;
    chosen.push(next);
  }
  return chosen;
}

function summary(context: VerbContext, events: BoardEvent[]): string {
  const { board, home, locale } = context;
  const finished = new Set(events.flatMap(({ kind, taskId }) => (kind === "completed" && taskId) || []));
  const files = [...finished].flatMap((id) => archivedPaths(board, id)).map((path) => `  ${home.files}/${path}`);
  const waiting = listTasks(board, { isOpen: true, limit: TASKS_LISTED });
  const lines = [locale.text("kanban.dispatched", { count: finished.size }), ...files];
  return (
    waiting.length > 0 ? [...lines, locale.text("kanban.still_waiting"), taskTable(context, waiting)] : lines
  ).join("\n");
}

/** The JSON of Hermes's `dispatch`. Hermes reports one tick; this covers the whole command. */
function report({ board, home, roles }: VerbContext, events: BoardEvent[], wouldStart: Task[] = []): object {
  const of = (kind: string): BoardEvent[] => events.filter((event) => event.kind === kind);
  const refs = (chosen: BoardEvent[]): string[] => [...new Set(chosen.map(({ taskId }) => taskRef(taskId ?? 0)))];
  const ended = (outcome: string): string[] =>
    refs(
      [...of("run_stopped"), ...of("blocked")].filter(
        ({ runId }) => runId !== null && getRun(board, runId).outcome === outcome,
      ),
    );
  const spawn = (task: Task, assignee: string | null): object => ({
    task_id: taskRef(task.id),
    assignee,
    workspace: workspacePath(home.tasks, task),
  });
  const ready = listTasks(board, { status: "ready" });
  const skipped = (isSkipped: (assignee: string | null) => boolean): string[] =>
    ready.filter(({ assignee }) => isSkipped(assignee)).map(({ id }) => taskRef(id));
  return {
    reclaimed: ended("stale").length,
    crashed: ended("crashed"),
    timed_out: ended("timed_out"),
    stale: ended("stale"),
    auto_blocked: refs(of("blocked").filter((event) => factsOf(event).kind === "failures")),
    promoted: of("promoted").length,
    spawned: [
      ...of("claimed").map(({ taskId, runId }) => spawn(getTask(board, taskId ?? 0), getRun(board, runId ?? 0).role)),
      ...wouldStart.map((task) => spawn(task, roleNeeded(task))),
    ],
    skipped_unassigned: skipped((assignee) => assignee === null),
    skipped_nonspawnable: skipped(
      (assignee) => assignee !== null && (!roles.find(assignee) || holdOn(board, assignee) !== undefined),
    ),
    skipped_per_profile_capped: [],
    auto_assigned_default: [],
  };
}
