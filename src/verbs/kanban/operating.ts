import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Arguments } from "../../base/arguments.ts";
import { DAY_MS } from "../../base/time.ts";
import { type BoardEvent, eventsAfter, eventsOf, latestEventId } from "../../board/events.ts";
import { taskRef } from "../../board/ids.ts";
import { pruneSteps, STEP_RETENTION_DAYS } from "../../board/runs/steps.ts";
import { findTask } from "../../board/tasks/tasks.ts";
import { removeOldFolders } from "../../crew/workspace/gc.ts";
import { eventLine } from "../describe.ts";
import { type Output, said, type Terminal, taskCalled, terminalFor, type Verb, type VerbContext } from "../verb.ts";

// Verbs about the board as a whole, which only a shell has.

const EVENTS_AT_ONCE = 1000;

const init: Verb = {
  name: "init",
  run(context) {
    const { home } = context;
    for (const path of [home.files, home.tasks, join(home.root, "roles"), join(home.root, "flows")])
      mkdirSync(path, { recursive: true });
    return said(context, "kanban.ready", { path: home.database });
  },
};

const dispatch: Verb = {
  name: "dispatch",
  flags: { "dry-run": "", max: "N", "failure-limit": "N", json: "" },
  run: (context, args) => terminalFor(context, "dispatch").dispatch(args),
};

const tail: Verb = {
  name: "tail",
  operands: "ID",
  flags: { interval: "SECONDS" },
  run(context, args) {
    const terminal = terminalFor(context, "tail");
    const { id } = taskCalled(context, args.operands[0]);
    const cursor = latestEventId(context.board);
    for (const event of eventsOf(context.board, id)) if (event.id <= cursor) terminal.print(eventLine(context, event));
    return followEvents(context, terminal, args, cursor, ({ taskId }) => taskId === id);
  },
};

const watch: Verb = {
  name: "watch",
  flags: { assignee: "WHO", tenant: "NAME", kinds: "A,B", interval: "SECONDS" },
  run(context, args) {
    const { board, roles, locale } = context;
    const [typed, tenant] = [args.text("assignee"), args.text("tenant")];
    const assignee = typed && (roles.find(typed)?.id ?? typed);
    const kinds = args.text("kinds")?.split(/\s*[,，]\s*/);
    const cursor = latestEventId(board);
    const terminal = terminalFor(context, "watch");
    terminal.printError(locale.text("kanban.watching"));
    return followEvents(context, terminal, args, cursor, ({ kind, taskId }) => {
      const task = findTask(board, taskId ?? 0);
      return (
        (kinds?.includes(kind) ?? true) &&
        (!assignee || task?.assignee === assignee) &&
        (!tenant || task?.options.tenant === tenant)
      );
    });
  },
};

const gc: Verb = {
  name: "gc",
  flags: { "dry-run": "", "log-retention-days": "N" },
  // The event log is the audit trail, and is kept.
  unsupported: ["event-retention-days"],
  async run(context, args) {
    const { board, locale } = context;
    const isDryRun = args.has("dry-run");
    const days = args.number("log-retention-days", 0) ?? STEP_RETENTION_DAYS;
    const swept = await removeOldFolders(context, isDryRun);
    const steps = pruneSteps(board, board.now() - days * DAY_MS, isDryRun);
    const lines = swept.map(({ taskId, path, isKept }) =>
      locale.text(isKept ? "kanban.gc_kept" : isDryRun ? "kanban.gc_would_remove" : "kanban.gc_removed", {
        task: taskRef(taskId),
        path,
      }),
    );
    const total = { folders: swept.filter(({ isKept }) => !isKept).length, steps };
    return { text: [...lines, locale.text(isDryRun ? "kanban.gc_dry_total" : "kanban.gc_total", total)].join("\n") };
  },
};

export const operatingVerbs: Verb[] = [init, dispatch, tail, watch, gc];

/** Prints new events until interrupted. */
async function followEvents(
  context: VerbContext,
  { print, stopRequested }: Terminal,
  args: Arguments,
  after: number,
  isWanted: (event: BoardEvent) => boolean,
): Promise<Output> {
  const intervalMs = (args.number("interval", 0.01) ?? 0.25) * 1000;
  const stop = new AbortController();
  void stopRequested().then(() => stop.abort());
  for (let cursor = after; !stop.signal.aborted; ) {
    const events = eventsAfter(context.board, cursor, EVENTS_AT_ONCE);
    cursor = events.at(-1)?.id ?? cursor;
    for (const event of events.filter(isWanted)) print(eventLine(context, event));
    if (events.length < EVENTS_AT_ONCE) await sleep(intervalMs, undefined, { signal: stop.signal }).catch(() => {});
  }
  return { text: "" };
}
