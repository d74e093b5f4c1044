import type { News } from "../brief/news.ts";
import type { ToolContext, Tools } from "../tools/tool.ts";

export interface Assignment {
  system: string;
  brief: string;
  tools: Tools;
  context: ToolContext;
  news: Pick<News, "take" | "heard" | "rewind">;
  /** Awaited before each call to a model. A worker reports to the bot here. */
  beforeStep?: () => Promise<void>;
  /** Hands in an author's prose as its work. Returns why not, if it cannot stand as that. */
  handInProse: (text: string) => Promise<string | undefined>;
}

export type Outcome =
  /** A tool has ended the run on the board. */
  | { kind: "ended" }
  | { kind: "over_budget" }
  | { kind: "failed"; why: "no_verdict" | "no_answer" | "too_many_steps" | "looping" };

/** Works on an assignment until it ends. Throws on any other failure, and when the signal aborts. */
export type Runner = (assignment: Assignment) => Promise<Outcome>;
