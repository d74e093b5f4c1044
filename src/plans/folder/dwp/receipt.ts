import { sha256 } from "../../../store/files.ts";
import { type Contract, type JournalEvent, parseJournal, SIGNOFF_COMMAND, schemaUrl } from "./format.ts";
import { pretty, prettyFile } from "./json.ts";
import { type CriterionState, project } from "./project.ts";

const EVALUATOR = {
  caveat:
    "a fresh evaluator context reduces shared conversational assumptions; it does not guarantee statistically independent errors - recorded as such, never as independence evidence",
  fallback: null,
  requested: "local",
  used: "local",
};

/** The verification receipt, for a contract that needs no control pairs. */
export function renderReceipt(contract: Contract, journal: string): string {
  const events = parseJournal(journal);
  const snapshot = project(contract, events);
  const criteria = contract.acceptance.criteria.map(({ id, control }) => {
    const task = snapshot.tasks.find((task) => task.criteria.some(({ criterion }) => criterion === id));
    const state = task?.criteria.find(({ criterion }) => criterion === id);
    return { criterion: id, task: task?.id ?? null, control_kind: control?.kind ?? "none", ...closure(state, events) };
  });
  const review = lastReview(events);
  const isBlocked = review?.state === "critical";
  const satisfied = criteria.filter((entry) => entry.satisfied).length;
  const receipt = {
    schema: schemaUrl("verification-receipt", 6),
    plan: contract.plan,
    contract_id: contract.contract_id,
    rendered_from: {
      journal_sha256: sha256(journal),
      snapshot: sha256(prettyFile(snapshot)),
      last_seq: events.at(-1)?.seq ?? 0,
    },
    evaluator: EVALUATOR,
    closure: { criteria, review, review_blocks: isBlocked, plan_blocked: isBlocked },
    totals: { criteria: criteria.length, satisfied, open: criteria.length - satisfied, blocked: 0 },
  };
  return prettyFile({ ...receipt, receipt_sha256: sha256(pretty(receipt)) });
}

function closure(state: CriterionState | undefined, events: JournalEvent[]): { satisfied: boolean; mechanism: string } {
  if (!state?.satisfied) {
    const why = state?.stale_seqs.length
      ? `evidence stale: ${state.stale_seqs.join()}`
      : "no in-window accepted evidence";
    return { satisfied: false, mechanism: `open (${why})` };
  }
  const run = events.find(({ seq }) => seq === state.via_seq);
  const isSignoff = run?.type === "gate_run" && run.actor.kind === "human" && run.command === SIGNOFF_COMMAND;
  return { ...state, mechanism: isSignoff ? "signoff" : "evidence" };
}

export function lastReview(events: JournalEvent[]): { state: string; finding: string | null; seq: number } | null {
  for (const event of events.toReversed()) {
    const match = event.type === "observation" && /^REVIEW: (\w+)(?:: (.*))?$/s.exec(event.statement);
    if (match) return { state: match[1] as string, finding: match[2] ?? null, seq: event.seq };
  }
  return null;
}
