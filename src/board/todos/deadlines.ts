import type { Actor, Board } from "../board.ts";
import { CHAT_APP } from "../chats.ts";
import { personAssigned } from "../ids.ts";
import { checkMayManage } from "../permissions.ts";
import type { Chase, Deadline, Task } from "../tasks/tasks.ts";
import { changeTask, expectStatus, getTask, isHandedIn, isOpen, OPEN_STATUSES, patchTask } from "../tasks/tasks.ts";

/** A to-do's owner may move it or pass it on too. */
export function checkMayMove(board: Board, actor: Actor, task: Task): void {
  if (!task.isTodo || personAssigned(task.assignee) !== actor.id) checkMayManage(board, actor, task.requestId);
}

/** A new date is chased afresh. `null` takes the date away. */
export function setDeadline(board: Board, actor: Actor, taskId: number, deadline: Deadline | null): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    checkMayMove(board, actor, task);
    expectStatus(task, ...OPEN_STATUSES);
    if (deadline?.at === task.deadline?.at) return task;
    const inSeconds = (one: Deadline | null): number | null => one && Math.floor(one.at / 1000);
    const due = { from: inSeconds(task.deadline), to: inSeconds(deadline) };
    const chase = deadline && newChase(board, task.chatId);
    return changeTask(board, actor, task, { deadline, chase }, "edited", { due });
  });
}

/** A task outside any chat has nobody to tell. */
export function newChase(board: Board, chatId: string | null): Chase | null {
  return chatId === null ? null : { at: board.now(), since: board.now(), isNudged: false };
}

/** Work that was handed in is not late while it waits for its review. */
export function isLate(board: Board, task: Task): boolean {
  return task.deadline !== null && task.deadline.at <= board.now() && isOpen(task) && !isHandedIn(task);
}

/** The open tasks in this app's chats whose deadline needs a look now. The index holds no others. */
export function tasksToChase(board: Board, appId: string, limit: number): Task[] {
  const sql = `SELECT * FROM tasks INDEXED BY tasks_to_chase
    WHERE chase_json IS NOT NULL AND status NOT IN ('done', 'cancelled', 'archived')
    AND chase_json ->> 'at' <= ? AND ${CHAT_APP} = ? LIMIT ?`;
  return board.store.all(sql, board.now(), appId, limit);
}

export function moveChase(board: Board, taskId: number, chase: Chase | null): void {
  patchTask(board, taskId, { chase });
}
