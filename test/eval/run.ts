import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { createLog } from "../../src/base/log.ts";
import { currentVersion, deliverables } from "../../src/board/review/versions.ts";
import { budgetOf } from "../../src/board/runs/budgets.ts";
import { holdOn } from "../../src/board/runs/holds.ts";
import { commentsOf } from "../../src/board/tasks/comments.ts";
import { createTask } from "../../src/board/tasks/create.ts";
import { getTask } from "../../src/board/tasks/tasks.ts";
import { readDocument } from "../../src/documents/read/index.ts";
import { Engine } from "../../src/engine/engine.ts";
import { endpointNamed, labelOf } from "../../src/models/endpoints.ts";
import { locate, openRuntime, type Runtime } from "../../src/runtime.ts";
import type { Case, Result } from "./cases.ts";

const OUTAGE_PATIENCE_MS = 60_000;

/** Works the cases on a board of their own in `scratch`, with the configured models, roles and tools. */
export async function runEval(cases: Case[], variables: Record<string, string | undefined>, scratch: string) {
  const { env, home } = locate(variables, process.cwd());
  for (const name of ["config.yaml", "roles"].filter((one) => existsSync(join(home.root, one)))) {
    cpSync(join(home.root, name), join(scratch, name), { recursive: true });
  }
  const runtime = await openRuntime(locate({ ...env, LARKCREW_HOME: scratch }, scratch));
  const { board, config } = runtime;
  try {
    const model = endpointNamed(config, "");
    if (!model) throw new Error("No model is configured; see docs/models.md.");
    const tasks = cases.map(({ role, request, attachments = {}, verify }) => {
      const files = Object.entries(attachments).map(([name, text]) => board.files.put(name, Buffer.from(text)));
      return createTask(
        board,
        { kind: "host", id: "eval" },
        { title: request, assignee: role, options: { verify } },
        {},
        files,
      );
    });
    await workUntilIdle(runtime);
    const scores = [];
    for (const [at, { name, checks, status = "done" }] of cases.entries()) {
      const result = await resultOf(runtime, tasks[at].id);
      const all = { [`ends ${status}`]: () => result.status === status, ...checks };
      const missed = Object.entries(all)
        .filter(([, check]) => !check(result))
        .map(([label]) => label);
      scores.push({ name, missed, tokens: budgetOf(board, "request", tasks[at]).tokens });
    }
    return { model: labelOf(model), scores };
  } finally {
    board.store.close();
  }
}

async function workUntilIdle(runtime: Runtime) {
  const engine = new Engine(runtime, createLog("silent", []), {});
  try {
    for (let healthyAt = Date.now(); !engine.isIdle; await new Promise((resolve) => setTimeout(resolve, 100))) {
      const hold = holdOn(runtime.board, "writer");
      if (!hold) healthyAt = Date.now();
      else if (hold.kind !== "outage" || Date.now() - healthyAt > OUTAGE_PATIENCE_MS)
        throw new Error(`The model cannot be used: ${hold.detail ?? hold.kind}`);
    }
  } finally {
    await engine.stop();
  }
}

async function resultOf({ board }: Runtime, taskId: number): Promise<Result> {
  const task = getTask(board, taskId);
  const version = currentVersion(board, task);
  const files = [];
  for (const file of version ? deliverables(version) : []) {
    const bytes = board.files.read(file);
    files.push({ name: file.name, bytes, text: await readDocument(file.name, bytes).catch(() => "") });
  }
  // A Word copy would count its Markdown's words twice.
  const distinct = files.filter(
    ({ name }) => !files.some((other) => other.name === name.replace(/\.docx$/, ".md") && other.name !== name),
  );
  const said = commentsOf(board, taskId)
    .map(({ body }) => body)
    .join("\n");
  return {
    status: task.status,
    files,
    text: distinct
      .map(({ text }) => text)
      .join("\n")
      .trim(),
    said,
  };
}
