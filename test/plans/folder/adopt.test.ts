import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { startPlan } from "../../../src/board/plans/plan-life.ts";
import { createPlan } from "../../../src/board/plans/plans.ts";
import { approveRound } from "../../../src/board/review/verdicts.ts";
import { completeRun } from "../../../src/board/runs/complete.ts";
import { editTask } from "../../../src/board/tasks/edit.ts";
import { type Contract, schemaUrl } from "../../../src/plans/folder/dwp/format.ts";
import { contractIdOf } from "../../../src/plans/folder/dwp/json.ts";
import { readForeignPlan } from "../../../src/plans/folder/index.ts";
import { AGENT, HOST, IN_CHAT, REQUESTER, workOf } from "../../board/open-board.ts";
import { samplesFolder } from "../../support/needs.ts";
import { tempFolder } from "../../support/temp.ts";
import { startFolders } from "./harness.ts";
import { expectValid } from "./schemas.ts";

type Files = Record<string, string>;
const JOURNAL = "journal.ndjson";
const TIME = "2026-01-01T00:00:00Z";

function sample(context: TestContext, name = "blocked") {
  return join(samplesFolder(context, "dwp-samples"), name, "PLAN_001_welcome_note");
}

function filesIn(folder: string): Files {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

function folderOf(files: Files) {
  const folder = tempFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** The blocked sample, with its contract changed and its id put right everywhere. */
function variant(context: TestContext, change: (contract: Contract) => void, ...more: object[]): Files {
  const files = filesIn(sample(context));
  const contract: Contract = JSON.parse(files["contract.json"] as string);
  change(contract);
  const last = JSON.parse(files[JOURNAL]?.split("\n")[1] as string);
  files[JOURNAL] += more.map((event, at) => `${JSON.stringify({ ...last, seq: 9 + at, ...event })}\n`).join("");
  files["contract.json"] = JSON.stringify(contract);
  const id = contractIdOf(contract);
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name, text.replaceAll(contract.contract_id, id)]),
  );
}

function worded(words: string | RegExp) {
  return expect.objectContaining({ code: "as_worded", details: { text: expect.stringMatching(words) } });
}

test("the blocked sample becomes a draft that keeps its finished task, and can be finished", async (context) => {
  const s = await startFolders();
  const files = filesIn(sample(context));
  const folder = folderOf(files);
  const { plan, notes } = readForeignPlan(s.runtime, folder);
  expect(filesIn(folder)).toEqual(files);
  expect(plan).toMatchObject({ title: "Welcome note / 欢迎词 🎉", isDraft: true });
  expect(plan.steps).toMatchObject([
    { key: "T-write-note", finished: { summary: expect.stringContaining("AC-note-greets (observed)") } },
    { assignee: "writer", isCheckpoint: true, parents: ["T-write-note"], options: { verify: undefined } },
    { assignee: "coder", options: { verify: "test -s notes/welcome.txt" } },
  ]);
  expect(plan.steps[1]?.body).toMatch(/INV-notes-only.*New members.*Only the owner/s);
  expect(notes.join("\n")).toMatch(/not enforced. Must always hold: INV-notes-only.*blocked at task T-owner-signoff/s);

  createPlan(s.board, HOST, plan, IN_CHAT);
  startPlan(s.board, REQUESTER, 1);
  s.pass(2);
  approveRound(s.board, REQUESTER, s.lastRound());
  const run = s.claim(3);
  s.verified(run, "test -s notes/welcome.txt", 0);
  completeRun(s.board, AGENT, run, workOf(3, "checked"));
  s.agentApproves(3);
  approveRound(s.board, REQUESTER, s.lastRound());
  s.writeAndValidate(context);
  const { totals, closure } = s.receipt();
  expect(totals.open).toBe(0);
  expect(closure.criteria[0].trust).toBe("asserted");
  expect(s.read(closure.criteria[0].evidence_path)).toContain("has not checked it");
});

test.for([6, 7])("a v%i plan is read, with its archives, task files and a torn last line", async (version, context) => {
  const { runtime } = await startFolders();
  const files = variant(context, (contract) => {
    contract.schema = schemaUrl("plan-contract", version);
    contract.tasks[2]?.gate_intent.push({ criterion: "AC-note-greets", check: "grep -q 'a' b || true" });
  });
  const lines = String(files[JOURNAL])
    .replaceAll("event/v8", `event/v${version}`)
    .split(/(?<=\n)/);
  const folder = folderOf({
    ...files,
    "manifest.json": String(files["manifest.json"]).replace("/v7", `/v${version}`),
    "journal-archive-000001-000004.ndjson": lines.slice(0, 4).join(""),
    [JOURNAL]: `${lines.slice(4, 7).join("")}{"actor`,
    "2.task_owner_signoff.md": "Ask Mei.",
  });
  const { plan, notes } = readForeignPlan(runtime, folder);
  expect(plan.steps.map(({ finished }) => finished !== undefined)).toEqual([true, false, false]);
  expect(plan.steps[1]?.body).toContain("Ask Mei.");
  expect(plan.steps[2]?.options?.verify).toBe(`test -s notes/welcome.txt && sh -c 'grep -q '\\''a'\\'' b || true'`);
  expect(notes).toContainEqual(expect.stringContaining("torn"));
});

test("the highest revision is the plan", async () => {
  const s = await startFolders();
  const { a, b } = s.plan({ a: {}, b: { parents: ["a"] } });
  s.complete(a);
  editTask(s.board, REQUESTER, b, { title: "Research prices", body: "In yuan." });
  s.write();
  expect(readForeignPlan(s.runtime, s.path()).plan.steps.slice(0, 2)).toMatchObject([
    { finished: {} },
    { title: "Research prices", assignee: "researcher", body: expect.stringContaining("In yuan.") },
  ]);
});

function oldPlan(version: number, more: object = {}) {
  const task = (id: number, status: string, rest: object = {}) => {
    const file = `${id}.task_step.md`;
    const locator = version === 2 ? { kind: "file", value: file } : { kind: "inline", value: `#task-${id}` };
    return { id, title: `Step ${id}`, status, gates: [], ...(version === 1 ? { file } : { locator }), ...rest };
  };
  const gates = ["npm test", "npm run lint"].map((command) => ({ command, passes: false, last_run: TIME }));
  const state = {
    schema: schemaUrl("plan-state", version),
    plan: "PLAN_old_one",
    updated_at: TIME,
    status: "in_progress",
    completed_count: 1,
    task_count: 4,
    ...(version > 1 && { format: "lite", materialization: "ready" }),
    tasks: [
      task(1, "pending", { outcome: { worked: "used the cache" } }),
      task(2, "skipped"),
      task(3, "completed", { gates }),
      task(4, "pending"),
    ],
    ...more,
  };
  const boxes = "- [x] Task 1: Step 1\n- [ ] Task 2: Step 2\n- [ ] [Step 3](./3.task_step.md)\n- [x] unlike Task 4\n";
  const inline = version === 5 ? "## Task 3: Step 3\n```sh\n# build\n```\nMend the parser.\n## Task 4\nLast." : "";
  const files: Files = {
    "state.json": JSON.stringify(state),
    "README.md": `# Old\n## Goal\nShip.\n## List\n${boxes}${inline}`,
  };
  if (version !== 5) files["3.task_step.md"] = "Mend the parser.";
  return { state, files };
}

test.for([1, 2, 5])("in a v%i plan the README's checkboxes win over state.json", async (version, context) => {
  const { runtime } = await startFolders();
  const { state, files } = oldPlan(version);
  if (version !== 2) expectValid(context, "plan-state", version, state);
  const { plan, notes } = readForeignPlan(runtime, folderOf(files));
  expect(plan).toMatchObject({ title: "Old", goal: "Ship." });
  expect(plan.steps).toMatchObject([
    { finished: { summary: expect.stringContaining("used the cache") } },
    { parents: ["task-1"], assignee: "coder", options: { verify: "npm test && npm run lint" } },
    { parents: ["task-3"], assignee: "writer" },
  ]);
  expect(plan.steps.filter(({ finished }) => finished)).toHaveLength(1);
  expect(plan.steps[1]?.body).toMatch(/Mend the parser\.$/);
  expect(notes).toContainEqual(expect.stringContaining("2 Step 2"));
});

test("a task's text is never read from outside the folder", async () => {
  const { runtime } = await startFolders();
  const outside = join(folderOf({ "private.md": "private words" }), "private.md");
  const tasks = ["1.task_link.md", outside].map((file, at) => ({ id: at + 1, title: "t", status: "pending", file }));
  const folder = folderOf({ "state.json": JSON.stringify(oldPlan(1, { tasks }).state) });
  symlinkSync(outside, join(folder, "1.task_link.md"));
  expect(readForeignPlan(runtime, folder).plan.steps.map(({ body }) => body)).toEqual(["", ""]);
});

test("what cannot be honoured is refused by name", async (context) => {
  const { runtime } = await startFolders();
  const files = filesIn(sample(context));
  const edited = (name: string, from: string, to: string) => ({
    ...files,
    [name]: String(files[name]).replace(from, to),
  });
  const withEvent = (event: object) => variant(context, () => {}, event);
  const upstream = filesIn(join(samplesFolder(context, "dwp-samples"), "upstream"));
  const fixture = JSON.parse(upstream["contract-minimal-v7.json"] as string);
  const delegating = {
    "contract.json": JSON.stringify(fixture),
    "manifest.json": JSON.stringify({ plan: fixture.plan, contract: { id: fixture.contract_id } }),
    [JOURNAL]: String(upstream["journal-delegation-v7.ndjson"]).split("\n").slice(0, 3).join("\n"),
  };
  const cases: [Files, string | RegExp][] = [
    [{ "notes.txt": "" }, "not a Deep Work Plan folder"],
    [filesIn(sample(context, "completed")), "nothing to adopt"],
    [delegating, /control pairs: AC-valid-contract-shape.*enforced limits: spend_usd.*delegations: d-fixture-1/s],
    [edited("contract.json", "contract/v8", "contract/v9"), "v9.json is not supported"],
    [edited("contract.json", "test -s", "test -e"), "does not hash to its contract_id"],
    [edited("contract.json", '"tasks"', '"jobs"'), "contract.json is not valid at tasks"],
    [edited("manifest.json", "welcome", "other"), "manifest.json does not match"],
    [{ "manifest.json": String(files["manifest.json"]) }, "has no contract.json"],
    [edited(JOURNAL, "\n", "\n???\n"), "line 2 of journal.ndjson"],
    [edited(JOURNAL, '"seq":3', '"seq":1'), "line 3 of"],
    [edited(JOURNAL, '"kind":"helper"', '"kind":"agent"'), "line 4 of"],
    [withEvent({ type: "task_completed" }), "line 9 of"],
    [withEvent({ type: "observation", statement: "INV-notes-only: fail: oops" }), "invariants: INV-notes-only"],
    [withEvent({ type: "observation", statement: "REVIEW: critical: a key leaked" }), "a key leaked"],
    [variant(context, ({ scope }) => scope.allowed_command_classes.pop()), "does not allow: test -s"],
    [{ ...files, ".ledger.lock/owner.json": JSON.stringify({ epoch_ts: Date.now() / 1000 }) }, "ledger.lock"],
    [oldPlan(5, { materialization: "promoting" }).files, "half written"],
    [oldPlan(3).files, "v3.json is not supported"],
  ];
  for (const [given, words] of cases) {
    expect(() => readForeignPlan(runtime, folderOf(given)), String(words)).toThrow(worded(words));
  }
});
