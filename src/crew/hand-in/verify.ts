import { Refusal } from "../../base/refusal.ts";
import { REVIEWER } from "../../board/board.ts";
import { asRun } from "../../board/runs/runs.ts";
import { logTaskEvent, type Site } from "../../board/tasks/tasks.ts";
import type { Config } from "../../config/schema.ts";
import { describeResult, runCommand } from "../sandbox/sandbox.ts";
import type { HandInContext } from "../tools/tool.ts";

/** Runs the task's `--verify` command, and refuses with its output unless it passes. */
export async function verify(handIn: HandInContext): Promise<void> {
  const { board, task, run, actor, workspace, signal } = handIn;
  const command = task.options.verify;
  if (!command) return;
  const result = await runCommand(handIn, workspace.root, command, signal);
  const output = describeResult(result, handIn);
  asRun(board, run.id, (_run, current) =>
    logTaskEvent(board, actor, current, "verified", { command, exit_code: result.exitCode ?? null, output }),
  );
  if (result.exitCode !== 0) throw new Refusal("verify_failed", { command, output });
}

/** A project's check is for code, so it binds those who write or mend it there. */
export function projectCheck(config: Config, site: Site | undefined, assignee: string | null): string | undefined {
  return assignee === "coder" || assignee === REVIEWER ? config.projects[site?.project ?? ""]?.verify : undefined;
}
