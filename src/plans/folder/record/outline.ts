import type { Board } from "../../../board/board.ts";
import type { BoardEvent } from "../../../board/events.ts";
import { parseTaskRef, taskRef } from "../../../board/ids.ts";
import { parentIdsOf } from "../../../board/tasks/graph.ts";
import { type Task, tasksOf } from "../../../board/tasks/tasks.ts";

/** What a contract says of a task. */
export interface Outline extends Pick<Task, "id" | "title" | "body" | "acceptance" | "assignee" | "isCheckpoint"> {
  parents: number[];
  verify: string | undefined;
}

/** The plan's tasks as they were before the `later` events, so that each change is recorded with whoever made it. */
export function outlinesBefore(board: Board, requestId: number, later: BoardEvent[]): Outline[] {
  const outlines = new Map<number | null, Outline>();
  for (const { id, title, body, acceptance, assignee, isCheckpoint, options } of tasksOf(board, requestId)) {
    const parents = parentIdsOf(board, id);
    outlines.set(id, { id, title, body, acceptance, assignee, isCheckpoint, parents, verify: options.verify });
  }
  for (const event of later.toReversed()) {
    const outline = outlines.get(event.taskId);
    if (event.kind === "created") outlines.delete(event.taskId);
    else if (outline) undo(outline, event);
  }
  // A parent in another request has no place in this contract.
  return [...outlines.values()].map((outline) => ({
    ...outline,
    parents: outline.parents.filter((id) => outlines.has(id)).sort((a, b) => a - b),
  }));
}

function undo(outline: Outline, { kind, payload }: BoardEvent): void {
  if (kind === "linked") outline.parents = outline.parents.filter((id) => taskRef(id) !== payload.parent);
  if (kind === "unlinked") outline.parents = outline.parents.concat(parseTaskRef(payload.parent) ?? []);
  if (kind === "assigned") outline.assignee = payload.from;
  if (kind !== "edited") return;
  if (payload.review) outline.isCheckpoint = false;
  for (const field of ["title", "body", "acceptance"] as const) outline[field] = payload[field]?.from ?? outline[field];
}
