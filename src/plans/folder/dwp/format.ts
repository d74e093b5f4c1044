// The parts of DWP's records that Larkcrew reads or writes.

export type Trust = "observed" | "imported" | "asserted";

export interface Criterion {
  id: string;
  statement: string;
  observable_check: string;
  accepted_evidence: Trust[];
  control?: { kind: "regression" | "discrimination" | "exempt"; rationale: string };
}

export interface ContractTask {
  id: string;
  title: string;
  prerequisites: string[];
  touched_surface: string[];
  gate_intent: { criterion: string; check: string }[];
}

export interface Contract {
  schema: string;
  spec_version: string;
  plan: string;
  revision: number;
  contract_id: string;
  parent_contract_id?: string;
  created_at: string;
  title?: string;
  outcome: { statement: string; success_definition: string; out_of_scope: string[] };
  acceptance: { criteria: Criterion[] };
  invariants: { id: string; statement: string }[];
  scope: { allowed_paths: string[]; allowed_command_classes: string[]; forbidden_operations: string[] };
  authorization: {
    mechanism: string;
    authority: string;
    timestamp: string;
    boundaries: string;
    consent_checkpoints: string[];
  };
  permissions: { granted: string[]; not_granted: string[] };
  dependencies: { name: string; kind: string; detail: string }[];
  resource_envelope: { limits: { id: string; limit: number; unit: string; enforcement: "advisory" | "enforced" }[] };
  tasks: ContractTask[];
}

export interface JournalActor {
  kind: "helper" | "agent" | "host_adapter" | "human";
  identity: string;
}

export interface GateRun {
  type: "gate_run";
  task: string;
  criterion: string;
  command: string;
  cwd: string;
  timeout_seconds: number;
  exit_code: number;
  trust: Trust;
  evidence_path?: string;
}

export interface Raise {
  reason: string;
  needs: string;
  class: string;
  resolver?: string;
}

export type Entry = { note?: string } & (
  | GateRun
  | { type: "approval"; authority: string; mechanism: string; plan_digest: string }
  | { type: "task_start"; task: string }
  | { type: "observation"; statement: string; trust: Trust; evidence_path?: string }
  | ({ type: "blocker"; task: string; action: "raised" } & Raise)
  | { type: "blocker"; task: string; action: "resolved" }
  | { type: "journal_repair"; byte_offset: number; cause: string }
  | { type: "amendment"; evidence_invalidated: string[]; [field: string]: unknown }
  | { type: "intervention"; category: string; question: string }
  | { type: "resource_sample"; limit_id?: string; value: number; trust: Trust }
  | { type: "control_pair"; criterion: string; verdict: string; trust: Trust }
  | { type: "delegation"; task: string; delegation_id: string; state: string }
  | { type: "refusal" | "adaptation" | "selection" | "view_render" | "reconciliation" }
);

export interface Envelope {
  schema: string;
  seq: number;
  ts: string;
  plan: string;
  contract_id: string;
  actor: JournalActor;
}

export type JournalEvent = Entry & Envelope;

export const JOURNAL = "journal.ndjson";
export const SIGNOFF_COMMAND = "signoff (asserted, not executed)";

export function schemaUrl(family: string, generation: number): string {
  return `https://deepworkplan.com/schema/${family}/v${generation}.json`;
}

export function generationOf(url: unknown, family: string): number | undefined {
  const generation = Number(/\/v(\d+)\.json$/.exec(String(url))?.[1]);
  return url === schemaUrl(family, generation) ? generation : undefined;
}

/** Whole seconds, since DWP compares times as text. */
export function timestamp(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

/** What `allowed_command_classes` is checked against. */
export function commandClass(command: string): string {
  const [first = ""] = command.trim().split(/\s+/);
  return first.split("/").at(-1) || "sh";
}

export function parseJournal(text: string): JournalEvent[] {
  return text.split("\n").flatMap((line) => (line === "" ? [] : [JSON.parse(line)]));
}
