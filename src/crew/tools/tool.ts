import type { z } from "zod";
import type { Actor, Board } from "../../board/board.ts";
import type { Run } from "../../board/runs.ts";
import type { Task } from "../../board/tasks.ts";
import type { Roles } from "../roles.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ToolContext {
  board: Board;
  roles: Roles;
  run: Run;
  /** As it stood when the run began. */
  task: Task;
  actor: Actor;
  workspace: Workspace;
  signal: AbortSignal;
}

export interface Tool<Input = unknown> {
  description: string;
  input: z.ZodType<Input>;
  /** Returns what the model reads. Whatever it throws goes back to the model too. */
  run(input: Input, context: ToolContext): string | Promise<string>;
}

export type Tools = Record<string, Tool>;

export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool as Tool;
}
