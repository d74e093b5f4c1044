import { execFileSync } from "node:child_process";
import { stringify } from "yaml";
import { startShell, writeFiles } from "../../../support/shell.ts";

export const roleFile = (settings: object, prompt = "- Be brief.") => `---\n${stringify(settings)}---\n${prompt}\n`;
export const sh = (script: string, ...args: string[]) => ({
  runner: "command",
  command: ["sh", "-c", script, "sh", ...args],
});
export const sleepers = (seconds: string) =>
  execFileSync("ps", ["-eo", "args"], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line === `sleep ${seconds}`).length;

/** A shell whose home has these roles, and whose built-in reviewer approves. A task gets one try. */
export async function startCrew(roles: Record<string, object>, limits = {}) {
  const shell = await startShell({
    script: () => ({ calls: [["kanban_approve", { comment: "Fine" }]] }),
    config: { limits: { failed_runs: 1, ...limits } },
  });
  for (const [id, settings] of Object.entries(roles))
    writeFiles(shell.home, { [`roles/${id}.md`]: roleFile(settings) });
  return shell;
}
