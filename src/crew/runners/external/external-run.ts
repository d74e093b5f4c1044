import { stripVTControlCharacters } from "node:util";
import { redactor } from "../../../base/log.ts";
import { getRun } from "../../../board/runs/runs.ts";
import type { Role } from "../../../config/roles.ts";
import type { RunEndpoint } from "../../mcp/run-endpoint.ts";
import { INSIDE } from "../../sandbox/confinement.ts";
import { callTool } from "../../tools/call.ts";
import type { Tool, ToolOutput } from "../../tools/tool.ts";
import type { Assignment } from "../runner.ts";
import type { Installation } from "./installation.ts";
import { Program } from "./program.ts";
import { Progress } from "./progress.ts";

const REPORT_MS = 5000;
const SECRET_NAME = /KEY|TOKEN|SECRET|PASS/i;

/** One run in an outside program's hands: its process, its way to the board, and its log. */
export class ExternalRun {
  readonly role: Role;
  readonly assignment: Assignment;
  readonly installation: Installation;
  readonly progress: Progress;
  access = { url: "", token: "", revoke: (): void => {} };
  #program: Program | undefined;
  #reportDue = 0;
  readonly #calls = new Set<Promise<unknown>>();

  constructor(role: Role, assignment: Assignment, installation: Installation) {
    this.role = role;
    this.assignment = assignment;
    this.installation = installation;
    this.progress = new Progress(
      assignment,
      (text) => this.clean(text),
      () => this.#reportNowAndThen(),
    );
  }

  get hasEnded(): boolean {
    const { board, run } = this.assignment.context;
    return getRun(board, run.id).endedAt !== null;
  }

  /** The task's folder, as the program sees it. */
  get folder(): string {
    return this.installation.sandbox ? INSIDE : this.assignment.context.workspace.root;
  }

  async open(runEndpoint: RunEndpoint): Promise<void> {
    const tools = Object.entries(this.assignment.tools).map(([name, tool]) => [name, this.#guarded(name, tool)]);
    // Taking news writes attachments into the folder, so it is done here, with the program paused, and not by the endpoint.
    const news = { heard: this.assignment.news.heard, rewind: () => {}, take: () => "" };
    this.access = await runEndpoint.admit({ ...this.assignment, news, tools: Object.fromEntries(tools) });
  }

  /** `read` names further files that it must see. */
  async start(args: string[], read: string[], variables: Record<string, string> = {}): Promise<Program> {
    const { home, workspace, signal } = this.assignment.context;
    const { path, env, sandbox } = this.installation;
    signal.throwIfAborted();
    this.#program = await Program.start(home, workspace.root, {
      path,
      args,
      env: { ...env, ...variables },
      sandbox: sandbox && { ...sandbox, read: [...sandbox.read, ...read] },
    });
    return this.#program;
  }

  /** Rejects as soon as the run is stopped. */
  async unlessStopped<Result>(work: Promise<Result>): Promise<Result> {
    const { signal } = this.assignment.context;
    let abort = (): void => {};
    const stopped = new Promise<never>((_, reject) => {
      abort = () => reject(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener("abort", abort);
    });
    return Promise.race([stopped, work]).finally(() => signal.removeEventListener("abort", abort));
  }

  /** For whatever touches the folder while the program lives. */
  whilePaused<Result>(work: () => Promise<Result>): Promise<Result> {
    this.progress.save();
    return this.#program ? this.#program.whilePaused(work) : work();
  }

  /** On a worker, sends the log to the bot and fetches news, which may write to the folder. */
  async report(): Promise<void> {
    const { beforeStep } = this.assignment;
    if (beforeStep && !this.hasEnded) await this.whilePaused(beforeStep);
  }

  /** Ends the run with a tool. Returns why not, if it is refused. */
  async endWith(name: string, input: object): Promise<string | undefined> {
    const { tools, context } = this.assignment;
    const { text, isError } = await this.whilePaused(() => callTool(tools, { id: name, name, input }, context));
    return isError ? text : undefined;
  }

  /** A program's words without its keys, colours or binary data. */
  clean(text: string): string {
    if (text.includes("\0")) return "";
    const secrets = Object.entries(this.installation.env).flatMap(([name, value]) =>
      SECRET_NAME.test(name) ? value : [],
    );
    return redactor([this.access.token, ...secrets])(stripVTControlCharacters(text)).trim();
  }

  async close(): Promise<void> {
    this.access.revoke();
    await this.#program?.stop();
    await Promise.allSettled(this.#calls);
    this.progress.save();
  }

  async #reportNowAndThen(): Promise<void> {
    if (performance.now() < this.#reportDue) return;
    this.#reportDue = performance.now() + REPORT_MS;
    await this.report();
  }

  #guarded(name: string, tool: Tool): Tool {
    // An ACP agent reports its own calls.
    const isReported = this.role.runner === "acp";
    return {
      ...tool,
      run: (input, context): Promise<ToolOutput> => {
        if (!isReported) this.progress.add(`→ ${name} ${JSON.stringify(input)}`);
        const call = this.whilePaused(async () => {
          const output = await tool.run(input, context);
          const isListening = typeof output === "string" && !this.hasEnded && !context.signal.aborted;
          const news = isListening && this.assignment.news.take();
          return news ? `${output}\n\n${news}` : output;
        });
        this.#calls.add(call);
        return call.finally(() => this.#calls.delete(call));
      },
    };
  }
}
