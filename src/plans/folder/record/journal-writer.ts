import { shorten } from "../../../base/text/shorten.ts";
import { type Actor, SYSTEM } from "../../../board/board.ts";
import { sha256 } from "../../../store/files.ts";
import { type Entry, type GateRun, type JournalActor, schemaUrl, timestamp } from "../dwp/format.ts";
import { canonical } from "../dwp/json.ts";
import { type Say, wordsIn } from "../words.ts";
import type { FolderState } from "./state.ts";

// A shell may be driven by a person or by a script, so it is never recorded as a human.
const KINDS = { person: "human", agent: "agent", host: "host_adapter", system: "helper" } as const;

export function journalActor({ kind, id }: Actor): JournalActor {
  return { kind: KINDS[kind], identity: shorten(id || kind, 100) };
}

export function digestLines(digest: string, lines: string): string {
  return (lines.match(/[^\n]*\n/g) ?? []).reduce((before, line) => sha256(before + line), digest);
}

export type Gate = Pick<GateRun, "task" | "criterion" | "command"> & Partial<GateRun>;

/** Adds lines and files to a folder's tail. It touches neither the disk nor the board. */
export class JournalWriter {
  readonly state: FolderState;
  readonly say: Say;
  /** When what is being recorded happened. */
  time: number;
  #isTailOnDisk: boolean;

  constructor(state: FolderState, time: number, isTailOnDisk: boolean) {
    this.state = state;
    this.say = wordsIn(state.language);
    this.time = time;
    this.#isTailOnDisk = isTailOnDisk;
  }

  append(actor: Actor, entry: Entry): void {
    const { state } = this;
    this.#openTail();
    state.seq += 1;
    const { plan, contract_id } = state.contract;
    const envelope = { schema: schemaUrl("journal-event", 8), seq: state.seq, ts: timestamp(this.time) };
    const note = entry.note ? shorten(entry.note, 500) : undefined;
    const line = `${canonical({ ...entry, ...envelope, plan, contract_id, actor: journalActor(actor), note })}\n`;
    state.tail.lines += line;
    // Canonical text is ASCII: a character is a byte.
    state.size += line.length;
    state.stamp = Math.floor(this.time / 1000);
  }

  file(path: string, text: string): void {
    this.#openTail();
    this.state.tail.files[path] = text;
  }

  observe(actor: Actor, ...parts: unknown[]): void {
    this.append(actor, { type: "observation", statement: parts.filter(Boolean).join(": "), trust: "asserted" });
  }

  /** Starts the task, unless it has started. */
  begin(actor: Actor, task: string): void {
    if (!this.state.passes[task]) this.restart(actor, task);
  }

  /** In DWP only a new start takes back what a task has passed. */
  restart(actor: Actor, task: string, note?: string): void {
    this.append(actor, { type: "task_start", task, note });
    this.state.passes[task] = [];
  }

  /** Asserted and passing unless `gate` says otherwise. `evidence` is the text of the file that backs it. */
  gate(actor: Actor, gate: Gate, evidence: string): void {
    this.begin(SYSTEM, gate.task);
    const number = String(this.state.seq + 1).padStart(3, "0");
    const slug = gate.command.replace(/[^\w.]/g, "-").slice(0, 40);
    const path = gate.evidence_path ?? `gates/${gate.task}/${number}-${slug}.log`;
    const defaults = { type: "gate_run", cwd: ".", timeout_seconds: 1, exit_code: 0, trust: "asserted" } as const;
    const run = { ...defaults, ...gate, command: shorten(gate.command, 500), evidence_path: path };
    this.file(path, `${evidence.trimEnd()}\n`);
    this.append(actor, run);
    const passes = this.state.passes[gate.task] ?? [];
    if (run.exit_code === 0 && !passes.includes(gate.criterion)) passes.push(gate.criterion);
  }

  /** Empty for a task that is not in the contract. */
  criteriaOf(task: string): string[] {
    return this.state.contract.tasks.find(({ id }) => id === task)?.gate_intent.map(({ criterion }) => criterion) ?? [];
  }

  isComplete(task: string): boolean {
    return this.criteriaOf(task).every((criterion) => this.state.passes[task]?.includes(criterion));
  }

  /** The old tail is dropped only when a new one begins, so the journal's last line can always be written again. */
  #openTail(): void {
    if (!this.#isTailOnDisk) return;
    const { size, tail } = this.state;
    this.state.tail = { offset: size, digest: digestLines(tail.digest, tail.lines), lines: "", files: {} };
    this.#isTailOnDisk = false;
  }
}
