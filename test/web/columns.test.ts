import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { meetChat, rememberName } from "../../src/board/chats.ts";
import { columnOf, countTasks } from "../../src/board/reports/listing.ts";
import { delegateReview } from "../../src/board/review/delegate.ts";
import { approveRound } from "../../src/board/review/verdicts.ts";
import { completeRun } from "../../src/board/runs/complete.ts";
import { blockRun } from "../../src/board/tasks/blocks.ts";
import { addComment } from "../../src/board/tasks/comments.ts";
import { getTask } from "../../src/board/tasks/tasks.ts";
import { enqueue } from "../../src/chat/outbound/outbox.ts";
import { migrations } from "../../src/store/migrations.ts";
import { withoutFolders } from "../../src/web/task/masks.ts";
import { AGENT, CHAT, openBoard, REQUESTER, workOf } from "../board/open-board.ts";
import { tempFolder } from "../support/temp.ts";
import { cardsIn, DAY, HOUR, MINUTE, OTHER, openSite, wordsOf } from "./board-site.ts";

async function setUp() {
  const site = await openSite(tempFolder());
  onTestFinished(() => site.board.store.close());
  return site;
}

test("waiting columns begin with the longest wait, and closed ones with the latest", async () => {
  const { add, board, clock, html, submit } = await setUp();
  const rounds = new Map<number, number>();
  for (const title of "甲乙丙丁") add(title);
  for (const id of [3, 1, 4, 2]) {
    clock.now += HOUR;
    rounds.set(id, submit(id));
  }
  clock.now += HOUR;
  addComment(board, REQUESTER, 3, "评论不算新的等待");
  delegateReview(board, REQUESTER, getTask(board, 1).requestId, "ou_deputy");
  for (const chatId of [CHAT, null]) expect(cardsIn(await html("/board", chatId))).toEqual([3, 4, 2, 1]);
  for (const id of [4, 2, 3]) {
    clock.now += HOUR;
    approveRound(board, REQUESTER, rounds.get(id) as number);
  }
  expect(cardsIn(await html("/board?status=done"))).toEqual([3, 2, 4]);
  expect(cardsIn(await html("/board?status=done&before=2"))).toEqual([4]);
});

test("counts are true past a hundred, under each filter, and after a draft's steps are deleted", async () => {
  const { add, board, html } = await setUp();
  board.store.transaction(() => {
    for (let at = 0; at < 219; at++) add(at < 150 ? "周报" : "月报", { assignee: at < 120 ? "coder" : "writer" });
    add("别处", {}, OTHER);
  });
  const count = async (query: string, chatId?: null) =>
    /id="tab-ready".*?<b>(.*?)</.exec(await html(`/board?${query}`, chatId))?.[1];
  const counts = [count(""), count("", null), count("role=coder"), count("q=周报"), count("q=周报&role=writer")];
  expect(await Promise.all(counts)).toEqual(["219", "220", "120", "150", "30"]);
  board.store.run("DELETE FROM tasks WHERE id = 1");
  expect([await count(""), columnOf(board, CHAT, "ready", 1).count]).toEqual(["218", 218]);
});

test("a board of format 1 gets its waits from its events, and its counts put right", () => {
  const path = join(tempFolder(), "larkcrew.db");
  const old = new Database(path);
  old.exec(`${migrations[0]}; PRAGMA user_version = 1;
    INSERT INTO requests (id, created_at) VALUES (1, 10);
    INSERT INTO tasks (request_id, title, priority, status, phase, created_by, created_at, updated_at, completed_at) VALUES
      (1, '', 0, 'review', 'human_review', '', 10, 90, NULL), (1, '', 0, 'blocked', 'author', '', 10, 90, NULL),
      (1, '', 0, 'ready', 'author', '', 10, 90, NULL), (1, '', 0, 'done', 'author', '', 10, 90, 50),
      (1, '', 0, 'ready', 'author', '', 10, 90, NULL);
    DELETE FROM tasks WHERE id = 5;
    INSERT INTO events (kind, request_id, task_id, actor, actor_kind, created_at) VALUES
      ('review_passed', 1, 1, '', '', 20), ('blocked', 1, 2, '', '', 30), ('round_opened', 1, 4, '', '', 40), ('commented', 1, 2, '', '', 60)`);
  old.close();
  const board = openBoard(path);
  onTestFinished(() => board.store.close());
  expect([1, 2, 3, 4].map((id) => getTask(board, id).since)).toEqual([40, 30, 10, 50]);
  expect(countTasks(board, "ready")).toBe(1);
});

test("a wait is told in two units where one would be out by half", async () => {
  const { add, clock, html } = await setUp();
  add("周报");
  const began = clock.now;
  const spans = { "59 min": 59.9 * MINUTE, "1 h 59 min": 119 * MINUTE, "1 d 23 h": 47 * HOUR, "2 d": 2 * DAY + MINUTE };
  for (const [words, ms] of Object.entries(spans)) {
    clock.now = began + ms;
    expect(wordsOf(await html("/board"), "card-T1")).toMatch(new RegExp(`waiting ${words} $`));
  }
});

test("a failed delivery is in view under any filter, and one press sends all of it again", async () => {
  const { add, board, html, submit, visit } = await setUp();
  const roundId = submit(add("年度报告"));
  approveRound(board, REQUESTER, roundId);
  const address = { chatId: CHAT, purpose: "delivery", requestId: 1, roundId } as const;
  for (const text of ["正文", "附件"])
    board.store.update("outbox", enqueue(board, address, { type: "text", text }), { state: "failed", error: "234001" });
  for (let later = 0; later < 6; later++) approveRound(board, REQUESTER, submit(add("后来的")));
  expect(cardsIn(await html("/board"))).not.toContain(1);
  for (const query of ["", "q=别的", "status=ready", "role=coder"])
    expect(wordsOf(await html(`/board?${query}`), "undelivered")).toMatch(
      /^ Delivery failed T1 年度报告 [^T]*To send.*retry T1 $/,
    );
  expect(await html("/board", OTHER)).not.toContain("年度报告");

  const key = /name="key" value="([^"]+)"/.exec(await html("/board", null))?.[1] as string;
  await visit("/board/act/resend", null, { method: "POST", body: new URLSearchParams({ key, target: "1" }) });
  expect(board.store.values("SELECT state FROM outbox")).toEqual(["pending", "pending"]);
  expect(await html("/board")).not.toContain("undelivered");
});

test("a message has a Resend button only where sending it again can work", async () => {
  const { add, board, clock, html } = await setUp();
  add("周报");
  meetChat(board, "oc_playground", "cli_another");
  const rows = [
    [CHAT, { state: "failed", error: "234001" }, "Resend"],
    [CHAT, { state: "pending", error: "503" }, "Resend"],
    [CHAT, { state: "pending" }, "follow the messages ahead"],
    [CHAT, { state: "failed", error: "230022 sensitive", is_censored: 1 }, "needs rewriting"],
    ["oc_playground", { state: "failed", error: "234001" }, "another Feishu app"],
    [CHAT, { state: "failed", is_dropped: 1 }, "given it up"],
  ] as const;
  for (const [chatId, columns] of rows)
    board.store.update(
      "outbox",
      enqueue(board, { chatId, purpose: "live", requestId: 1 }, { type: "text", text: "" }),
      columns,
    );
  clock.now += HOUR;
  const [overview, task] = [await html("/board/overview", null), await html("/board/task/T1", null)];
  for (const [at, [, , words]] of rows.slice(0, -1).entries())
    expect(wordsOf(overview, `unsent-${at + 1}`)).toContain(words);
  const buttons = (page: string) => [...page.matchAll(/name="target" value="(\d+)"/g)].map(([, id]) => Number(id));
  expect([buttons(overview), buttons(task)]).toEqual([[1, 2], [1]]);
  expect(wordsOf(task, "unsent")).toContain("given it up");
});

test("the comment form says who will hear it", async () => {
  const { add, board, claim, html, submit } = await setUp();
  rememberName(board, REQUESTER.id, "Lin");
  const after = (move: (id: number) => unknown, draft = {}) => {
    const id = add("活", draft);
    move(id);
    return id;
  };
  const cases = [
    [after(() => {}), "writer will read it on next taking up"],
    [after(claim), "writer is at work"],
    [after((id) => blockRun(board, AGENT, claim(id).id, "哪个？")), "writer will read it after Retry"],
    [after((id) => completeRun(board, AGENT, claim(id).id, workOf(id, "好了"))), "reviewer will read it"],
    [after(submit), "review card, for Lin to see"],
    [after((id) => approveRound(board, REQUESTER, submit(id))), "nobody is told"],
    [after(() => {}, { assignee: `@${REQUESTER.id}` }), "Lin will see it in the chat"],
    [after(() => {}, { assignee: null }), "Whoever takes it"],
  ] as const;
  for (const [id, words] of cases)
    expect(/id="audience".*?<\/p>/.exec(await html(`/board/task/T${id}`, null))?.[0]).toMatch(new RegExp(words, "i"));
});

test.each([
  ["https://example.com/root/a.png?from=/root/b", "https://example.com/root/a.png?from=/root/b"],
  ["example.com/root/a、src/root/a.ts、/rooted/a", "example.com/root/a、src/root/a.ts、/rooted/a"],
  ["见 https://example.com，文件在/root/a.md", "见 https://example.com，文件在…/a.md"],
  ['file:///root/.larkcrew/a "x\\n/root/b"', 'file://…/a "x\\n…/b"'],
])("with a home of /root, %s is shown as %s", (text, shown) => {
  expect(withoutFolders(text, ["/root", "/root/.larkcrew"])).toBe(shown);
});
