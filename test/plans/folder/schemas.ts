import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import type { TestContext } from "vitest";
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

function checkSchema(schemas: string, family: string, generation: number, value: unknown) {
  loaded ??= loadSchemas(schemas);
  ok(loaded.validate(schemaUrl(family, generation), value), `${loaded.errorsText()} in ${JSON.stringify(value)}`);
}

export function expectValid(context: TestContext, family: string, generation: number, value: unknown) {
  checkSchema(samplesFolder(context, "dwp-schemas"), family, generation, value);
}

export function expectValidPlanFolder(context: TestContext, path: string) {
  checkPlanFolder(path, samplesFolder(context, "dwp-schemas"));
}

/** Throws unless it keeps the rules that only DWP's runtime checks, and the schemas if their folder is given. */
export function checkPlanFolder(path: string, schemas: string | undefined) {
  const conforms = (family: string, generation: number, value: unknown) =>
    schemas && checkSchema(schemas, family, generation, value);
  const read = (name: string) => readFileSync(join(path, name), "utf8");
  const revisions = existsSync(join(path, "contracts")) ? readdirSync(join(path, "contracts")) : [];
  const first: Contract = JSON.parse(read("contract.json"));
  const contracts = [
    first,
    ...revisions.slice(1).map((_, at) => JSON.parse(read(`contracts/contract.r${at + 2}.json`))),
  ];
  const live: Contract = contracts.at(-1);
  const manifest = JSON.parse(read("manifest.json"));
  conforms("plan-manifest", 7, manifest);
  deepStrictEqual([manifest.plan, manifest.contract.id], [basename(path), first.contract_id]);
  for (const [at, contract] of contracts.entries()) {
    conforms("plan-contract", 8, contract);
    deepStrictEqual(
      [contract.plan, contract.revision, contract.contract_id, contract.parent_contract_id],
      [basename(path), at + 1, contractIdOf(contract), contracts[at - 1]?.contract_id],
    );
  }
  const ids = live.tasks.map(({ id }) => id);
  for (const id of live.tasks.flatMap(({ prerequisites }) => prerequisites)) ok(ids.includes(id), `no task ${id}`);

  const events = parseJournal(read("journal.ndjson"));
  const [approved, started] = [new Set<string>(), new Set<string>()];
  for (const [at, event] of events.entries()) {
    const must = (holds: unknown, fault: string) => ok(holds, `journal line ${at + 1} ${fault}`);
    conforms("journal-event", 8, event);
    must(event.seq > (events[at - 1]?.seq ?? 0), "is out of order");
    if (event.type === "approval") approved.add(event.contract_id);
    must(approved.has(event.contract_id), "names an unapproved contract");
    if (event.type === "task_start") started.add(event.task);
    if (event.type !== "gate_run") continue;
    must(started.has(event.task), "gates a task that never started");
    const intents = live.tasks.find(({ id }) => id === event.task)?.gate_intent;
    must(
      intents?.some(({ criterion }) => criterion === event.criterion),
      "names an unknown criterion",
    );
    must(existsSync(join(path, String(event.evidence_path))), "has no evidence");
    must(event.trust !== "observed" || event.actor.kind === "helper", "is observed by the wrong actor");
  }
  const approval = events.findLast((event) => event.type === "approval");
  deepStrictEqual([approval?.contract_id, approval?.plan_digest], [live.contract_id, sha256(read("README.md"))]);

  const snapshot = project(live, events);
  conforms("plan-snapshot", 8, JSON.parse(read("state.json")));
  strictEqual(read("state.json"), prettyFile(snapshot));
  if (snapshot.tasks.every(({ status }) => status === "completed")) {
    ok(read("analysis_results/SECURITY_REVIEW.md"), "the security review is empty");
  }
}
