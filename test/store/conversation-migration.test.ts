import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { getChat } from "../../src/board/chats.ts";
import { replyIn } from "../../src/board/planner/conversation.ts";
import { awaitedOf, wordsOf } from "../../src/board/planner/exchange.ts";
import { planningTasksOf, tasksOf } from "../../src/board/tasks/tasks.ts";
import { migrations } from "../../src/store/migrations.ts";
import { openStore } from "../../src/store/open.ts";
import { tempFolder } from "../support/temp.ts";

test("format 1's exchanges with the planner become its conversation, and its groups' talk stays closed", () => {
  const path = join(tempFolder(), "larkcrew.db");
  const old = new Sqlite(path);
  old.exec(`${migrations[0]}; PRAGMA user_version = 1;
    INSERT INTO chats (id, app_id, is_direct) VALUES ('oc_group', 'cli', 0), ('oc_direct', 'cli', 1);
    INSERT INTO requests (id, chat_id, created_at) VALUES (1, 'oc_group', 0), (2, 'oc_group', 0), (3, 'oc_group', 0)`);
  const insert = old.prepare(`INSERT INTO tasks (id, request_id, chat_id, title, body, assignee, priority, status,
    options_json, created_by, created_at, updated_at) VALUES (?, ?, 'oc_group', ?, ?, 'planner', 1, ?, ?, 'ou_1', 0, 0)`);
  const planning = (reply?: object) => JSON.stringify({ isPlanning: true, reply });
  const exchange = "做个方案\n\n> 给谁看？\n\n给客户";
  insert.run(-1e12, 1, "做个方案", "", "done", planning({ text: "给谁看？", isQuestion: true }));
  insert.run(1 - 1e12, 1, "做个方案", exchange, "done", planning({ text: "多长？", isQuestion: true }));
  insert.run(2 - 1e12, 2, "你好", "", "cancelled", planning({ text: "oops", isFailure: true }));
  insert.run(3 - 1e12, 3, "写周报", "", "ready", planning());
  old.close();

  const board = { store: openStore(path) };
  const state = (requestId: number) => {
    const last = planningTasksOf(board, requestId).at(-1);
    const reply = replyIn(board, last.id);
    return [wordsOf(board, last), reply?.kind, reply?.text, awaitedOf(board, requestId), tasksOf(board, requestId)];
  };
  expect([1, 2, 3].map(state)).toEqual([
    [exchange, "question", "多长？", "question", []],
    ["你好", "failure", "oops", undefined, []],
    ["写周报", undefined, undefined, undefined, []],
  ]);
  expect(["oc_group", "oc_direct"].map((id) => getChat(board, id).history)).toEqual(["unasked", "on"]);
  board.store.close();
});
