import { expect, onTestFinished, test } from "vitest";
import { createSchedule } from "../../src/board/plans/recurring.ts";
import { moveDelivery } from "../../src/board/review/deliveries.ts";
import { roundsHolding } from "../../src/board/review/rounds.ts";
import { replaceWork } from "../../src/board/review/tweaks.ts";
import { approveRound, rejectRound } from "../../src/board/review/verdicts.ts";
import { moneyText } from "../../src/board/runs/amounts.ts";
import { recordUsage } from "../../src/board/runs/budgets.ts";
import { approveRun, completeRun } from "../../src/board/runs/complete.ts";
import { enqueue } from "../../src/chat/outbound/outbox.ts";
import { periodOf } from "../../src/web/board/overview-page.tsx";
import { AGENT, CHAT, REQUESTER, workOf } from "../board/open-board.ts";
import { tempFolder } from "../support/temp.ts";
import { DAY, HOUR, OTHER, openSite, wordsOf } from "./board-site.ts";

async function setUp() {
  const site = await openSite(tempFolder());
  onTestFinished(() => site.board.store.close());
  const read = async (id: string, chatId?: string | null, query = "") =>
    wordsOf(await site.html(`/board/overview?${query}`, chatId), id);
  return { ...site, read };
}

test("spend covers its period and its chat, and says what has no price", async () => {
  const { add, board, claim, read } = await setUp();
  expect(await read("spend")).toMatch("No model was called");
  const spend = (day: string, inputTokens: number, cost: number | null, assignee: string, chatId = CHAT) => {
    const usage = { inputTokens, outputTokens: 0, cachedTokens: 0, cost };
    recordUsage(board, claim(add("活", { assignee }, chatId)), usage, { day, endsAt: 4e12 });
  };
  spend("2026-03-20", 1000, 1.5, "writer");
  spend("2026-03-14", 2000, null, "coder");
  spend("2026-03-13", 4000, 2, "writer");
  spend("2026-02-18", 8000, 4, "writer");
  spend("2026-03-20", 16_000, 8, "designer", OTHER);
  expect(await read("spend", CHAT, `chat=${CHAT}`)).toMatch(/3\.50 7K tokens, of which 2K .* 30 days · requests: 3/);
  expect(await read("spend", CHAT, "days=7")).toMatch(/1\.50 3K tokens.* 7 days · requests: 2/);
  expect(await read("by-role")).toMatch(/role \S+ 5K · \S*3\.50 \S+ 2K $/);
  expect(await read("by-day")).toMatch(/2026-03-20 1K · \S*1\.50 2026-03-14 2K 2026-03-13 4K/);
  expect(await read("spend", null)).toMatch(/11\.50 23K .*requests: 4/);
  expect(await read("spend", null, `chat=${OTHER}`)).toMatch(/8\.00 16K tokens Last/);
});

test("a request counts once, by its first review and its first delivery", async () => {
  const { add, board, clock, read, submit } = await setUp();
  const deliver = (id: number, hours: number) => {
    const round = submit(id);
    approveRound(board, REQUESTER, round);
    clock.now += hours * HOUR;
    moveDelivery(board, round, "sent");
    return round;
  };
  deliver(add("很久以前"), 1);
  clock.now += 40 * DAY;
  deliver(add("一次过"), 2);
  const twice = add("改一次");
  rejectRound(board, REQUESTER, submit(twice), { reason: "太长" });
  deliver(twice, 3.5);
  const late = add("交付后驳回");
  rejectRound(board, REQUESTER, deliver(late, 5), { reason: "有错", isAfterDelivery: true });
  deliver(late, 10);
  submit(add("还没审"));
  deliver(add("别处", {}, OTHER), 20);
  expect(await read("first-review")).toMatch(/33% People approved 1 of 3 .*requests: 3/);
  expect(await read("delivery")).toMatch(/3 h 30 min Median.* 5 h\. .*requests: 3/);
  expect(await read("first-review", null)).toMatch("50% People approved 2 of 4");
  expect(await read("delivery", null)).toMatch(/3 h 30 min Median.* 20 h\. .*requests: 4/);
});

test("a draft that a person rewrote is no first-pass approval, but a person's own task can be", async () => {
  const { add, board, claim, read, submit } = await setUp();
  const handIn = (id: number) => {
    replaceWork(board, REQUESTER, id, workOf(id, "自己写的"));
    approveRun(board, AGENT, claim(id).id, "通过", workOf(id, "自己写的"));
    approveRound(board, REQUESTER, roundsHolding(board, id).at(-1)?.id as number);
  };
  const [seen, unseen] = [add("审核时重写"), add("审查前就重写")];
  submit(seen);
  completeRun(board, AGENT, claim(unseen).id, workOf(unseen, "初稿"));
  for (const id of [seen, unseen, add("本来就归我", { assignee: `@${REQUESTER.id}` })]) handIn(id);
  expect(await read("first-review")).toMatch("33% People approved 1 of 3");
});

test.each([
  [0, "¥0.00"],
  [0.0012, "<¥0.01"],
  [0.0567, "¥0.06"],
  [1234.5, "¥1,234.50"],
])("a cost of %d reads %s", (cost, text) => expect(moneyText(cost, "¥")).toBe(text));

test("schedules and undelivered messages are the chat's own, and only an admin can resend", async () => {
  const { board, clock, html, read, visit } = await setUp();
  for (const [chatId, text] of [
    [CHAT, "<i>我们的</i>"],
    [OTHER, "机密"],
  ] as const) {
    const message = { text, mentions: [] };
    createSchedule(board, REQUESTER, { chatId, recurrence: {}, phrase: "每天", message, nextAt: clock.now + DAY });
    const id = enqueue(board, { chatId, purpose: "answer" }, { type: "text", text });
    board.store.update("outbox", id, { state: "failed", error: "230002 <bot> is not in the chat" });
  }
  expect(await read("schedules")).toMatch(/S1 &lt;i&gt;我们的.*next at 2026-03-21 12:00/);
  expect(await read("unsent")).toMatch(/Failed &lt;i&gt;我们的.*230002 &lt;bot&gt;/);
  expect(await html("/board/overview")).not.toMatch(/机密|Resend/);

  const form = /id="unsent-2".*?<\/form>/s.exec(await html("/board/overview", null))?.[0] ?? "";
  const body = new URLSearchParams();
  for (const [, name = "", value = ""] of form.matchAll(/name="(\w+)" value="([^"]*)"/g)) body.set(name, value);
  board.store.update("outbox", 1, { is_dropped: 1 });
  for (const target of ["1", "3", "2.0", "", "undefined"]) {
    const wrong = new URLSearchParams({ ...Object.fromEntries(body), target });
    expect((await visit("/board/act/resend", null, { method: "POST", body: wrong })).status, target).toBe(409);
  }
  const { headers } = await visit("/board/act/resend", null, { method: "POST", body });
  expect(headers.get("location")).toBe("/board/overview#unsent");
  expect(await read("unsent", null)).not.toContain("机密");
  clock.now += HOUR;
  expect(await read("unsent", null)).toContain("Held up 机密");
  expect(await read("unsent")).not.toContain("机密");
});

test.each([
  ["Asia/Shanghai", "2026-03-06T00:00+08:00"],
  ["America/New_York", "2026-03-05T00:00-05:00"],
  ["Asia/Kathmandu", "2026-03-06T00:00+05:45"],
])("a period starts at midnight in %s", (zone, start) => {
  const { days, since } = periodOf(Date.parse("2026-03-12T01:00Z"), zone, 7);
  expect([days.length, days[0], since]).toEqual([7, start.slice(0, 10), Date.parse(start)]);
});
