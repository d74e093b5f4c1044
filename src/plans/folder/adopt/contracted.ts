import { parseJson } from "../../../base/json.ts";
import { type Contract, type ContractTask, type Criterion, commandClass, type JournalEvent } from "../dwp/format.ts";
import { project, type Snapshot } from "../dwp/project.ts";
import { lastReview } from "../dwp/receipt.ts";
import type { Say, WordKey } from "../words.ts";
import { readContracts, readJournal } from "./records.ts";
import { type ForeignPlan, type Source, type SourceTask, sectionOf } from "./source.ts";

const STALE_LOCK_SECONDS = 900;

/** A v6, v7 or v8 plan. Its state.json is not read: the journal says what is finished. */
export function readContractedPlan(source: Source, now: number): ForeignPlan {
  const { say } = source;
  const lock = parseJson(source.text("owner.json", ".ledger.lock") ?? "") as { epoch_ts?: number } | null | undefined;
  if (now / 1000 - (lock?.epoch_ts ?? 0) < STALE_LOCK_SECONDS) throw source.refusal("refuse.locked");
  const contract = readContracts(source).at(-1) as Contract;
  const { events, isTorn } = readJournal(source, contract);
  const snapshot = project(contract, events);
  const tasks = contract.tasks.map((task, at) => readTask(source, contract, snapshot, task, at + 1));
  const obstacles = findObstacles(say, contract, events, tasks);
  if (obstacles.length > 0) throw source.refusal("refuse.cannot_honour", { what: obstacles.join("\n- ") });
  const { blocker, checkpoint } = snapshot;
  const signed = tasks.flatMap(({ key, needsPerson, summary }) => (needsPerson && summary === undefined ? key : []));
  const notes = [
    isTorn && say("note.torn"),
    blocker && say("note.blocker", { task: blocker.task, reason: blocker.reason, needs: blocker.needs }),
    checkpoint && say("note.question", { question: checkpoint }),
    signed.length > 0 && say("note.human_check", { tasks: signed }),
  ];
  return {
    title: contract.title?.trim() || contract.plan,
    goal: `${contract.outcome.statement}\n\n${contract.outcome.success_definition}`,
    tasks,
    rules: rulesOf(say, contract),
    notes: notes.flatMap((note) => note || []),
  };
}

function readTask(
  source: Source,
  contract: Contract,
  snapshot: Snapshot,
  task: ContractTask,
  number: number,
): SourceTask {
  const intents = task.gate_intent.map(({ criterion: id, check }) => {
    const criterion = contract.acceptance.criteria.find((criterion) => criterion.id === id);
    if (!criterion) throw source.refusal("refuse.invalid", { file: "contract.json", field: `${task.id}.${id}` });
    return { ...criterion, check, isCommand: criterion.accepted_evidence.includes("observed") };
  });
  const state = snapshot.tasks.find(({ id }) => id === task.id);
  const evidence = state?.criteria.map((met) => `${met.criterion} (${met.satisfied ? met.trust : ""})`) ?? [];
  const { blocker } = snapshot;
  const prose = [
    proseOf(source, task.id, number),
    task.touched_surface.length > 0 && source.say("body.surface", { items: task.touched_surface }),
    blocker?.task === task.id &&
      source.say("note.blocker", { task: task.id, reason: blocker.reason, needs: blocker.needs }),
  ];
  return {
    key: task.id,
    title: task.title,
    parents: task.prerequisites,
    prose: prose.filter(Boolean).join("\n\n"),
    acceptance: intents
      .map(({ statement, check, isCommand }) => `${statement}${isCommand ? "" : ` (${check})`}`)
      .join("\n"),
    commands: intents.flatMap(({ check, isCommand }) => (isCommand ? check : [])),
    needsPerson: intents.some(({ isCommand }) => !isCommand),
    summary: state?.status === "completed" ? evidence.join(", ") : undefined,
  };
}

function proseOf(source: Source, id: string, number: number): string {
  const files = source.files().filter((name) => /^\d+\.task_.*\.md$/.test(name));
  const file =
    files.find((name) => name.endsWith(`.task_${id.slice(2).replaceAll("-", "_")}.md`)) ??
    files.find((name) => Number.parseInt(name, 10) === number);
  const readme = source.text("README.md") ?? "";
  const heading = new RegExp(`${id}(?![\\w-])|\\bTask ${number}\\b`, "i");
  return (file && source.text(file)) || sectionOf(readme, heading) || readme;
}

/** Reports every problem at once, so that a person does not mend one only to hear of the next. */
function findObstacles(say: Say, contract: Contract, events: JournalEvent[], tasks: SourceTask[]): string[] {
  const delegations = new Map<string, string>();
  const invariants = new Map<string, string>();
  const controlled = new Set<string>();
  for (const event of events) {
    if (event.type === "delegation") delegations.set(event.delegation_id, event.state);
    if (event.type === "control_pair" && event.verdict === "discriminating") controlled.add(event.criterion);
    const [, id, result] = (event.type === "observation" && /^(INV-[\w-]+): (pass|fail)/.exec(event.statement)) || [];
    if (id && result) invariants.set(id, result);
  }
  const open = tasks.filter(({ summary }) => summary === undefined);
  const toMeet = contract.tasks.flatMap(({ id, gate_intent }) =>
    open.some(({ key }) => key === id) ? gate_intent : [],
  );
  const needsControl = ({ id, control }: Criterion): boolean =>
    (control?.kind ?? "exempt") !== "exempt" &&
    (!controlled.has(id) || toMeet.some(({ criterion }) => criterion === id));
  const commands = open.flatMap((task) => task.commands);
  const mayRun = (command: string): boolean =>
    !contract.permissions.not_granted.includes("gate_command_exec") &&
    contract.scope.allowed_command_classes.includes(commandClass(command));
  const review = lastReview(events);
  const { limits } = contract.resource_envelope;
  return listed(say, [
    ["obstacle.control", contract.acceptance.criteria.filter(needsControl).map(({ id }) => id)],
    ["obstacle.limit", limits.flatMap(({ id, enforcement }) => (enforcement === "enforced" ? id : []))],
    ["obstacle.delegation", [...delegations].flatMap(([id, state]) => (state === "launched" ? id : []))],
    ["obstacle.invariant", [...invariants].flatMap(([id, result]) => (result === "fail" ? id : []))],
    ["obstacle.command", commands.filter((command) => !mayRun(command))],
    ["obstacle.review", review?.state === "critical" ? [review.finding ?? review.state] : []],
  ]);
}

function rulesOf(say: Say, contract: Contract): string[] {
  const { scope, authorization, resource_envelope } = contract;
  return listed(say, [
    ["rule.invariants", contract.invariants.map(({ id, statement }) => `${id} (${statement})`)],
    ["rule.paths", scope.allowed_paths],
    ["rule.forbidden", scope.forbidden_operations],
    ["rule.out_of_scope", contract.outcome.out_of_scope],
    ["rule.boundaries", [authorization.boundaries]],
    ["rule.consent", authorization.consent_checkpoints],
    ["rule.not_granted", contract.permissions.not_granted],
    ["rule.dependencies", contract.dependencies.map(({ name, detail }) => `${name} (${detail})`)],
    ["rule.limits", resource_envelope.limits.map(({ id, limit, unit }) => `${id} ${limit} ${unit}`)],
  ]);
}

function listed(say: Say, lists: [WordKey, string[]][]): string[] {
  return lists.flatMap(([key, items]) => (items.length > 0 ? say(key, { items }) : []));
}
