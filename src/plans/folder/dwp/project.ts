import {
  type Contract,
  type ContractTask,
  type Envelope,
  type GateRun,
  generationOf,
  type JournalEvent,
  type Raise,
  schemaUrl,
  type Trust,
} from "./format.ts";

export type CriterionState =
  | { criterion: string; satisfied: true; via_seq: number; trust: Trust; evidence_path: string | null }
  | { criterion: string; satisfied: false; started_seq: number | null; stale_seqs: number[] };

export interface TaskState {
  id: string;
  title: string;
  status: "blocked" | "pending" | "completed" | "in_progress";
  started_seq: number | null;
  criteria: CriterionState[];
}

export interface Snapshot {
  schema: string;
  plan: string;
  contract_id: string;
  contract_revision: number;
  generated_by: string;
  updated_at: string;
  positions: Record<string, { seq: number }>;
  resources: { limits: unknown[]; latest_samples: Record<string, unknown> };
  checkpoint: string | null;
  blocker: (Raise & { task: string; since: string }) | null;
  tasks: TaskState[];
}

interface Evidence {
  starts: Map<string, number>;
  /** By task. */
  runs: Map<string, (GateRun & Envelope)[]>;
  /** The seq of the last amendment that voided each criterion's evidence. */
  voided: Map<string, number>;
  accepted: Map<string, Trust[]>;
}

/** state.json: a pure function of the live contract and the journal. */
export function project(contract: Contract, events: JournalEvent[]): Snapshot {
  const generation = generationOf(contract.schema, "plan-contract") ?? 8;
  const counted = events.filter(({ type }) => type !== "view_render");
  const samples = events.flatMap((event) =>
    event.type === "resource_sample" && event.limit_id
      ? [[event.limit_id, { value: event.value, seq: event.seq, trust: event.trust }]]
      : [],
  );
  const questions = events.flatMap((event) =>
    event.type === "intervention" && event.category === "new_authority" ? event.question : [],
  );
  const blocker = activeBlocker(events);
  const evidence = gatherEvidence(contract, events);
  return {
    schema: schemaUrl("plan-snapshot", generation < 8 ? 6 : 8),
    plan: contract.plan,
    contract_id: contract.contract_id,
    contract_revision: contract.revision,
    generated_by: `dwp-ledger/${generation}.0`,
    updated_at:
      counted
        .map(({ ts }) => ts)
        .sort()
        .at(-1) ?? "",
    positions: Object.fromEntries(counted.map(({ type, seq }) => [type, { seq }])),
    resources: { limits: contract.resource_envelope.limits, latest_samples: Object.fromEntries(samples) },
    checkpoint: questions.at(-1) ?? null,
    blocker,
    tasks: contract.tasks.map((task) => taskState(task, evidence, blocker?.task === task.id)),
  };
}

function activeBlocker(events: JournalEvent[]): Snapshot["blocker"] {
  let active = null as Snapshot["blocker"];
  for (const event of events) {
    if (event.type !== "blocker") continue;
    const since = active?.task === event.task ? active.since : undefined;
    if (event.action === "raised") {
      const { task, reason, needs, resolver } = event;
      active = { task, reason, needs, class: event.class, since: since ?? event.ts, resolver };
    } else if (since) active = null;
  }
  return active;
}

function gatherEvidence(contract: Contract, events: JournalEvent[]): Evidence {
  const approved = new Set(events.flatMap((event) => (event.type === "approval" ? event.contract_id : [])));
  const accepted = new Map(contract.acceptance.criteria.map(({ id, accepted_evidence }) => [id, accepted_evidence]));
  const evidence: Evidence = { starts: new Map(), runs: new Map(), voided: new Map(), accepted };
  for (const event of events) {
    if (event.type === "task_start") evidence.starts.set(event.task, event.seq);
    if (event.type === "gate_run") evidence.runs.set(event.task, [...(evidence.runs.get(event.task) ?? []), event]);
    if (event.type !== "amendment") continue;
    const named = /amendment to revision \d+ contract ([0-9a-f]{64})/.exec(event.note ?? "")?.[1];
    if (!named || approved.has(named)) for (const id of event.evidence_invalidated) evidence.voided.set(id, event.seq);
  }
  return evidence;
}

function taskState({ id, title, gate_intent }: ContractTask, evidence: Evidence, isBlocked: boolean): TaskState {
  const started_seq = evidence.starts.get(id) ?? null;
  const criteria = gate_intent.map(({ criterion }): CriterionState => {
    const runs = evidence.runs.get(id)?.filter((run) => run.criterion === criterion) ?? [];
    const from = Math.max(started_seq ?? Number.POSITIVE_INFINITY, evidence.voided.get(criterion) ?? 0);
    const pass = runs.findLast(
      ({ seq, exit_code, trust }) => seq > from && exit_code === 0 && evidence.accepted.get(criterion)?.includes(trust),
    );
    if (!pass) {
      return {
        criterion,
        satisfied: false,
        started_seq,
        stale_seqs: runs.flatMap(({ seq }) => (seq < from ? seq : [])),
      };
    }
    const { seq, trust, evidence_path = null } = pass;
    return { criterion, satisfied: true, via_seq: seq, trust, evidence_path };
  });
  const progress = criteria.every(({ satisfied }) => satisfied) ? "completed" : "in_progress";
  return {
    id,
    title,
    status: isBlocked ? "blocked" : started_seq === null ? "pending" : progress,
    started_seq,
    criteria,
  };
}
