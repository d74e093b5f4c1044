import type { Actor } from "../../board/board.ts";
import type { Run } from "../../board/runs/runs.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import type { ToolDescription } from "../../models/model.ts";
import type { Caller } from "../../pool/job.ts";
import type { Runtime } from "../../runtime.ts";
import type { Skill } from "../skills.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { ChatAccess } from "./chat-access.ts";

export interface ToolContext extends Runtime {
  run: Run;
  /** As it stood when the run began. */
  task: Task;
  actor: Actor;
  workspace: Workspace;
  skills: Skill[];
  chatAccess?: ChatAccess;
  /** On a remote worker, whose board cannot tell: the files that people supplied. */
  supplied?: string[];
  signal: AbortSignal;
}

/** What handing in needs. A run by hand has no skills and no signal. */
export type HandInContext = Omit<ToolContext, "skills" | "signal"> & { signal?: AbortSignal };

export interface Picture {
  name: string;
  bytes: Buffer;
  mediaType: string;
}

/** What the model reads, and sees if it can. */
export type ToolOutput = string | { text: string; picture: Picture };

export interface Tool<Input = unknown, Context = ToolContext> extends ToolDescription<Input> {
  /** Changes nothing, so the planner may have it too. */
  isReadOnly?: boolean;
  /** Only says something about the work: a comment, a question or a rejection. */
  isRemark?: boolean;
  /** Passes the work on as finished. The call is turned back while the agent has unread news or a failed call. */
  handsIn?: boolean;
  /** For a tool that runs on the bot: it reads the task's folder, so a remote worker's files must arrive first. */
  needsFiles?: boolean;
  /** The model loop does not describe it in this run, but a call to it still works. */
  isUnlisted?: boolean;
  /** Whether the run is over once this call, and the others of its reply, have succeeded. */
  endsRun?(input: unknown): boolean;
  /** A tool that is not set up is not offered. */
  isAvailable?(context: Context): boolean;
  /** Whatever it throws goes back to the model too. */
  run(input: Input, context: Context): ToolOutput | Promise<ToolOutput>;
}

export type Tools = Record<string, Tool>;

/** A run's jobs take its chat's turns in the pool, and stop when the run does. */
export function callerOf({ task, signal }: Pick<HandInContext, "task" | "signal">): Caller {
  return { chat: task.chatId, signal };
}

/** Whether the tool neither writes nor adds work. Only these are offered for reviewing a person's own version. */
export function leavesWorkAlone(tool: Tool | undefined): boolean {
  return Boolean(tool?.isReadOnly || tool?.isRemark || tool?.handsIn);
}

export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool as Tool;
}
