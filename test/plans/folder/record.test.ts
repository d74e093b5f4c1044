import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { startPlan } from "../../../src/board/plans/plan-life.ts";
import { addSubtask, createPlan } from "../../../src/board/plans/plans.ts";
import { approveRound, rejectRound } from "../../../src/board/review/verdicts.ts";
import { approveRun, completeRun } from "../../../src/board/runs/complete.ts";
import { acceptAsItIs, blockRun, blockTask, unblockTask } from "../../../src/board/tasks/blocks.ts";
import { archiveTask, cancelTasks, reviveTasks } from "../../../src/board/tasks/cancel.ts";
import { editTask } from "../../../src/board/tasks/edit.ts";
import { linkTasks } from "../../../src/board/tasks/links.ts";
import { planFolderPath, planReceipt, projectPlan, receiptVerdict } from "../../../src/plans/folder/index.ts";
import { refusal } from "../../board/harness.ts";
import { AGENT, CHAT, HOST, IN_CHAT, REQUESTER, workOf } from "../../board/open-board.ts";
import { startFolders } from "./harness.ts";

const STEP = { key: "a", title: "写稿 🎉", assignee: "writer", parents: [] };

test("a finished plan has a closed receipt in which only the command is observed", async (context) => {
  const s = await startFolders();
  const { code, note } = s.plan({ code: { options: { verify: "npm test" } }, note: { parents: ["code"] } });
  const run = s.claim(code);
  for (const exitCode of [null, 1, 0]) s.verified(run, "npm test", exitCode);
  completeRun(s.board, AGENT, run, workOf(code, "built"));
  s.writeAndValidate(context);
  expect(s.projected()).toEqual(["completed", "pending", "pending"]);
  expect(receiptVerdict(s.runtime, 1)).toBe("2 of 5 criteria met (1 observed), not accepted");

  s.complete(note);
  const mended = { ...workOf(note, "mended"), edits: { files: ["T2.md"], diff: "" } };
  approveRun(s.board, AGENT, s.claim(note), "checked the dates", mended);
  approveRound(s.board, REQUESTER, s.lastRound(), "很好");
  expect(receiptVerdict(s.runtime, 1)).toBe("5 of 5 criteria met (1 observed), signed off by a person");
  s.writeAndValidate(context);
  expect(s.ofType("gate_run")).toMatchObject([
    ...[124, 1, 0].map((exit_code) => ({ command: "npm test", exit_code, trust: "observed" })),
    ...[1, 2, 3].map(() => ({ trust: "asserted", actor: { kind: "agent" } })),
    { trust: "asserted", actor: { kind: "human", identity: REQUESTER.id } },
  ]);
  const { totals, closure } = s.receipt();
  expect(totals).toMatchObject({ satisfied: 5, open: 0 });
  expect(closure.criteria.at(-1).mechanism).toBe("signoff");
  expect(s.read(closure.criteria.at(-1).evidence_path)).toContain("很好");
  expect(s.read("analysis_results/SECURITY_REVIEW.md")).toMatch(
    /> checked the dates.*- T-2 T2\.md.*`npm test`: failed/s,
  );
  expect(s.statements().filter((text) => text.startsWith("OUTCOME"))).toEqual([
    expect.stringMatching(/^OUTCOME T-1: .*built/),
    expect.stringMatching(/^OUTCOME T-2: /),
  ]);
});

test.for([
  ["no chat", "has no chat"],
  ["review off", "switched off"],
  ["a shell", "from a shell"],
])("with %s, the folder says that no person signed", async ([how, words], context) => {
  const s = await startFolders(how === "no chat" ? {} : IN_CHAT);
  if (how === "review off") s.board.store.update("chats", CHAT, { is_review_off: true });
  s.pass(s.plan({ only: {} }).only);
  if (how === "a shell") approveRound(s.board, HOST, s.lastRound());
  s.writeAndValidate(context);
  const accepted = s.receipt().closure.criteria.at(-1);
  expect(accepted).toMatchObject({ satisfied: true, mechanism: "evidence" });
  expect(s.read(accepted.evidence_path)).toContain(words);
  expect(s.ofType("gate_run").map(({ actor }) => actor.kind)).not.toContain("human");
  expect(receiptVerdict(s.runtime, 1)).toContain("no person's sign-off");
});

test("a draft has no folder; its starter approves it, without the planner's task", async (context) => {
  const s = await startFolders();
  const planning = { ...STEP, key: "plan", kind: "planner" };
  createPlan(s.board, AGENT, { goal: "竞品调研", steps: [planning, STEP], isDraft: true }, IN_CHAT);
  cancelTasks(s.board, REQUESTER, [1]);
  s.write();
  expect([planFolderPath(s.runtime, 1), receiptVerdict(s.runtime, 1)]).toEqual([undefined, undefined]);
  expect(receiptVerdict(s.runtime, 99)).toBeUndefined();
  expect(() => planReceipt(s.runtime, 1)).toThrow(refusal("plan_is_draft"));

  mkdirSync(join(s.runtime.home.plans, "PLAN_041_of_another"), { recursive: true });
  startPlan(s.board, REQUESTER, 1);
  s.writeAndValidate(context);
  expect(basename(s.path())).toBe("PLAN_042_plan_p1");
  expect(readFileSync(join(s.runtime.home.plans, ".next-plan-id"), "utf8")).toBe("43\n");
  expect(s.events()).toMatchObject([{ type: "approval", actor: { kind: "human", identity: REQUESTER.id } }]);
  expect(s.state().tasks.map(({ id }) => id)).toEqual(["T-2", "T-final-review"]);
});

test("each change of tasks is a revision in its maker's name, however late the folder is written", async (context) => {
  const s = await startFolders();
  const run = s.claim(s.create({ title: "Write the report" }));
  const added = addSubtask(s.board, AGENT, run, { title: "chart", assignee: "designer" }).id;
  linkTasks(s.board, REQUESTER, 1, added);
  editTask(s.board, REQUESTER, added, { priority: 1 });
  editTask(s.board, HOST, added, { title: "two charts" });
  s.writeAndValidate(context);
  expect(basename(s.path())).toBe("PLAN_001_write_the_report_p1");
  expect(s.ofType("approval").map(({ actor }) => actor.kind)).toEqual(["agent", "agent", "human", "host_adapter"]);
  expect([1, 2, 3, 4].map((n) => JSON.parse(s.read(`contracts/contract.r${n}.json`)).tasks[1])).toMatchObject([
    { id: "T-final-review" },
    { title: "chart", prerequisites: [] },
    { title: "chart", prerequisites: ["T-1"] },
    { title: "two charts", prerequisites: ["T-1"] },
  ]);
  expect(s.projected()).toEqual(["in_progress", "pending", "pending"]);
});

test("a new title leaves a hand-off standing, and a new acceptance does not", async (context) => {
  const s = await startFolders();
  const { a } = s.plan({ a: {}, b: { parents: ["a"] } });
  s.complete(a);
  editTask(s.board, REQUESTER, a, { title: "renamed" });
  expect(s.receipt().totals.satisfied).toBe(1);
  editTask(s.board, REQUESTER, a, { acceptance: "has sources" });
  s.writeAndValidate(context);
  expect(s.receipt().closure.criteria[0].mechanism).toBe("open (evidence stale: 3)");
  expect(receiptVerdict(s.runtime, 1)).toMatch(/^0 of 4/);
});

test("a cancelled task stays in the contract and leaves the receipt open until it is revived", async (context) => {
  const s = await startFolders({ requester: REQUESTER.id });
  const { a, b } = s.plan({ a: {}, b: {} });
  s.complete(b);
  cancelTasks(s.board, HOST, [b], "不要了");
  archiveTask(s.board, HOST, b);
  s.pass(a);
  s.writeAndValidate(context);
  expect(s.statements().filter((text) => text.includes("T-2"))).toEqual([
    "CANCELLED T-2: 不要了",
    expect.stringMatching(/^OUTCOME T-2/),
  ]);
  expect(s.receipt().totals).toMatchObject({ satisfied: 3, open: 1 });

  reviveTasks(s.board, HOST, [b]);
  s.pass(b);
  s.writeAndValidate(context);
  expect(s.receipt().totals.open).toBe(0);
});

test("a rejection after delivery starts the tasks and the Final Review again", async (context) => {
  const s = await startFolders();
  const { a, b } = s.plan({ a: {}, b: { parents: ["a"] } });
  s.complete(a);
  s.pass(b);
  approveRound(s.board, REQUESTER, s.lastRound());
  s.write();
  const before = s.read("journal.ndjson");
  rejectRound(s.board, REQUESTER, s.lastRound(), { reason: "数据过时", taskIds: [a], isAfterDelivery: true });
  s.writeAndValidate(context);
  expect(s.read("journal.ndjson").startsWith(before)).toBe(true);
  expect(s.projected()).toEqual(["in_progress", "in_progress", "in_progress"]);
  expect(s.statements()).toContain("REJECTED T-final-review v1: 数据过时");
  expect(s.receipt().totals.satisfied).toBe(0);
});

test("checkpoints, final or not, and reviewer tasks close their criteria", async (context) => {
  const s = await startFolders();
  const { a, b, c } = s.plan({
    a: { isCheckpoint: true },
    b: { parents: ["a"], assignee: "reviewer", options: { verify: "true" } },
    c: { parents: ["b"], isCheckpoint: true },
  });
  s.pass(a);
  s.write();
  expect(s.projected()[0]).toBe("in_progress");
  approveRound(s.board, REQUESTER, s.lastRound());
  s.agentApproves(b);
  s.pass(c);
  approveRound(s.board, REQUESTER, s.lastRound());
  s.writeAndValidate(context);
  expect(s.receipt().totals).toMatchObject({ satisfied: 7, open: 0 });
});

test("only the oldest blocker is projected", async (context) => {
  const s = await startFolders();
  const { a, b } = s.plan({ a: {}, b: {} });
  blockRun(s.board, AGENT, s.claim(a), "哪一年？");
  blockTask(s.board, REQUESTER, b, "wait for legal");
  const seen = [
    () => {},
    () => unblockTask(s.board, REQUESTER, a, "2026"),
    () => cancelTasks(s.board, REQUESTER, [b]),
  ].map((step) => {
    step();
    s.writeAndValidate(context);
    return s.state().blocker;
  });
  expect(seen).toMatchObject([
    { task: "T-1", reason: "哪一年？", class: "C3" },
    { task: "T-2", reason: "wait for legal", class: "C1" },
    null,
  ]);
});

test("work accepted over the reviewer's objections is not recorded as passed", async (context) => {
  const s = await startFolders();
  const { a } = s.plan({ a: {} });
  for (let round = 0; round < 3; round++) {
    s.complete(a);
    s.agentRejects(a);
  }
  s.writeAndValidate(context);
  expect(s.state().blocker).toMatchObject({ task: "T-final-review", class: "C4" });
  acceptAsItIs(s.board, REQUESTER, a);
  approveRound(s.board, REQUESTER, s.lastRound());
  s.writeAndValidate(context);
  expect(s.receipt()).toMatchObject({ totals: { open: 1 }, closure: { review: { state: "incomplete" } } });
  expect(s.read("analysis_results/SECURITY_REVIEW.md")).toContain("did not pass");
});

test("projecting catches up and rebuilds state.json, and the receipt does not vary", async () => {
  const s = await startFolders();
  s.complete(s.plan({ a: {} }).a);
  const text = projectPlan(s.runtime, 1);
  expect(JSON.parse(text).tasks[0].status).toBe("completed");
  const receipt = planReceipt(s.runtime, 1);
  rmSync(s.path("state.json"));
  expect(projectPlan(s.restart(), 1)).toBe(text);
  expect(s.read("state.json")).toBe(text);
  expect(planReceipt(s.restart(), 1)).toBe(receipt);
});
