import type { ToolContext, Tools } from "../tools/tool.ts";

export interface Assignment {
  system: string;
  brief: string;
  tools: Tools;
  context: ToolContext;
  /** What has been said on the task since the last call; empty when nothing has. */
  news: () => string;
  /** Hands in an author's prose as its work. False when it cannot stand as that. */
  handInProse: (text: string) => Promise<boolean>;
}

export type Outcome =
  /** A tool has ended the run on the board. */
  { kind: "ended" } | { kind: "failed"; why: "no_verdict" | "no_answer" | "too_many_steps" };

/** Works on an assignment until it ends. Throws on any other failure, and when the signal aborts. */
export type Runner = (assignment: Assignment) => Promise<Outcome>;
