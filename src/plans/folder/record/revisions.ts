import { isDeepStrictEqual } from "node:util";
import type { Actor } from "../../../board/board.ts";
import { sha256 } from "../../../store/files.ts";
import { type Contract, schemaUrl } from "../dwp/format.ts";
import { prettyFile } from "../dwp/json.ts";
import type { NewContract } from "./contract.ts";
import type { JournalWriter } from "./journal-writer.ts";

export function recordFirstContract(journal: JournalWriter, actor: Actor, draft: NewContract): void {
  const { plan, contract_id } = draft.contract;
  const manifest = {
    schema: schemaUrl("plan-manifest", 7),
    plan,
    contract: { id: contract_id, path: "contract.json" },
  };
  journal.file("README.md", draft.readme);
  journal.file("manifest.json", prettyFile(manifest));
  journal.file("contract.json", prettyFile(draft.contract));
  approve(journal, actor, draft);
}

/** Does nothing if the change, one of priority for instance, is not one that a contract speaks of. */
export function recordRevision(
  journal: JournalWriter,
  actor: Actor,
  draft: NewContract,
  change: string,
  task: string,
): void {
  const [old, next] = [journal.state.contract, draft.contract];
  if (isDeepStrictEqual(old.dependencies, next.dependencies)) return;
  const differing = (from: Contract, to: Contract): string[] =>
    from.acceptance.criteria.flatMap((criterion) =>
      to.acceptance.criteria.some((other) => isDeepStrictEqual(criterion, other)) ? [] : criterion.id,
    );
  // Work handed in under one acceptance is no evidence for another.
  const changed = differing(old, next);
  const preserved = journal.state.passes[task]?.filter((id) => !changed.includes(id));
  if (preserved) journal.state.passes[task] = preserved;
  journal.append(actor, {
    type: "amendment",
    original_criterion: changed.join(", ") || "none",
    revised_criterion: differing(next, old).join(", ") || "none",
    observed_finding: `${task} ${change}`,
    disposition: "revised",
    reason: journal.say("contract.amended", { task }),
    authority: next.authorization.authority,
    affected_tasks: [task],
    evidence_invalidated: changed,
    evidence_preserved: preserved ?? [],
    note: `amendment to revision ${next.revision} contract ${next.contract_id}`,
  });
  if (old.revision === 1) journal.file("contracts/contract.r1.json", prettyFile(old));
  journal.file(`contracts/contract.r${next.revision}.json`, prettyFile(next));
  journal.file("README.md", draft.readme);
  approve(journal, actor, draft);
}

function approve(journal: JournalWriter, actor: Actor, { contract, readme }: NewContract): void {
  const { authority, mechanism } = contract.authorization;
  journal.state.contract = contract;
  journal.append(actor, { type: "approval", authority, mechanism, plan_digest: sha256(readme) });
}
