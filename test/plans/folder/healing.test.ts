import { appendFileSync, mkdirSync, readdirSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { resumePlan } from "../../../src/board/plans/plan-life.ts";
import { approveRound } from "../../../src/board/review/verdicts.ts";
import { addComment } from "../../../src/board/tasks/comments.ts";
import { editTask } from "../../../src/board/tasks/edit.ts";
import { checkPlanFolder, planReceipt, projectPlan, writePlanFolders } from "../../../src/plans/folder/index.ts";
import { refusal } from "../../board/harness.ts";
import { REQUESTER } from "../../board/open-board.ts";
import { rethrow, startFolders } from "./harness.ts";
import { expectValidPlanFolder } from "./schemas.ts";

const JOURNAL = "journal.ndjson";

/** Two tasks, of which the first is done and written. `before` is the journal ahead of the last write. */
async function halfDone() {
  const s = await startFolders();
  const tasks = s.plan({ a: {}, b: { parents: ["a"] } });
  s.write();
  const before = s.read(JOURNAL);
  s.complete(tasks.a);
  s.write();
  return { ...s, ...tasks, before, whole: s.read(JOURNAL) };
}

test("a crash at any line of a write heals at the next start with no line lost or doubled", async (context) => {
  const s = await halfDone();
  const ends = [...s.whole.matchAll(/\n/g)].map(({ index }) => index + 1).filter((end) => end >= s.before.length);
  expect(ends).toHaveLength(4);
  for (const end of ends) {
    truncateSync(s.path(JOURNAL), end);
    rmSync(s.path("gates"), { recursive: true });
    writePlanFolders(s.restart(), rethrow);
    expect(s.read(JOURNAL)).toBe(s.whole);
    expectValidPlanFolder(context, s.path());
  }
});

test("lines that a crash kept from the disk are followed by later news", async (context) => {
  const s = await halfDone();
  writeFileSync(s.path(JOURNAL), s.before);
  editTask(s.board, REQUESTER, s.b, { title: "renamed" });
  writePlanFolders(s.restart(), rethrow);
  expect(s.read(JOURNAL).startsWith(s.whole)).toBe(true);
  expect(s.events().map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6]);
  expectValidPlanFolder(context, s.path());
});

test("a caller's transaction that is undone leaves nothing in the journal", async () => {
  const s = await halfDone();
  const undone = () =>
    s.board.store.transaction(() => {
      s.claim(s.b);
      expect(JSON.parse(projectPlan(s.runtime, 1)).tasks[1].status).toBe("in_progress");
      throw new Error("undone");
    });
  expect(undone).toThrow("undone");
  s.write();
  checkPlanFolder(s.runtime, 1);
  expect([s.read(JOURNAL), s.blocker()]).toEqual([s.whole, null]);
});

test("a folder that cannot be written holds up no other, and is caught up later", async (context) => {
  const s = await halfDone();
  mkdirSync(s.path("state.json.partial"));
  s.claim(s.b);
  s.plan({ other: {} });
  const errors: unknown[] = [];
  writePlanFolders(s.runtime, (error) => errors.push(error));
  expect(errors).toHaveLength(1);
  expectValidPlanFolder(context, s.path("../PLAN_002_goal_p2"));
  rmSync(s.path("state.json.partial"), { recursive: true });
  s.writeAndValidate(context);
  expect(s.ofType("task_start")).toHaveLength(2);
});

test("called after every commit, it commits only when the journal has news", async (context) => {
  const s = await halfDone();
  let commits = 0;
  s.board.store.onCommit(() => {
    commits += 1;
    s.write();
  });
  addComment(s.board, REQUESTER, s.b, "a remark");
  checkPlanFolder(s.runtime, 1);
  expect(commits).toBe(1);
  s.claim(s.b);
  expect(commits).toBe(3);
  expectValidPlanFolder(context, s.path());
});

test.for([
  ["cut short", (text: string) => text.slice(0, -20)],
  ["without its newline", (text: string) => text.slice(0, -1)],
  ["that was never ours", (text: string) => `${text}{"actor":{"ident`],
] as const)("a torn last line %s is repaired once", async ([, tear], context) => {
  const s = await halfDone();
  const torn = tear(s.whole);
  writeFileSync(s.path(JOURNAL), torn);
  checkPlanFolder(s.runtime, 1);
  checkPlanFolder(s.restart(), 1);
  expect(s.read(JOURNAL).startsWith(s.whole)).toBe(true);
  expect(s.events().slice(4)).toMatchObject([{ type: "journal_repair", byte_offset: torn.lastIndexOf("\n") + 1 }]);
  expect(s.blocker()).toBeNull();
  expectValidPlanFolder(context, s.path());
});

test("a journal that was only touched or copied is no damage", async () => {
  const s = await halfDone();
  utimesSync(s.path(JOURNAL), 1, 1);
  checkPlanFolder(s.runtime, 1);
  expect([s.read(JOURNAL), s.blocker()]).toEqual([s.whole, null]);
});

test.for([
  ["garbage in mid-file", (text: string) => text.replace("\n", "\n???\n"), "damaged"],
  ["an edit of the same length", (text: string) => text.replace("ou_requester", "ou_impostor1"), "damaged"],
  ["a lost first line", (text: string) => text.slice(text.indexOf("\n") + 1), "damaged"],
  ["another writer's line", (text: string) => `${text}{"seq":5}\n`, "another writer"],
  ["another writer's line with no newline", (text: string) => `${text}{"seq":5}`, "another writer"],
] as const)("%s stops the plan, is kept, and the plan goes on once resumed", async ([, harm, words], context) => {
  const s = await halfDone();
  const harmed = harm(s.whole);
  writeFileSync(s.path(JOURNAL), harmed);
  checkPlanFolder(s.runtime, 1);
  expect(s.blocker()).toEqual({ kind: "folder", text: expect.stringContaining(words) });
  editTask(s.board, REQUESTER, s.b, { title: "renamed meanwhile" });
  s.write();
  checkPlanFolder(s.runtime, 1);
  expect(() => planReceipt(s.runtime, 1)).toThrow(refusal("as_worded"));
  expect(s.read(JOURNAL)).toBe(harmed);

  resumePlan(s.board, REQUESTER, 1);
  s.writeAndValidate(context);
  const aside = readdirSync(s.path()).filter((name) => name.startsWith("damaged-"));
  expect(aside.map((name) => s.read(`${name}/${JOURNAL}`))).toEqual([harmed]);
  expect(s.read(JOURNAL).startsWith(s.whole)).toBe(true);
  expect(s.ofType("blocker")).toMatchObject([{ action: "raised", class: "C5" }, { action: "resolved" }]);
  s.pass(s.b);
  approveRound(s.board, REQUESTER, s.lastRound());
  s.writeAndValidate(context);
  expect(s.receipt().totals.open).toBe(0);
});

test("a journal that a person restored is not rebuilt, and later damage stops the plan again", async (context) => {
  const s = await halfDone();
  appendFileSync(s.path(JOURNAL), "{}\n");
  checkPlanFolder(s.runtime, 1);
  writeFileSync(s.path(JOURNAL), s.whole);
  resumePlan(s.board, REQUESTER, 1);
  s.writeAndValidate(context);
  expect(s.ofType("journal_repair")).toEqual([]);
  appendFileSync(s.path(JOURNAL), "{}\n");
  checkPlanFolder(s.runtime, 1);
  expect(s.blocker()?.kind).toBe("folder");
});

test("a deleted folder stops an open plan, and is simply rebuilt for a closed one", async (context) => {
  const s = await halfDone();
  rmSync(s.path(), { recursive: true });
  checkPlanFolder(s.runtime, 1);
  expect(s.blocker()?.text).toContain("missing");
  resumePlan(s.board, REQUESTER, 1);
  s.writeAndValidate(context);
  s.pass(s.b);
  approveRound(s.board, REQUESTER, s.lastRound());
  s.write();
  rmSync(s.path(), { recursive: true });
  expect(s.receipt().totals.open).toBe(0);
  expect(s.blocker()).toBeNull();
  expectValidPlanFolder(context, s.path());
});
