import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, REVIEWER } from "../board.ts";
import { taskRef } from "../ids.ts";
import { checkMayManage } from "../permissions.ts";
import { settleRequest } from "../review/gate.ts";
import { checkParent } from "./create.ts";
import { ancestorsOf, childrenOf, descendantsOf, parentsOf, promoteIfFree } from "./graph.ts";
import { changeTask, expectStatus, getTask, isFinished, isPassedFinal, OPEN_STATUSES } from "./tasks.ts";

export function linkTasks(board: Board, actor: Actor, parentId: number, childId: number): void {
  board.store.transaction(() => {
    const child = getTask(board, childId);
    checkMayManage(board, actor, child.requestId);
    const parent = checkParent(board, actor, parentId, child.chatId);
    if (parentsOf(board, childId).some(({ id }) => id === parentId)) return;
    const cycle = pathDown(board, childId, parentId);
    if (cycle) throw new Refusal("cycle", { path: [...cycle, childId].map(taskRef).join(" → ") });
    expectStatus(child, ...OPEN_STATUSES);
    if (child.startedAt !== null) throw new Refusal("already_started", { task: taskRef(childId) });
    board.store.insert("links", { parent_id: parentId, child_id: childId });
    const status = child.status === "ready" && !isFinished(parent) ? "todo" : child.status;
    changeTask(board, actor, child, { status }, "linked", { parent: taskRef(parentId), child: taskRef(childId) });
    // A round further up may have been waiting for what now waits for it.
    for (const task of ancestorsOf(board, [childId]).filter(isPassedFinal)) settleRequest(board, task.requestId);
  });
}

export function unlinkTasks(board: Board, actor: Actor, parentId: number, childId: number): void {
  board.store.transaction(() => {
    const child = getTask(board, childId);
    checkMayManage(board, actor, child.requestId);
    const ids = { parent: taskRef(parentId), child: taskRef(childId) };
    if (board.store.run("DELETE FROM links WHERE parent_id = ? AND child_id = ?", parentId, childId) === 0) {
      throw new Refusal("not_linked", ids);
    }
    // A started reviewer task needs a parent: with no author to send work back to, rejected work would be delivered.
    if (child.assignee === REVIEWER && child.startedAt !== null && parentsOf(board, childId).length === 0) {
      throw new Refusal("already_started", { task: ids.child });
    }
    promoteIfFree(board, actor, changeTask(board, actor, child, {}, "unlinked", ids));
  });
}

/** One chain of links from a task down to another, if there is any. */
function pathDown(board: Board, from: number, to: number): number[] | undefined {
  if (from === to) return [from];
  const below = new Set(descendantsOf(board, [from]).map(({ id }) => id));
  if (!below.has(to)) return undefined;
  const path = [to];
  const direct = childrenOf(board, from).map(({ id }) => id);
  for (let at = to; !direct.includes(at); path.unshift(at)) {
    at = parentsOf(board, at).find(({ id }) => below.has(id))?.id as number;
  }
  return [from, ...path];
}
