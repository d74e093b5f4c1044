import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk";
import { PACKAGE_ROOT } from "../../../base/paths.ts";
import { Refusal } from "../../../base/refusal.ts";
import { errorText, shorten } from "../../../base/text/shorten.ts";
import { withoutThinking } from "../../../models/thinking.ts";
import type { Outcome } from "../runner.ts";
import type { ExternalRun } from "./external-run.ts";
import { answerWith, isGranted, SERVER_NAME } from "./permissions.ts";

const BRIDGE = join(PACKAGE_ROOT, "dist/src/crew/runners/external/stdio-bridge.mjs");
const MAX_NUDGES = 2;
const GREETING_SECONDS = 120;
const CANCEL_MS = 1000;
const EXIT_WAIT_MS = 200;
const PROSE_CHARS = 1_000_000;
const AUTH_REQUIRED = -32000;

/** `runner: acp`: an Agent Client Protocol agent, given turns until the run ends. */
export function runAgent(external: ExternalRun): Promise<Outcome> {
  return new Conversation(external).run();
}

class Conversation {
  readonly #external: ExternalRun;
  /** What the agent has said since it last used a tool. */
  #prose = "";
  /** A permission request may name its call by id alone. */
  readonly #calls = new Map<string, Pick<acp.ToolCallUpdate, "title" | "kind">>();

  constructor(external: ExternalRun) {
    this.#external = external;
  }

  async run(): Promise<Outcome> {
    const external = this.#external;
    const program = await external.start(external.installation.args, [BRIDGE]);
    const { stdin, stdout } = program.child;
    // A child of the agent's could keep its output open after the agent has exited.
    void program.exited.then(() => program.stop());
    try {
      return await acp
        .client({ name: SERVER_NAME })
        .onRequest(acp.methods.client.session.requestPermission, ({ params }) => this.#permit(params))
        .onNotification(acp.methods.client.session.update, ({ params }) => this.#note(params.update))
        .connectWith(
          acp.ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>),
          (agent) => this.#converse(agent),
        );
    } catch (error) {
      if (error instanceof Refusal || external.assignment.context.signal.aborted) throw error;
      const code = await Promise.race([program.exited, sleep(EXIT_WAIT_MS)]);
      await program.stop();
      const role = external.role.id;
      const stderr = external.clean(program.stderr.text());
      if (code !== undefined) throw new Refusal("program_failed", { role, code, output: stderr });
      const { code: reason, data } = error instanceof acp.RequestError ? error : { code: 0, data: undefined };
      const said = shorten(external.clean(`${errorText(error)} ${JSON.stringify(data) ?? ""}`), 1000);
      throw new Refusal(reason === AUTH_REQUIRED ? "program_needs_login" : "agent_failed", { role, error: said });
    }
  }

  async #converse(agent: acp.ClientContext): Promise<Outcome> {
    const external = this.#external;
    const { assignment, progress } = external;
    const { context, news, handInProse } = assignment;
    const silence = sleep(GREETING_SECONDS * 1000, undefined, { ref: false });
    const sessionId = await external.unlessStopped(Promise.race([this.#openSession(agent), silence]));
    if (sessionId === undefined)
      throw new Refusal("agent_silent", { role: external.role.id, seconds: GREETING_SECONDS });

    let text = `${assignment.system}\nThe crew's tools are on the MCP server "${SERVER_NAME}".\n\n${assignment.brief}`;
    progress.told(assignment.brief);
    for (let turns = 0, nudges = 0; turns < context.config.limits.run_steps; turns++) {
      const stopReason = await this.#turn(agent, sessionId, text);
      if (external.hasEnded) return { kind: "ended" };
      if (stopReason === "refusal") throw new Refusal("agent_failed", { role: external.role.id, error: stopReason });
      await external.report();
      text = await external.whilePaused(async () => news.take());
      if (!text) {
        const prose = withoutThinking(external.clean(this.#prose));
        // Half an answer is never handed in as a whole one.
        const isWork =
          !context.run.isReview && stopReason === "end_turn" && prose !== "" && this.#prose.length < PROSE_CHARS;
        const objection = isWork ? await external.whilePaused(() => handInProse(prose)) : "";
        if (objection === undefined) return { kind: "ended" };
        if (nudges++ >= MAX_NUDGES) {
          if (objection) throw new Refusal("program_work_refused", { reason: objection });
          return { kind: "failed", why: context.run.isReview ? "no_verdict" : "no_answer" };
        }
        const reminder = context.run.isReview
          ? "Words are no verdict. End with kanban_approve or kanban_request_changes."
          : "Finish the work and end with kanban_complete, or ask with kanban_block.";
        text = `${objection}\n${reminder}`.trim();
      }
      progress.told(text);
    }
    return { kind: "failed", why: "too_many_steps" };
  }

  async #openSession(agent: acp.ClientContext): Promise<string> {
    const { access, folder, role } = this.#external;
    // No file or terminal service is offered: those would run in the bot, outside the sandbox.
    const { agentCapabilities, protocolVersion } = await agent.request(acp.methods.agent.initialize, {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: {},
    });
    if (protocolVersion !== acp.PROTOCOL_VERSION)
      throw new Refusal("agent_version", { role: role.id, theirs: protocolVersion, ours: acp.PROTOCOL_VERSION });
    const server: acp.McpServer = agentCapabilities?.mcpCapabilities?.http
      ? {
          type: "http",
          name: SERVER_NAME,
          url: access.url,
          headers: [{ name: "Authorization", value: `Bearer ${access.token}` }],
        }
      : {
          name: SERVER_NAME,
          command: process.execPath,
          args: [BRIDGE],
          env: [
            { name: "LARKCREW_MCP_URL", value: access.url },
            { name: "LARKCREW_RUN_TOKEN", value: access.token },
          ],
        };
    return (await agent.request(acp.methods.agent.session.new, { cwd: folder, mcpServers: [server] })).sessionId;
  }

  async #turn(agent: acp.ClientContext, sessionId: string, text: string): Promise<acp.StopReason> {
    this.#prose = "";
    const turn = agent.request(acp.methods.agent.session.prompt, { sessionId, prompt: [{ type: "text", text }] });
    try {
      const { stopReason } = await this.#external.unlessStopped(turn);
      // The turn's last updates may still be on their way through the SDK's handlers.
      await sleep(0);
      return stopReason;
    } catch (error) {
      const cancelled = agent.notify(acp.methods.agent.session.cancel, { sessionId });
      await Promise.race([Promise.allSettled([cancelled, turn]), sleep(CANCEL_MS)]);
      throw error;
    }
  }

  #permit(asked: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
    const { role, assignment, progress } = this.#external;
    if (assignment.context.signal.aborted) return { outcome: { outcome: "cancelled" } };
    const known = this.#calls.get(asked.toolCall.toolCallId);
    const toolCall = {
      ...asked.toolCall,
      title: asked.toolCall.title ?? known?.title,
      kind: asked.toolCall.kind ?? known?.kind,
    };
    const isAllowed = isGranted(role, { ...asked, toolCall }, Object.keys(assignment.tools));
    this.#prose = "";
    progress.add(`${isAllowed ? "Allowed" : "Denied"} (${toolCall.kind ?? "other"}): ${toolCall.title ?? ""}`);
    return answerWith(isAllowed, asked);
  }

  #note(update: acp.SessionUpdate): void {
    const { progress } = this.#external;
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      if (this.#prose.length < PROSE_CHARS) this.#prose += update.content.text;
      progress.add(update.content.text, "message");
    } else if (update.sessionUpdate === "tool_call") {
      this.#prose = "";
      this.#calls.set(update.toolCallId, { title: update.title, kind: update.kind });
      progress.add(`→ ${update.title}`);
    } else if (
      update.sessionUpdate === "tool_call_update" &&
      (update.status === "completed" || update.status === "failed")
    ) {
      this.#calls.delete(update.toolCallId);
      const said = (update.content ?? []).map((part) =>
        part.type === "content" && part.content.type === "text" ? part.content.text : "",
      );
      progress.add(`← ${update.status} ${said.join(" ")}`);
    } else if (update.sessionUpdate === "plan") {
      progress.add(update.entries.map(({ status, content }) => `[${status}] ${content}`).join("\n"));
    }
  }
}
