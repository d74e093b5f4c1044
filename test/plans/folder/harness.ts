import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, type TestContext } from "vitest";
import { getPlan } from "../../../src/board/plans/plan-life.ts";
import { asRun } from "../../../src/board/runs/runs.ts";
import { logTaskEvent } from "../../../src/board/tasks/tasks.ts";
import { parseJournal } from "../../../src/plans/folder/dwp/format.ts";
import type { Snapshot } from "../../../src/plans/folder/dwp/project.ts";
import { planFolderPath, planReceipt, writePlanFolders } from "../../../src/plans/folder/index.ts";
import { locate, openRuntime, type Runtime } from "../../../src/runtime.ts";
import { startBoard } from "../../board/harness.ts";
import { AGENT, IN_CHAT, openBoard } from "../../board/open-board.ts";
import { tempFolder } from "../../support/temp.ts";
import { expectValidPlanFolder } from "./schemas.ts";

export function rethrow(error: unknown) {
  throw error;
}

/** A board's story, and the folder of its first plan. Nothing is written until `write`. */
export async function startFolders(origin = IN_CHAT) {
  const home = tempFolder();
  const opened = await openRuntime(locate({ LARKCREW_HOME: home }, home));
  opened.board.store.close();
  opened.locales.defaultLanguage = "en";
  const story = startBoard(origin);
  const runtime: Runtime = { ...opened, board: story.board };
  const path = (name = "") => join(planFolderPath(runtime, 1) as string, name);
  const read = (name: string) => readFileSync(path(name), "utf8");
  const write = () => writePlanFolders(runtime, rethrow);
  const events = () => parseJournal(read("journal.ndjson"));
  const state = (): Snapshot => JSON.parse(read("state.json"));
  return {
    ...story,
    runtime,
    path,
    read,
    write,
    events,
    state,
    ofType: (type: string) => events().filter((event) => event.type === type),
    statements: () => events().flatMap((event) => (event.type === "observation" ? event.statement : [])),
    projected: () => state().tasks.map(({ status }) => status),
    receipt: () => JSON.parse(planReceipt(runtime, 1)),
    blocker: () => getPlan(story.board, 1).blocker,
    writeAndValidate(context: TestContext) {
      write();
      expectValidPlanFolder(context, path());
    },
    verified(runId: number, command: string, exit_code: number | null) {
      const payload = { command, exit_code, output: "输出" };
      asRun(story.board, runId, (_run, task) => logTaskEvent(story.board, AGENT, task, "verified", payload));
    },
    /** What a new process would have. */
    restart(): Runtime {
      const board = openBoard(story.board.store.db.name);
      onTestFinished(() => board.store.close());
      return { ...runtime, board };
    },
  };
}
