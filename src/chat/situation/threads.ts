import type { Board } from "../../board/board.ts";
import { latestEventId, requestsSetGoingAfter } from "../../board/events.ts";
import { getRequest, type Request } from "../../board/requests.ts";
import { isOpen, planningTasksOf, tasksOf } from "../../board/tasks/tasks.ts";

// A request made in a thread stays there. For any other, a thread may be opened on one of its cards, and whoever sets
// the crew going from there is answered there.

function keyOf(requestId: number): string {
  return `side_thread:${requestId}`;
}

/** The message to reply to, if the request's next review or question belongs in a thread. */
export function wayIntoThread({ store }: Board, { id, threadId, messageId }: Request): string | null {
  return threadId ? messageId : (store.setting<string>(keyOf(id)) ?? null);
}

/**
 * Handles what a person said or clicked, and notes where that was for each request that it set going again.
 * `placeOf` gives a message in one of the request's threads, or `null` for anywhere else.
 */
export function followingSpeaker<Result>(
  board: Board,
  handle: () => Result,
  placeOf: (request: Request) => string | null,
): Result {
  const before = latestEventId(board);
  const result = handle();
  for (const id of requestsSetGoingAfter(board, before)) {
    const request = getRequest(board, id);
    const messageId = request.threadId ? null : placeOf(request);
    if (messageId) board.store.saveSetting(keyOf(id), messageId);
    else forget(board, id);
  }
  return result;
}

/** Call it after posting the request's news. Whatever sets closed work going again says anew where to answer. */
export function leaveThreadIfClosed(board: Board, requestId: number): void {
  if (board.store.setting(keyOf(requestId)) === undefined) return;
  if (![...tasksOf(board, requestId), ...planningTasksOf(board, requestId)].some(isOpen)) forget(board, requestId);
}

function forget({ store }: Board, requestId: number): void {
  store.run("DELETE FROM settings WHERE key = ?", keyOf(requestId));
}
