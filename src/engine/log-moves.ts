import type { Log } from "../base/log.ts";
import type { Board } from "../board/board.ts";
import { type BoardEvent, eventsAfter, factsOf, latestEventId } from "../board/events.ts";
import { taskRef } from "../board/ids.ts";

const BATCH = 200;

/**
 * Returns a step that logs the board's new events, and says whether more are waiting.
 * Its cursor is not stored: that would cost a commit for each batch, and the event log itself is the record.
 */
export function moveLogger(board: Board, log: Log): () => boolean {
  let cursor = latestEventId(board);
  return () => {
    const events = eventsAfter(board, cursor, BATCH);
    for (const event of events) {
      log[event.kind === "heartbeat" ? "debug" : "info"](fieldsOf(event), event.kind);
      cursor = event.id;
    }
    return events.length === BATCH;
  };
}

/** Ids and fixed words only. The rest of a payload, and an actor's name, can be anybody's text. */
function fieldsOf(event: BoardEvent): object {
  const { id, taskId, requestId, runId, actorKind } = event;
  const facts = factsOf(event);
  return {
    event: id,
    task: taskId === null ? undefined : taskRef(taskId),
    plan: facts.plan,
    request: requestId ?? undefined,
    run: runId ?? undefined,
    round: facts.round_id,
    state: facts.state,
    by: actorKind,
  };
}
