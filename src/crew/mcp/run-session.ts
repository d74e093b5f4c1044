import { createMcpHandler } from "@modelcontextprotocol/server";
import { getRun } from "../../board/runs/runs.ts";
import type { Assignment } from "../runners/runner.ts";
import { callTool, type ToolResult } from "../tools/call.ts";
import { serverFor } from "./serving.ts";

/** A client that escapes all but ASCII sends up to three times a text's bytes. */
const ESCAPING = 3;
const ENVELOPE_BYTES = 1024 * 1024;

/** One run's tools, as an agent outside this process uses them. */
export class RunSession {
  readonly #assignment: Assignment;
  readonly #handler: ReturnType<typeof createMcpHandler>;
  #lastCall: Promise<unknown> = Promise.resolve();

  constructor(assignment: Assignment) {
    this.#assignment = assignment;
    const { tools, context } = assignment;
    this.#handler = createMcpHandler(
      () => serverFor({ tools, call: (name, input, signal) => this.#inTurn(name, input, signal) }),
      { maxRequestBodySize: context.config.limits.file_bytes * ESCAPING + ENVELOPE_BYTES },
    );
  }

  /** Asks the board, so a cancelled or superseded run is shut out before its runner has noticed. */
  get isOver(): boolean {
    const { board, run, signal } = this.#assignment.context;
    return signal.aborted || getRun(board, run.id).endedAt !== null;
  }

  answer(request: Request): Promise<Response> {
    return this.#handler.fetch(request);
  }

  /** One call at a time: a hand-in must not overtake the write that was sent before it. */
  #inTurn(name: string, input: unknown, hungUp: AbortSignal): Promise<ToolResult> {
    const result = this.#lastCall.then(() => this.#call(name, input, hungUp));
    this.#lastCall = result.catch(() => {});
    return result;
  }

  async #call(name: string, input: unknown, hungUp: AbortSignal): Promise<ToolResult> {
    const { tools, context, news } = this.#assignment;
    if (this.isOver) return { text: "Error: your run has ended. Stop now.", isError: true };
    hungUp.throwIfAborted();
    const signal = AbortSignal.any([context.signal, hungUp]);
    const result = await callTool(tools, { id: "", name, input }, { ...context, signal });
    if (this.isOver) return { ...result, text: `${result.text}\n\nYour run has ended. Stop now.` };
    // News is told once, so it is kept for a caller that is still listening.
    const latest = hungUp.aborted ? "" : news.take();
    return latest ? { ...result, text: `${result.text}\n\n${latest}` } : result;
  }
}
