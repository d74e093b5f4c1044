import type { ModelMessage } from "ai";
import { shorten } from "../../../base/text/shorten.ts";
import { getRun } from "../../../board/runs/runs.ts";
import { saveStep } from "../../../board/runs/steps.ts";
import type { Assignment } from "../runner.ts";

const SAVE_MS = 1000;
const ENTRY_CHARS = 2000;
const ENTRIES_PER_SAVE = 40;
const MAX_ENTRIES = 2000;

/** What a program says and does, saved to its run's log at most once a second. */
export class Progress {
  readonly #assignment: Assignment;
  readonly #clean: (text: string) => string;
  readonly #report: () => Promise<void>;
  #entries: { role: "user" | "assistant"; text: string; stream?: string }[] = [];
  #saved = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(assignment: Assignment, clean: (text: string) => string, report: () => Promise<void>) {
    this.#report = report;
    this.#assignment = assignment;
    this.#clean = clean;
  }

  told(text: string): void {
    this.#entries.push({ role: "user", text });
    this.save();
  }

  /** Pieces of the same stream that follow each other are joined. */
  add(text: string, stream?: string): void {
    const last = this.#entries.at(-1);
    if (stream && last?.stream === stream) {
      if (last.text.length < ENTRY_CHARS * 2) last.text += text;
    } else if (this.#entries.length < ENTRIES_PER_SAVE) this.#entries.push({ role: "assistant", text, stream });
    this.#timer ??= setTimeout(() => this.#saveLater(), SAVE_MS);
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { context, news } = this.#assignment;
    const messages: ModelMessage[] = this.#entries
      .splice(0)
      .map(({ role, text }) => ({ role, content: shorten(this.#clean(text), ENTRY_CHARS) }))
      .filter(({ content }) => content !== "");
    if (messages.length === 0 || this.#saved >= MAX_ENTRIES) return;
    if (getRun(context.board, context.run.id).endedAt !== null) return;
    const state = { heard: news.heard, isFirst: this.#saved === 0 };
    this.#saved += messages.length;
    if (this.#saved >= MAX_ENTRIES) messages.push({ role: "assistant", content: "[The rest is left out.]" });
    saveStep(context.board, context.run.id, { messages, state });
  }

  async #saveLater(): Promise<void> {
    try {
      this.save();
      await this.#report();
    } catch {
      // A line of the log is not worth the run, and a lasting fault shows when the work is handed in.
    }
  }
}
