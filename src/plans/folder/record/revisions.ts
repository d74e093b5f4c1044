import { isDeepStrictEqual } from "node:util";
import type { Actor } from "../../../board/board.ts";
import { sha256 } from "../../../store/files.ts";
import { type Contract, schemaUrl } from "../dwp/format.ts";
import { prettyFile } from "../dwp/json.ts";
import type { Draft } from "./contract.ts";
import type { Pen } from "./journal-writer.ts";

export function recordFirstContract(pen: Pen, actor: Actor, draft: Draft): void {
  const { plan, contract_id } = draft.contract;
  const manifest = {
    schema: schemaUrl("plan-manifest", 7),
    plan,
    contract: { id: contract_id, path: "contract.json" },
  };
  pen.file("README.md", draft.readme);
  pen.file("manifest.json", prettyFile(manifest));
  pen.file("contract.json", prettyFile(draft.contract));
  approve(pen, actor, draft);
}

/** Does nothing if the change, one of priority for instance, is not one that a contract speaks of. */
export function recordRevision(pen: Pen, actor: Actor, draft: Draft, change: string, task: string): void {
  const [old, next] = [pen.state.contract, draft.contract];
  if (isDeepStrictEqual(old.dependencies, next.dependencies)) return;
  const differing = (from: Contract, to: Contract): string[] =>
    from.acceptance.criteria.flatMap((criterion) =>
      to.acceptance.criteria.some((other) => isDeepStrictEqual(criterion, other)) ? [] : criterion.id,
    );
  // Work handed in under one acceptance is no evidence for another.
  const changed = differing(old, next);
  const preserved = pen.state.passes[task]?.filter((id) => !changed.includes(id));
  if (preserved) pen.state.passes[task] = preserved;
  pen.append(actor, {
    type: "amendment",
    original_criterion: changed.join(", ") || "none",
    revised_criterion: differing(next, old).join(", ") || "none",
    observed_finding: `${task} ${change}`,
    disposition: "revised",
    reason: pen.say("contract.amended", { task }),
    authority: next.authorization.authority,
    affected_tasks: [task],
    evidence_invalidated: changed,
    evidence_preserved: preserved ?? [],
    note: `amendment to revision ${next.revision} contract ${next.contract_id}`,
  });
  if (old.revision === 1) pen.file("contracts/contract.r1.json", prettyFile(old));
  pen.file(`contracts/contract.r${next.revision}.json`, prettyFile(next));
  pen.file("README.md", draft.readme);
  approve(pen, actor, draft);
}

function approve(pen: Pen, actor: Actor, { contract, readme }: Draft): void {
  const { authority, mechanism } = contract.authorization;
  pen.state.contract = contract;
  pen.append(actor, { type: "approval", authority, mechanism, plan_digest: sha256(readme) });
}
