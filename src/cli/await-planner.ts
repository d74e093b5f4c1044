import { setTimeout as sleep } from "node:timers/promises";
import { createLog } from "../base/log.ts";
import { Refusal } from "../base/refusal.ts";
import { replyIn } from "../board/planner/conversation.ts";
import { closePlanning } from "../board/planner/planning.ts";
import { type Plan, planOf } from "../board/requests.ts";
import { getTask, isOpen, type Task, tasksOf } from "../board/tasks/tasks.ts";
import { waitingFor } from "../board/tasks/waiting.ts";
import { Engine } from "../engine/engine.ts";
import { configuredClient } from "../feishu/client.ts";
import { endpointsFor } from "../models/endpoints.ts";
import { tryLock } from "../store/open.ts";
import { taskTable, waitText } from "../verbs/describe.ts";
import { taskJson } from "../verbs/json.ts";
import type { Output, VerbContext } from "../verbs/verb.ts";

const OUTAGE_PATIENCE_MS = 60_000;

/** Asks the planner from a shell and waits for it: on the server if one is running, else in this process. */
export async function awaitPlanner(
  context: VerbContext,
  ask: () => Task,
  describe: (context: VerbContext, plan: Plan) => Output,
): Promise<Output> {
  const { board, config, home, roles, actor, locale } = context;
  const unlock = tryLock(home.lock);
  let engine: Engine | undefined;
  try {
    if (unlock && endpointsFor(config, roles.get("planner")).length === 0)
      throw new Refusal("as_worded", { text: locale.text("serve.no_model") });
    const { id, requestId } = board.store.transaction(ask);
    engine =
      unlock && new Engine(context, createLog("silent", []), { messenger: configuredClient(context), onlyTask: id });
    await engine?.identity?.ask();
    const since = board.now();
    for (let task = getTask(board, id); isOpen(task) || engine?.isIdle === false; task = getTask(board, id)) {
      const wait = waitingFor(board, task);
      const isPassing =
        wait?.kind === "hold" && wait.hold.kind === "outage" && board.now() - since < OUTAGE_PATIENCE_MS;
      if (
        (wait?.kind === "hold" && !isPassing) ||
        wait?.kind === "budget" ||
        (wait?.kind === "slot" && engine?.isIdle)
      ) {
        const text = waitText(context, task);
        board.store.transaction(() =>
          closePlanning(board, actor, getTask(board, id), "cancelled", { kind: "failure", text }),
        );
      }
      await sleep(50);
    }
    const [plan, tasks, reply] = [planOf(board, requestId), tasksOf(board, requestId), replyIn(board, id)];
    if (plan) return describe(context, plan);
    if (tasks.length > 0)
      return {
        text: taskTable(context, tasks),
        json: { id: null, tasks: tasks.map((task) => taskJson(context, task)) },
      };
    // The planner answered in words. To a script that asked for a plan, that is a failure.
    throw new Refusal("as_worded", { text: reply?.text ?? "" });
  } finally {
    await engine?.stop();
    unlock?.();
  }
}
