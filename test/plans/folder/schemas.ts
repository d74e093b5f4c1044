import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { expect, type TestContext } from "vitest";
import { type Contract, parseJournal, schemaUrl } from "../../../src/plans/folder/dwp/format.ts";
import { contractIdOf, prettyFile } from "../../../src/plans/folder/dwp/json.ts";
import { project } from "../../../src/plans/folder/dwp/project.ts";
import { sha256 } from "../../../src/store/files.ts";
import { samplesFolder } from "../../support/needs.ts";

let loaded: Ajv2020 | undefined;

function loadSchemas(folder: string) {
  const ajv = new Ajv2020({ strict: false });
  formats.default(ajv);
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".schema.json"))) {
    ajv.addSchema(JSON.parse(readFileSync(join(folder, name), "utf8")));
  }
  return ajv;
}

export function expectValid(context: TestContext, family: string, generation: number, value: unknown) {
  loaded ??= loadSchemas(samplesFolder(context, "dwp-schemas"));
  const errors = loaded.validate(schemaUrl(family, generation), value) ? [] : loaded.errors;
  expect(errors, JSON.stringify(value)).toEqual([]);
}

/** Checks the schemas, and the rules that only DWP's runtime checks. */
export function expectValidPlanFolder(context: TestContext, path: string) {
  const read = (name: string) => readFileSync(join(path, name), "utf8");
  const revisions = existsSync(join(path, "contracts")) ? readdirSync(join(path, "contracts")) : [];
  const first: Contract = JSON.parse(read("contract.json"));
  const contracts = [
    first,
    ...revisions.slice(1).map((_, at) => JSON.parse(read(`contracts/contract.r${at + 2}.json`))),
  ];
  const live: Contract = contracts.at(-1);
  const manifest = JSON.parse(read("manifest.json"));
  expectValid(context, "plan-manifest", 7, manifest);
  expect(manifest).toMatchObject({ plan: basename(path), contract: { id: first.contract_id } });
  for (const [at, contract] of contracts.entries()) {
    expectValid(context, "plan-contract", 8, contract);
    expect(contract).toMatchObject({ plan: basename(path), revision: at + 1, contract_id: contractIdOf(contract) });
    expect(contract.parent_contract_id).toBe(contracts[at - 1]?.contract_id);
  }
  const ids = live.tasks.map(({ id }) => id);
  expect(ids).toEqual(expect.arrayContaining(live.tasks.flatMap(({ prerequisites }) => prerequisites)));

  const events = parseJournal(read("journal.ndjson"));
  const [approved, started] = [new Set<string>(), new Set<string>()];
  for (const [at, event] of events.entries()) {
    expectValid(context, "journal-event", 8, event);
    expect(event.seq).toBeGreaterThan(events[at - 1]?.seq ?? 0);
    if (event.type === "approval") approved.add(event.contract_id);
    expect(approved).toContain(event.contract_id);
    if (event.type === "task_start") started.add(event.task);
    if (event.type !== "gate_run") continue;
    expect(started).toContain(event.task);
    const intents = live.tasks.find(({ id }) => id === event.task)?.gate_intent;
    expect(intents?.map(({ criterion }) => criterion)).toContain(event.criterion);
    expect(existsSync(join(path, String(event.evidence_path)))).toBe(true);
    if (event.trust === "observed") expect(event.actor.kind).toBe("helper");
  }
  const approval = events.findLast(({ type }) => type === "approval");
  expect(approval).toMatchObject({ contract_id: live.contract_id, plan_digest: sha256(read("README.md")) });

  const snapshot = project(live, events);
  expectValid(context, "plan-snapshot", 8, JSON.parse(read("state.json")));
  expect(read("state.json")).toBe(prettyFile(snapshot));
  if (snapshot.tasks.every(({ status }) => status === "completed")) {
    expect(read("analysis_results/SECURITY_REVIEW.md")).not.toBe("");
  }
}
