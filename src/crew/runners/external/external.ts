import { Refusal, type RefusalCode } from "../../../base/refusal.ts";
import { phraseOf } from "../../../base/text/locale.ts";
import { getChat } from "../../../board/chats.ts";
import type { Role } from "../../../config/roles.ts";
import type { RunEndpoint } from "../../mcp/run-endpoint.ts";
import { callTool } from "../../tools/call.ts";
import type { Assignment, Outcome, Runner } from "../runner.ts";
import { runProgram } from "./command.ts";
import { ExternalRun } from "./external-run.ts";
import { findInstallation } from "./installation.ts";
import { ProcessGroup } from "./process-group.ts";

/** Trying again cannot help with these, so a person is asked at once. */
const NEEDS_ADMIN: RefusalCode[] = [
  "program_missing",
  "program_needs_sandbox",
  "program_needs_login",
  "program_gets_secret",
  "program_path_missing",
  "program_path_private",
];

/** Runs a role's own program, and returns only when nothing that it started is alive. */
export function externalRunner(role: Role, runEndpoint: RunEndpoint): Runner {
  return async (assignment) => {
    await ProcessGroup.stopLeftovers(assignment.context.home);
    try {
      return await runExternally(role, runEndpoint, assignment);
    } catch (error) {
      if (!(error instanceof Refusal && NEEDS_ADMIN.includes(error.code))) throw error;
      const { tools, context } = assignment;
      const { locales, board, task } = context;
      const reason = locales.get(task.chatId && getChat(board, task.chatId).language).say(phraseOf(error));
      const { isError } = await callTool(tools, { id: "block", name: "kanban_block", input: { reason } }, context);
      if (isError) throw error;
      return { kind: "ended" };
    }
  };
}

async function runExternally(role: Role, runEndpoint: RunEndpoint, assignment: Assignment): Promise<Outcome> {
  const external = new ExternalRun(role, assignment, findInstallation(role, assignment.context));
  const run = role.runner === "acp" ? (await import("./acp.ts")).runAgent : runProgram;
  try {
    await external.open(runEndpoint);
    return await run(external);
  } catch (error) {
    if (external.hasEnded) return { kind: "ended" };
    throw error;
  } finally {
    await external.close();
  }
}
