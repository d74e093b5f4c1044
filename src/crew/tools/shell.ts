import { z } from "zod";
import { describeResult, runCommand } from "../sandbox/sandbox.ts";
import { defineTool } from "./tool.ts";

export const shellTools = {
  run_command: defineTool({
    description:
      "Run a shell command in your folder, in a sandbox that normally has no network. " +
      "Nothing outside the folder lasts from one command to the next, and git is not available.",
    input: z.object({ command: z.string().min(1) }),
    run: async ({ command }, context) =>
      describeResult(await runCommand(context, context.workspace.root, command, context.signal), context),
  }),
};
