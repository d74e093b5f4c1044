import { giveWay } from "../../base/give-way.ts";
import { Refusal } from "../../base/refusal.ts";
import { spentBudget, type Usage } from "../../board/runs/budgets.ts";
import { getRun } from "../../board/runs/runs.ts";
import { hasFailedCall, textOf, unansweredCalls } from "../../models/conversation.ts";
import type { Model, ToolCall } from "../../models/model.ts";
import { isStorageFault } from "../../store/open.ts";
import { callIn, forModel, type ToolResult } from "../tools/call.ts";
import type { Picture } from "../tools/tool.ts";
import { prematureHandIn } from "./premature.ts";
import type { Assignment, Outcome, Runner } from "./runner.ts";
import { Transcript } from "./transcript.ts";

const MAX_NUDGES = 2;
/** Unlike an outage, an answer that breaks off costs money each time. */
const MAX_CUTS = 3;
/** The same call with the same result: a warning at the first count, the end of the run at the second. */
const REPEATS = { warn: 3, fail: 5 };

/** The model loop: ask, run the tools that it calls in order, repeat until one of them ends the run. */
export function builtinRunner(model: Model): Runner {
  return (assignment) => new Loop(model, assignment).run();
}

class Loop {
  readonly #model: Model;
  readonly #assignment: Assignment;
  readonly #transcript: Transcript;
  /** Counted until the agent does something new. */
  #repeats = new Map<string, number>();
  #nudges = 0;

  constructor(model: Model, assignment: Assignment) {
    this.#model = model;
    this.#assignment = assignment;
    this.#transcript = new Transcript(assignment);
  }

  async run(): Promise<Outcome> {
    const { system, context, news } = this.#assignment;
    const tools = Object.fromEntries(Object.entries(this.#assignment.tools).filter(([, tool]) => !tool.isUnlisted));
    const { board, task, config, signal } = context;
    const transcript = this.#transcript;
    // A run that was cut off may have a reply that is paid for and not yet acted on.
    let outcome =
      transcript.messages.length > 1 && transcript.messages.at(-1)?.role !== "user" ? await this.#act() : undefined;
    while (!outcome) {
      await giveWay.turn();
      if (transcript.stepsTaken >= config.limits.run_steps) return { kind: "failed", why: "too_many_steps" };
      if (spentBudget(board, task)) return { kind: "over_budget" };
      await this.#assignment.beforeStep?.();
      const latest = news.take();
      if (latest) transcript.say(latest);
      let cuts = 0;
      const onWaste = (usage: Usage): void => {
        transcript.save([], usage);
        if (++cuts >= MAX_CUTS || spentBudget(board, task)) throw new Refusal("answer_keeps_breaking");
      };
      const reply = await this.#model({ system, messages: transcript.forModel(), tools, signal, onWaste }).catch(
        (error: unknown) => (cuts > 0 && spentBudget(board, task) ? undefined : Promise.reject(error)),
      );
      if (!reply) return { kind: "over_budget" };
      const isCutProse = reply.isTruncated && unansweredCalls(reply.messages).length === 0;
      // Half an answer is not kept, so that it can never be handed in as a whole one.
      transcript.save(isCutProse ? [] : reply.messages, reply.usage);
      await giveWay.turn();
      if (isCutProse)
        outcome = this.#nudge("Your reply was cut off. Use the tools, and write long text in several smaller steps.");
      else if (reply.hasUnreadableCall)
        outcome = this.#nudge("You wrote a tool call as text, so nothing was done. Make it as a real tool call.");
      else outcome = reply.messages.length === 0 ? this.#nudge() : await this.#act();
    }
    return outcome;
  }

  /** Does what the last reply asks for. */
  async #act(): Promise<Outcome | undefined> {
    const { context, handInProse } = this.#assignment;
    const { messages } = this.#transcript;
    if (unansweredCalls(messages).length > 0) return this.#runTools();
    if (messages.at(-1)?.role !== "assistant") return undefined;
    if (context.run.isReview) return this.#nudge();
    const objection = await handInProse(textOf(messages.slice(-1)));
    return objection === undefined ? { kind: "ended" } : this.#nudge(objection);
  }

  async #runTools(): Promise<Outcome | undefined> {
    const { context } = this.#assignment;
    const pictures: Picture[] = [];
    const calls = unansweredCalls(this.#transcript.messages);
    for (const call of calls) {
      context.signal.throwIfAborted();
      if (getRun(context.board, context.run.id).endedAt !== null) return { kind: "ended" };
      const { text, isError, picture } = await this.#call(call);
      if (getRun(context.board, context.run.id).endedAt !== null) return { kind: "ended" };
      // A tool that was stopped has no result; the next run calls it again.
      if (isError) context.signal.throwIfAborted();
      const repeats = this.#count(JSON.stringify([call.name, call.input, text]));
      if (repeats >= REPEATS.fail) return { kind: "failed", why: "looping" };
      const warning =
        repeats >= REPEATS.warn
          ? "\n\nYou keep making this call and getting this result. Do something else, or end the run."
          : "";
      const output = { type: isError ? "error-text" : "text", value: text + warning } as const;
      this.#transcript.save([
        { role: "tool", content: [{ type: "tool-result", toolCallId: call.id, toolName: call.name, output }] },
      ]);
      if (picture) pictures.push(picture);
    }
    // Most providers take pictures only from the user, and only after every call has its result.
    for (const picture of pictures) this.#transcript.show(picture);
    const { tools, handInProse } = this.#assignment;
    const isOver =
      calls.every(({ name, input }) => tools[name]?.endsRun?.(input)) && !hasFailedCall(this.#transcript.messages);
    return isOver && (await handInProse("")) === undefined ? { kind: "ended" } : undefined;
  }

  async #call(call: ToolCall): Promise<ToolResult> {
    const { tools, context } = this.#assignment;
    const objection = prematureHandIn(call, this.#transcript.messages, this.#assignment);
    if (objection) return { text: `Error: ${objection}`, isError: true };
    return callIn(tools, call, context, (error) => {
      // No model can mend a full disk. The run waits it out, and the call is made again.
      if (isStorageFault(error)) throw error;
      return forModel(error, context);
    });
  }

  #count(signature: string): number {
    const count = (this.#repeats.get(signature) ?? 0) + 1;
    // One earlier call is remembered, which also catches two calls that alternate.
    if (count === 1) this.#repeats = new Map([...this.#repeats].slice(-1));
    this.#repeats.set(signature, count);
    return count;
  }

  #nudge(objection?: string): Outcome | undefined {
    const { isReview } = this.#assignment.context.run;
    if (this.#nudges++ >= MAX_NUDGES) return { kind: "failed", why: isReview ? "no_verdict" : "no_answer" };
    const reminder =
      this.#assignment.context.task.kind === "planner"
        ? "Answer the person, or call one of your tools."
        : isReview
          ? "Words are no verdict. End with kanban_approve or kanban_request_changes."
          : "Nobody reads your replies. Work with the tools and end with kanban_complete, or ask with kanban_block.";
    this.#transcript.say([objection, reminder].filter(Boolean).join("\n"));
    return undefined;
  }
}
