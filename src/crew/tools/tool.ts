import type { Actor } from "../../board/board.ts";
import type { Run } from "../../board/runs/runs.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import type { ToolDescription } from "../../models/model.ts";
import type { Runtime } from "../../runtime.ts";
import type { Skill } from "../skills.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ToolContext extends Runtime {
  run: Run;
  /** As it stood when the run began. */
  task: Task;
  actor: Actor;
  workspace: Workspace;
  skills: Skill[];
  signal: AbortSignal;
}

export interface Picture {
  name: string;
  bytes: Buffer;
  mediaType: string;
}

/** What the model reads, and sees if it can. */
export type ToolOutput = string | { text: string; picture: Picture };

export interface Tool<Input = unknown, Context = ToolContext> extends ToolDescription<Input> {
  /** A tool that is not set up is not offered. */
  isAvailable?(context: Context): boolean;
  /** Whatever it throws goes back to the model too. */
  run(input: Input, context: Context): ToolOutput | Promise<ToolOutput>;
}

export type Tools = Record<string, Tool>;

export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool as Tool;
}
