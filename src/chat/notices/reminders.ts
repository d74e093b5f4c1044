import type { MessageKey } from "../../base/text/wording.ts";
import { DAY_MS, formatDate, formatTime } from "../../base/time.ts";
import type { Board } from "../../board/board.ts";
import { CHAT_APP, getChat } from "../../board/chats.ts";
import { getTask } from "../../board/tasks/tasks.ts";
import { isWorkingDay } from "../../calendar/index.ts";
import { fromWallClock } from "../../calendar/when.ts";
import { calendarOf } from "../../plans/pace.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import { enqueue, type Outgoing, QUIET_MS } from "../outbound/outbox.ts";
import type { Pending } from "../situation/pending.ts";
import { pendingOn } from "../situation/pending.ts";
import { readerOf } from "./reviews.ts";

/** Rows past this many wait for the next sweep. */
const AT_ONCE = 200;
const WORDING: Partial<Record<Pending["kind"], MessageKey>> = {
  review: "reminder.review",
  draft: "reminder.draft",
  planner_question: "reminder.question",
};

/** Reminds people of what waits for them: once a day, in working hours, a few times at most. It never decides for them. */
export function sendReminders(services: ChatServices): void {
  const { board, config, bot } = services;
  const now = board.now();
  const rows = board.store.all<Outgoing>(
    `SELECT * FROM outbox INDEXED BY outbox_to_remind WHERE remind_at <= ? AND ${CHAT_APP} = ? LIMIT ?`,
    ...[now, bot.appId, AT_ONCE],
  );
  if (rows.length === 0) return;
  const [today = "", time = ""] = formatTime(now, config.timezone).split(" ");
  if (time < config.reminders.from || time >= config.reminders.until || !isWorkingDay(today, calendarOf(config)))
    return;
  const tomorrow = fromWallClock(Date.parse(today) + DAY_MS, config.timezone);
  board.store.transaction(() => {
    for (const row of rows) {
      const chatText = new ChatText(services, getChat(board, row.chatId), row.threadId !== null);
      const waiting =
        row.reminders < config.reminders.max && row.state !== "void" ? stillPending(board, row) : undefined;
      const isDue =
        waiting &&
        row.shownAt !== null &&
        formatDate(row.shownAt, config.timezone) !== today &&
        now - row.shownAt >= QUIET_MS;
      board.store.update("outbox", row.id, {
        remind_at: waiting ? tomorrow : null,
        reminders: row.reminders + (isDue ? 1 : 0),
      });
      if (!isDue) continue;
      const isLast = row.reminders + 1 === config.reminders.max;
      const text =
        chatText.text(WORDING[waiting.kind] ?? "reminder.call", { ref: waiting.ref }) +
        (isLast ? chatText.text("reminder.last") : "");
      const address = {
        chatId: row.chatId,
        purpose: "reminder",
        replyTo: row.messageId,
        memo: { of: row.id },
      } as const;
      enqueue(board, address, { type: "text", text, mentions: waiting.people });
    }
  });
}

/** A private copy of a review card reminds its own reader, and only while their signature is due. */
function stillPending(board: Board, row: Outgoing): Pending | undefined {
  const pending = pendingOn(board, row);
  // A task with a date is chased by its date.
  if (pending?.kind === "assignment" && getTask(board, row.taskId as number).deadline) return undefined;
  const reader = row.purpose === "review" ? readerOf(row) : undefined;
  if (!pending || !reader) return pending;
  return pending.people.includes(reader) ? { ...pending, people: [] } : undefined;
}
