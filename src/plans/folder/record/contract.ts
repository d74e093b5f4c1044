import { shorten } from "../../../base/text/shorten.ts";
import { REVIEWER } from "../../../board/board.ts";
import { planRef } from "../../../board/ids.ts";
import type { Plan } from "../../../board/requests.ts";
import { sha256 } from "../../../store/files.ts";
import { type Contract, type ContractTask, type Criterion, commandClass, schemaUrl, timestamp } from "../dwp/format.ts";
import { contractIdOf } from "../dwp/json.ts";
import type { Say } from "../words.ts";
import type { Outline } from "./outline.ts";

export const FINAL_REVIEW = "T-final-review";
const SURFACE = "tasks/";

export function taskKey(id: number): string {
  return `T-${id}`;
}

export function criterionOf(task: string, kind: "handoff" | "verify" | "passed" | "accepted"): string {
  return `AC-${task.slice(2)}-${kind}`;
}

export interface Terms {
  name: string;
  plan: Plan;
  outlines: Outline[];
  /** Who set these terms, and when. */
  authority: string;
  time: number;
  tokenLimit: number;
  parent?: Contract;
}

export interface NewContract {
  contract: Contract;
  readme: string;
}

/** The board's tasks, then the gate as the Final Review. */
export function buildContract(say: Say, terms: Terms): NewContract {
  const { plan, outlines, parent } = terms;
  const readme = renderReadme(say, plan, outlines);
  const finalCriteria = [
    criterion(say, criterionOf(FINAL_REVIEW, "passed"), say("criterion.passed"), say("check.passed")),
    criterion(say, criterionOf(FINAL_REVIEW, "accepted"), say("criterion.accepted"), say("check.accepted")),
  ];
  const entries = [
    ...outlines.map((outline) => ({ outline, criteria: criteriaOf(say, outline) })),
    { outline: undefined, criteria: finalCriteria },
  ];
  const tasks = entries.map(
    ({ outline, criteria }): ContractTask => ({
      id: outline ? taskKey(outline.id) : FINAL_REVIEW,
      title: outline?.title ?? say("final_review"),
      prerequisites: (outline?.parents ?? outlines.map(({ id }) => id)).map(taskKey),
      touched_surface: [outline ? `${SURFACE}T${outline.id}/` : SURFACE],
      gate_intent: criteria.map(({ id, observable_check }) => ({ criterion: id, check: observable_check })),
    }),
  );
  const classes = outlines.flatMap(({ verify }) => (verify ? commandClass(verify) : []));
  const contract: Omit<Contract, "contract_id"> = {
    schema: schemaUrl("plan-contract", 8),
    spec_version: "8.0.0",
    plan: terms.name,
    revision: (parent?.revision ?? 0) + 1,
    parent_contract_id: parent?.contract_id,
    created_at: timestamp(terms.time),
    title: shorten(plan.title, 200),
    outcome: { statement: plan.goal || plan.title, success_definition: say("contract.success"), out_of_scope: [] },
    acceptance: { criteria: entries.flatMap(({ criteria }) => criteria) },
    invariants: [],
    scope: {
      allowed_paths: [SURFACE],
      // DWP wants one class at least, and `true` does nothing.
      allowed_command_classes: classes.length > 0 ? [...new Set(classes)] : ["true"],
      forbidden_operations: [say("contract.forbidden")],
    },
    authorization: {
      mechanism: "pre_authorization",
      authority: terms.authority,
      timestamp: timestamp(terms.time),
      boundaries: say("contract.boundaries"),
      consent_checkpoints: [say("check.accepted")],
    },
    permissions: { granted: ["fs_write_plan_scope", "gate_command_exec"], not_granted: [] },
    // The tasks' instructions are only in the README, so pinning it makes any change to them a revision.
    dependencies: [{ name: "README.md", kind: "pinned_input", detail: `sha256:${sha256(readme)}` }],
    resource_envelope: { limits: [{ id: "tokens", limit: terms.tokenLimit, unit: "tokens", enforcement: "advisory" }] },
    tasks,
  };
  return { contract: { ...contract, contract_id: contractIdOf(contract) }, readme };
}

function criteriaOf(say: Say, { id, acceptance, assignee, verify, isCheckpoint }: Outline): Criterion[] {
  const task = taskKey(id);
  const statement = acceptance.trim() || say("criterion.handoff");
  const criteria = [criterion(say, criterionOf(task, "handoff"), statement, say("check.handoff"))];
  // A reviewer task runs its command only if it edits something, so that cannot be required of it.
  if (verify && assignee !== REVIEWER) {
    const command = criterion(say, criterionOf(task, "verify"), say("criterion.verify"), verify);
    criteria.push({ ...command, accepted_evidence: ["observed"] });
  }
  if (isCheckpoint) {
    criteria.push(criterion(say, criterionOf(task, "accepted"), say("criterion.accepted"), say("check.accepted")));
  }
  return criteria;
}

function criterion(say: Say, id: string, statement: string, check: string): Criterion {
  const control = { kind: "exempt", rationale: say("contract.exempt") } as const;
  return { id, statement, observable_check: check, accepted_evidence: ["asserted"], control };
}

function renderReadme(say: Say, plan: Plan, outlines: Outline[]): string {
  const sections = outlines.flatMap(({ id, title, body, acceptance, assignee, parents, verify, isCheckpoint }) => {
    const facts = [
      assignee && say("readme.assignee", { assignee }),
      parents.length > 0 && say("readme.after", { tasks: parents.map(taskKey) }),
      acceptance && say("readme.acceptance", { acceptance }),
      verify && say("readme.verify", { command: verify }),
      isCheckpoint && say("readme.checkpoint"),
    ];
    return [`## ${taskKey(id)} ${title}`, facts.flatMap((fact) => (fact ? `- ${fact}` : [])).join("\n"), body];
  });
  const head = [`# ${plan.title}`, plan.goal, say("readme.about", { plan: planRef(plan.id) })];
  const final = [`## ${FINAL_REVIEW} ${say("final_review")}`, say("readme.final_review")];
  return `${[...head, ...sections, ...final].filter(Boolean).join("\n\n")}\n`;
}
