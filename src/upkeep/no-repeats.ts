import { createLog } from "../base/log.ts";
import { SYSTEM } from "../board/board.ts";
import { latestEventId } from "../board/events.ts";
import { dueSchedules, moveSchedule } from "../board/plans/recurring.ts";
import { nextTime, type Recurrence } from "../calendar/index.ts";
import type { Bot } from "../chat/message.ts";
import { postNotices } from "../chat/notices/notices.ts";
import type { Outgoing } from "../chat/outbound/outbox.ts";
import { updateDelivery } from "../chat/outbound/unsent.ts";
import { calendarOf } from "../plans/pace.ts";
import type { Runtime } from "../runtime.ts";

// What a backup was about to do has very likely been done since.

/** Returns the ids of the schedules whose time has passed. */
export function skipPastOccurrences({ board, config }: Runtime): number[] {
  const due = dueSchedules<Recurrence, unknown>(board, board.store.setting<string>("app_id") ?? "");
  for (const schedule of due) {
    const nextAt = nextTime(schedule.recurrence, board.now(), calendarOf(config)) ?? null;
    moveSchedule(board, SYSTEM, schedule, nextAt, schedule.recurrence.kind === "once");
  }
  return due.map(({ id }) => id);
}

/** Keeps unsent messages as failed, for a person to send again, and returns how many there are. */
export function holdMessages(runtime: Runtime): number {
  const { board, locales } = runtime;
  const { store } = board;
  const bot = store.setting<Bot>(`bot:${store.setting("app_id")}`);
  const catchUp = (): void => {
    while (bot && (store.setting<number>("cursor:notices") ?? 0) < latestEventId(board))
      postNotices({ ...runtime, bot }, createLog("silent", []));
  };
  return store.transaction(() => {
    catchUp();
    const sql = "UPDATE outbox SET state = 'failed', error = ? WHERE state = 'pending' RETURNING *";
    const rows = store.all<Outgoing>(sql, locales.get().text("restore.reason"));
    for (const row of rows) updateDelivery(board, row);
    catchUp();
    // An edit would turn a card back to what it showed at the time.
    store.run("UPDATE outbox SET state = 'sent' WHERE state = 'stale'");
    return rows.length;
  });
}
