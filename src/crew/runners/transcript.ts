import type { ModelMessage } from "ai";
import type { Board } from "../../board/board.ts";
import { recordUsage, type Usage } from "../../board/runs/budgets.ts";
import { getRun, prepareDelivery, type Run, runsOf } from "../../board/runs/runs.ts";
import { saveStep, stepsOf } from "../../board/runs/steps.ts";
import { commentsOf, openRejections } from "../../board/tasks/comments.ts";
import { budgetDay } from "../../calendar/when.ts";
import type { StoredFile } from "../../store/files.ts";
import type { Heard } from "../brief/news.ts";
import type { Picture } from "../tools/tool.ts";
import type { Assignment } from "./runner.ts";

/** Outcomes after which the next run continues the same conversation. */
const CUT_OFF = ["crashed", "interrupted", "outage", "over_budget"];

/** A run's conversation. It only ever grows, which keeps its start cacheable, and each addition is saved. */
export class Transcript {
  readonly #assignment: Assignment;
  readonly messages: ModelMessage[];
  #saved: number;

  constructor(assignment: Assignment) {
    this.#assignment = assignment;
    const { board, run, workspace } = assignment.context;
    const earlier = workspace.wasKept ? runsCarriedOn(board, run) : [];
    const all = earlier.flatMap(({ id }) => stepsOf<ModelMessage, { heard: Heard; isFirst: boolean }>(board, id));
    // A run that found its folder gone began a conversation of its own.
    const steps = all.slice(
      Math.max(
        0,
        all.findLastIndex(({ state }) => state.isFirst),
      ),
    );
    this.messages = steps.flatMap(({ messages }) => messages);
    this.#saved = this.messages.length;
    const [lastStep, staged] = [steps.at(-1), earlier.findLast((one) => one.staged)?.staged];
    if (lastStep) assignment.news.rewind(lastStep.state.heard);
    else this.messages.push({ role: "user", content: assignment.brief });
    if (lastStep && staged) prepareDelivery(board, run.id, staged);
  }

  get stepsTaken(): number {
    return this.messages.filter(({ role }) => role === "assistant").length;
  }

  /** Kept with the next save. */
  say(text: string): void {
    this.messages.push({ role: "user", content: text });
  }

  /** Only the stored file's name goes in the conversation, so that saved steps stay small. */
  show({ name, bytes, mediaType }: Picture): void {
    const image = JSON.stringify(this.#assignment.context.board.files.put(name, bytes));
    this.messages.push({
      role: "user",
      content: [
        { type: "text", text: `${name}:` },
        { type: "image", image, mediaType },
      ],
    });
  }

  /** What was paid for is recorded even if the run has meanwhile been superseded, and can save nothing. */
  save(added: ModelMessage[], usage?: Usage): void {
    const { board, run, config } = this.#assignment.context;
    this.messages.push(...added);
    board.store.transaction(() => {
      if (usage) recordUsage(board, run, usage, budgetDay(board.now(), config.timezone));
      const state = { heard: this.#assignment.news.heard, isFirst: this.#saved === 0 };
      if (getRun(board, run.id).endedAt === null)
        saveStep(board, run.id, { messages: this.messages.slice(this.#saved), state });
    });
    this.#saved = this.messages.length;
  }

  forModel(): ModelMessage[] {
    const { files } = this.#assignment.context.board;
    return this.messages.map((message) => {
      if (message.role !== "user" || typeof message.content === "string") return message;
      const content = message.content.map((part) =>
        part.type === "image" ? { ...part, image: files.read(JSON.parse(part.image as string) as StoredFile) } : part,
      );
      return { ...message, content };
    });
  }
}

function runsCarriedOn(board: Board, run: Run): Run[] {
  // A conversation from before the latest change request may end in a hand-in that knows nothing of it.
  const askedAt = openRejections(commentsOf(board, run.taskId))[0]?.createdAt ?? 0;
  const before = runsOf(board, run.taskId).filter(({ id, startedAt }) => id < run.id && startedAt >= askedAt);
  const isSameWork = (other: Run): boolean =>
    other.role === run.role && JSON.stringify(other.inputs) === JSON.stringify(run.inputs);
  return before.slice(
    before.findLastIndex((other) => !isSameWork(other) || !CUT_OFF.includes(other.outcome ?? "")) + 1,
  );
}
