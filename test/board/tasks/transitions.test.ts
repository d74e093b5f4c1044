import { expect, test } from "vitest";
import { SYSTEM } from "../../../src/board/board.ts";
import { eventsOf } from "../../../src/board/events.ts";
import { changeTask, patchTask } from "../../../src/board/tasks/tasks.ts";
import { startBoard } from "../harness.ts";

test("a move that the table lacks changes nothing, whatever status the caller believes the task has", () => {
  const { board, create, claim, task } = startBoard();
  const stale = task(create());
  claim(stale.id);
  const before = [task(stale.id), eventsOf(board, stale.id)];
  const link = { parent: "T9", child: "T1" };
  expect(() => changeTask(board, SYSTEM, stale, { status: "todo" }, "linked", link)).toThrow(
    "linked cannot move T1 from running to todo",
  );
  expect(() => patchTask(board, stale.id, { status: "done" })).toThrow("an unlogged change cannot move T1");
  expect([task(stale.id), eventsOf(board, stale.id)]).toEqual(before);
});
