import { z } from "zod";
import { parseJson } from "../../../base/json.ts";
import { type Contract, generationOf, JOURNAL, type JournalEvent } from "../dwp/format.ts";
import { contractIdOfText } from "../dwp/json.ts";
import type { Source } from "./source.ts";

// Loads and checks the contracts and the journal of a v6, v7 or v8 plan.

const text = z.string().min(1);
const texts = z.array(text);
const trust = z.enum(["observed", "imported", "asserted"]);
const taskId = z.string().regex(/^T-[a-z0-9]+(-[a-z0-9]+)*$/);

const contractSchema = z.object({
  schema: text,
  spec_version: text,
  plan: text,
  revision: z.int().min(1),
  contract_id: text.optional(),
  parent_contract_id: text.optional(),
  created_at: text,
  title: z.string().optional(),
  outcome: z.object({ statement: text, success_definition: text, out_of_scope: texts }),
  acceptance: z.object({
    criteria: z.array(
      z.object({
        id: text,
        statement: text,
        observable_check: text,
        accepted_evidence: z.array(trust).min(1),
        control: z.object({ kind: z.enum(["regression", "discrimination", "exempt"]), rationale: text }).optional(),
      }),
    ),
  }),
  invariants: z.array(z.object({ id: text, statement: text })),
  scope: z.object({ allowed_paths: texts, allowed_command_classes: texts, forbidden_operations: texts }),
  authorization: z.object({
    mechanism: text,
    authority: text,
    timestamp: text,
    boundaries: text,
    consent_checkpoints: texts,
  }),
  permissions: z.object({ granted: texts, not_granted: texts }),
  dependencies: z.array(z.object({ name: text, kind: text, detail: text })),
  resource_envelope: z.object({
    limits: z.array(
      z.object({ id: text, limit: z.number(), unit: text, enforcement: z.enum(["advisory", "enforced"]) }),
    ),
  }),
  tasks: z
    .array(
      z.object({
        id: taskId,
        title: text,
        prerequisites: texts,
        touched_surface: texts,
        gate_intent: z.array(z.object({ criterion: text, check: text })),
      }),
    )
    .min(1),
});

const manifestSchema = z.object({ plan: text, contract: z.object({ id: text }) });

const envelopeSchema = z.object({
  schema: text,
  seq: z.int().min(1),
  ts: text,
  plan: text,
  contract_id: text,
  actor: z.object({ kind: z.enum(["helper", "agent", "host_adapter", "human"]), identity: text }),
  note: z.string().optional(),
});

const entrySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("task_start"), task: text }),
  z.object({ type: z.literal("gate_run"), task: text, criterion: text, command: text, exit_code: z.int(), trust }),
  z.object({ type: z.literal("observation"), statement: text }),
  z
    .object({ type: z.literal("blocker"), task: text, action: z.enum(["raised", "resolved"]) })
    .extend({ reason: text.optional(), needs: text.optional() })
    .refine(({ action, reason, needs }) => action === "resolved" || (reason && needs)),
  z.object({ type: z.literal("amendment"), evidence_invalidated: texts }),
  z.object({ type: z.literal("intervention"), category: text, question: text }),
  z.object({ type: z.literal("resource_sample"), value: z.number(), trust }),
  z.object({ type: z.literal("control_pair"), criterion: text, verdict: text, trust }),
  z.object({ type: z.literal("delegation"), task: text, delegation_id: text, state: text }),
  z.object({
    type: z.enum(["approval", "journal_repair", "refusal", "adaptation", "selection", "view_render", "reconciliation"]),
  }),
]);

export function checkGeneration(source: Source, json: string | undefined, family: string, known: number[]): number {
  const url = (parseJson(json ?? "") as { schema?: unknown } | null | undefined)?.schema;
  const generation = generationOf(url, family);
  if (url !== undefined && !known.includes(generation ?? 0)) {
    throw source.refusal("refuse.generation", { schema: String(url) });
  }
  return generation ?? 0;
}

/** Every revision, the live one last. */
export function readContracts(source: Source): Contract[] {
  const first = readContract(source, "contract.json", "");
  const manifest = source.json("manifest.json", source.text("manifest.json"), manifestSchema);
  if (manifest.plan !== first.plan || manifest.contract.id !== first.contract_id) {
    throw source.refusal("refuse.mismatch", { file: "manifest.json" });
  }
  const later = source
    .files("contracts")
    .filter((name) => /^contract\.r\d+\.json$/.test(name))
    .map((name) => readContract(source, name, "contracts"))
    .filter(({ revision }) => revision > first.revision);
  const chain = [first];
  for (const contract of later.sort((a, b) => a.revision - b.revision)) {
    const isNext = contract.parent_contract_id === chain.at(-1)?.contract_id;
    if (!isNext || contract.plan !== first.plan || contract.schema !== first.schema) {
      throw source.refusal("refuse.mismatch", { file: `contract.r${contract.revision}.json` });
    }
    chain.push(contract);
  }
  return chain;
}

function readContract(source: Source, file: string, folder: string): Contract {
  const json = source.text(file, folder);
  checkGeneration(source, json, "plan-contract", [6, 7, 8]);
  const contract = source.json(file, json, contractSchema);
  const id = contractIdOfText(json as string);
  if ((contract.contract_id ?? id) !== id) throw source.refusal("refuse.contract_id", { file });
  return { ...contract, contract_id: id };
}

/** Archives first. Only the live journal's last line may be torn. */
export function readJournal(source: Source, live: Contract): { events: JournalEvent[]; isTorn: boolean } {
  const archives = source.files().filter((name) => /^journal-archive-\d+-\d+\.ndjson$/.test(name));
  const events: JournalEvent[] = [];
  for (const file of [...archives, JOURNAL]) {
    const lines = (source.text(file) ?? "").trimEnd().split("\n");
    for (const [at, line] of lines.entries()) {
      if (line.trim() === "") continue;
      const value = parseJson(line);
      if (value === undefined && file === JOURNAL && at === lines.length - 1) return { events, isTorn: true };
      const isEvent = envelopeSchema.safeParse(value).success && entrySchema.safeParse(value).success;
      if (!isEvent || !belongs(value as JournalEvent, live, events.at(-1)?.seq ?? 0)) {
        throw source.refusal("refuse.journal", { file, line: at + 1 });
      }
      events.push(value as JournalEvent);
    }
  }
  return { events, isTorn: false };
}

function belongs(event: JournalEvent, live: Contract, lastSeq: number): boolean {
  const isSameGeneration = generationOf(event.schema, "journal-event") === generationOf(live.schema, "plan-contract");
  if (!isSameGeneration || event.plan !== live.plan || event.seq <= lastSeq) return false;
  if (event.type !== "gate_run") return true;
  const isTool = event.actor.kind === "helper" || event.actor.kind === "host_adapter";
  const intents = live.tasks.find(({ id }) => id === event.task)?.gate_intent ?? [];
  return (event.trust !== "observed" || isTool) && intents.some(({ criterion }) => criterion === event.criterion);
}
