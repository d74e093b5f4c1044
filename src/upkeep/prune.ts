import { setImmediate as yieldToEvents } from "node:timers/promises";
import { DAY_MS } from "../base/time.ts";
import type { Board } from "../board/board.ts";
import { CONVERSATION_DAYS, OLD_TALK } from "../board/planner/conversation.ts";
import { OLD_STEPS, STEP_RETENTION_DAYS } from "../board/runs/steps.ts";
import { hasOpenTask } from "../board/tasks/tasks.ts";

// The audit trail (events, comments, runs, versions and verdicts) is never pruned.

/** Feishu's last retry comes about seven hours after an event. */
const INBOX_DAYS = 30;
const OUTBOX_DAYS = 90;
/** Rows looked at in one commit, so that acknowledgements are not kept waiting. */
const BATCH = 500;

const SETTLED = `state IN ('sent', 'void') AND created_at < ? AND (request_id IS NULL OR (
  NOT ${hasOpenTask("outbox.request_id")}
  AND NOT EXISTS (SELECT 1 FROM outbox AS other WHERE other.request_id = outbox.request_id AND other.state IN ('pending', 'failed'))))`;

const RULES: [table: string, change: string, condition: string, days: number][] = [
  ["inbox", "DELETE FROM inbox", "state IN ('done', 'failed') AND received_at < ?", INBOX_DAYS],
  [...OLD_STEPS, STEP_RETENTION_DAYS],
  ...OLD_TALK.map((rule): (typeof RULES)[number] => [...rule, CONVERSATION_DAYS]),
  ["outbox", "DELETE FROM outbox", `round_id IS NULL AND ${SETTLED}`, OUTBOX_DAYS],
  // A round's messages keep their ids and times, by which old work can still be quoted and sent back.
  [
    "outbox",
    `UPDATE outbox SET view = NULL, content_json = '{"type":"text","text":""}'`,
    `content_json ->> 'type' = 'card' AND ${SETTLED}`,
    OUTBOX_DAYS,
  ],
];

export async function prune({ store, now }: Board, signal?: AbortSignal): Promise<void> {
  for (const [table, change, condition, days] of RULES) {
    const after = (id: number): number | undefined => store.value(`SELECT min(id) FROM ${table} WHERE id >= ?`, id);
    for (
      let from = signal?.aborted ? undefined : after(Number.MIN_SAFE_INTEGER);
      from !== undefined;
      from = after(from + BATCH)
    ) {
      store.run(`${change} WHERE id >= ? AND id < ? AND ${condition}`, from, from + BATCH, now() - days * DAY_MS);
      await yieldToEvents();
      if (signal?.aborted) return;
    }
  }
}
