import { z } from "zod";
import type { Tool } from "../crew/tools/tool.ts";
import type { VerbContext } from "../verbs/verb.ts";

export type BoardContext = VerbContext & { signal: AbortSignal };
export type BoardTool<Input = unknown> = Tool<Input, BoardContext>;
export type BoardTools = Record<string, BoardTool>;

export const id = z.string().trim().min(1).describe("A task such as T12, or a plan such as P3");

export function boardTool<Input>(tool: BoardTool<Input>): BoardTool {
  return tool as BoardTool;
}
