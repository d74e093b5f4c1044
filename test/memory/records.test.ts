import { expect, test } from "vitest";
import { rejectRound } from "../../src/board/review/verdicts.ts";
import { completeRun } from "../../src/board/runs/complete.ts";
import { stopRun } from "../../src/board/runs/failures.ts";
import { archiveTask, cancelTasks, reviveTasks } from "../../src/board/tasks/cancel.ts";
import { editTask } from "../../src/board/tasks/edit.ts";
import {
  findMemory,
  forget,
  MAX_RULE_CHARS,
  MAX_RULES,
  type Memory,
  recordOutcomes,
  remember,
  rulesOf,
} from "../../src/memory/index.ts";
import { outcomeStatement } from "../../src/memory/outcome.ts";
import { refusal } from "../board/harness.ts";
import { AGENT, CHAT, REQUESTER, workOf } from "../board/open-board.ts";
import { OTHER_CHAT, startMemory } from "./story.ts";

/** A task that hands on, and so is done as soon as its author is. */
function handIn(story: ReturnType<typeof startMemory>, outcome: unknown, summary = "写好了"): number {
  const { first } = story.plan({ first: {}, second: { parents: ["first"] } });
  completeRun(story.board, AGENT, story.claim(first), { ...workOf(first, summary), metadata: { outcome } });
  story.catchUp();
  return first;
}

test("an agent's own account of its work is the record", () => {
  const story = startMemory();
  const id = handIn(story, { tried: ["官网", "年报"], failed: ["官网要登录"], worked: "年报\n第三章" });
  expect(outcomeStatement(story.board, id)).toBe("Tried: 官网; 年报 | Failed: 官网要登录 | Worked: 年报 第三章");
  expect(story.recordOf(id)).toMatchObject({ kind: "outcome", status: "done", tried: ["官网", "年报"] });
});

test.each([null, "fine", 7, [], { tried: [1, null], failed: {}, worked: " " }])(
  "%j falls back on the summary",
  (odd) => {
    const story = startMemory();
    expect(outcomeStatement(story.board, handIn(story, odd))).toBe("Worked: 写好了");
  },
);

test("a statement is one bounded line, with room for every part", () => {
  const story = startMemory();
  const long = Array.from({ length: 50 }, (_, index) => `${index}\n${"长".repeat(1000)}`);
  const statement = outcomeStatement(story.board, handIn(story, { tried: long, failed: long, worked: "年报" }));
  expect(statement).toMatch(/^Tried: .{1,230} \| Failed: .{1,230} \| Worked: 年报$/);
});

test("a cancelled task keeps why, and its own failures, but no outage and nothing that worked", () => {
  const story = startMemory();
  const id = story.ask("抓取价格");
  stopRun(story.board, story.claim(id), "outage", "provider down");
  stopRun(story.board, story.claim(id), "failed", "页面打不开");
  story.complete(id, "只抓到一半");
  cancelTasks(story.board, REQUESTER, [id], "不需要了");
  story.catchUp();
  const expected = { status: "cancelled", tried: ["只抓到一半"], failed: ["不需要了", "页面打不开"], worked: "" };
  expect(story.recordOf(id)).toMatchObject(expected);
});

test("people's reasons come before the reviewer agent's, even a later one", () => {
  const story = startMemory();
  const id = story.ask("周报");
  story.pass(id);
  rejectRound(story.board, REQUESTER, story.lastRound(), { reason: "太长" });
  story.complete(id);
  story.agentRejects(id);
  story.finish(id);
  expect(story.recordOf(id)?.rejections).toEqual(["太长", "wrong"]);
  expect(outcomeStatement(story.board, id)).toContain("Rejected: 太长; wrong");
});

test("a task closed again has one record, under the same id, and the old words are gone", () => {
  const story = startMemory();
  const id = story.ask("周报");
  cancelTasks(story.board, REQUESTER, [id], "预算冻结");
  story.catchUp();
  const first = story.recordOf(id) as Memory;
  expect(story.recalled("冻结")).toEqual([id]);
  reviveTasks(story.board, REQUESTER, [id]);
  story.finish(id, "缺少图表");
  expect(story.recordOf(id)).toMatchObject({ id: first.id, status: "done", failed: [], rejections: ["缺少图表"] });
  expect([story.recalled("冻结"), story.recalled("周报")]).toEqual([[], [id]]);
});

test("a correction to a finished task reaches its record, and archiving keeps what worked", () => {
  const story = startMemory();
  const id = story.deliver("周报");
  editTask(story.board, REQUESTER, id, { handoff: { summary: "改用新模板" } });
  story.catchUp();
  expect(story.recalled("模板")).toEqual([id]);
  archiveTask(story.board, REQUESTER, id);
  story.catchUp();
  expect(story.recordOf(id)).toMatchObject({ status: "archived", worked: "改用新模板" });
});

test("open tasks and the planner's leave no record", () => {
  const story = startMemory();
  const [revived, planning] = [story.ask("周报"), story.ask("周报", CHAT, { kind: "planner" })];
  cancelTasks(story.board, REQUESTER, [revived, planning]);
  reviveTasks(story.board, REQUESTER, [revived]);
  story.catchUp();
  expect(story.recalled("周报")).toEqual([]);
});

test("a plan's earlier records get its latest receipt, and a failed batch is taken again", () => {
  const story = startMemory();
  const { first, second } = story.plan({ first: {}, second: { parents: ["first"] } });
  story.complete(first);
  story.catchUp(() => "open");
  cancelTasks(story.board, REQUESTER, [second]);
  const unreadable = () => {
    throw new Error("disk");
  };
  expect(() => recordOutcomes(story.board, unreadable)).toThrow("disk");
  expect(story.recordOf(second)).toBeUndefined();
  story.catchUp(() => "final");
  expect([first, second].map((id) => story.recordOf(id)?.receipt)).toEqual(["final", "final"]);
});

test("a forgotten record leaves nothing in the index, and does not come back", () => {
  const story = startMemory();
  const { store } = story.board;
  const [kept, id] = [story.deliver("周报"), story.deliver("周报", "zqxjkw 不能外传")];
  // The index stores a term as its difference from the one before, so only the tail is sure to show.
  const pages = () => store.value("SELECT count(*) FROM memory_index_data WHERE instr(block, CAST('qxjkw' AS BLOB))");
  expect(pages()).toBe(1);
  const record = story.recordOf(id) as Memory;
  forget(story.board, record.id);
  forget(story.board, record.id);
  archiveTask(story.board, REQUESTER, id);
  story.catchUp();
  expect([pages(), story.recordOf(id), story.recalled("周报")]).toEqual([0, undefined, [kept]]);
});

test("rules belong to their chat, are kept once, and can be forgotten", () => {
  const { board } = startMemory();
  const rule = remember(board, REQUESTER, CHAT, " 价格一律\n含税 ");
  expect(rule).toMatchObject({ kind: "rule", text: "价格一律 含税", taskId: null });
  expect(remember(board, REQUESTER, CHAT, "价格一律 含税")).toEqual(rule);
  expect([rulesOf(board, CHAT), rulesOf(board, OTHER_CHAT)]).toEqual([[rule], []]);
  expect(findMemory(board, OTHER_CHAT, { id: rule.id })).toBeUndefined();
  forget(board, rule.id);
  expect(rulesOf(board, CHAT)).toEqual([]);
  expect(remember(board, REQUESTER, CHAT, "另一条").id).not.toBe(rule.id);
});

test("rules are limited in length and number", () => {
  const { board } = startMemory();
  const say = (text: string) => () => remember(board, REQUESTER, CHAT, text);
  expect(say(" ")).toThrow(refusal("empty_comment"));
  expect(say("🙂".repeat(MAX_RULE_CHARS + 1))).toThrow(refusal("rule_too_long"));
  say("🙂".repeat(MAX_RULE_CHARS))();
  for (let count = 1; count < MAX_RULES; count++) say(`rule ${count}`)();
  expect(say("one more")).toThrow(refusal("too_many_rules"));
});
