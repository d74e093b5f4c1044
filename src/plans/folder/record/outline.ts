import type { Board } from "../../../board/board.ts";
import type { BoardEvent } from "../../../board/events.ts";
import { parseTaskRef } from "../../../board/ids.ts";
import { type Task, tasksOf } from "../../../board/tasks/tasks.ts";

/** What a contract says of a task. */
export interface Outline extends Pick<Task, "id" | "title" | "body" | "acceptance" | "assignee" | "isCheckpoint"> {
  parents: number[];
  verify: string | undefined;
}

/** The plan's tasks as they were before the `later` events, so that each change is laid at the right door. */
export function outlinesBefore(board: Board, requestId: number, later: BoardEvent[]): Outline[] {
  const outlines = new Map<number | null, Outline>();
  for (const { id, title, body, acceptance, assignee, isCheckpoint, options } of tasksOf(board, requestId)) {
    if (options.isPlanning) continue;
    const parents = board.store.values<number>("SELECT parent_id FROM links WHERE child_id = ?", id);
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
  const parent = parseTaskRef(String(payload?.parent));
  if (kind === "linked") outline.parents = outline.parents.filter((id) => id !== parent);
  if (kind === "unlinked" && parent) outline.parents.push(parent);
  if (kind === "assigned") outline.assignee = (payload?.from as string | null) ?? null;
  if (kind !== "edited") return;
  if (payload?.review) outline.isCheckpoint = false;
  for (const field of ["title", "body", "acceptance"] as const) {
    outline[field] = (payload?.[field] as { from: string } | undefined)?.from ?? outline[field];
  }
}
