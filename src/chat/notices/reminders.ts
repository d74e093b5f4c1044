import { DAY_MS, formatDate, formatTime } from "../../base/time.ts";
import { CHAT_APP, getChat } from "../../board/chats.ts";
import { taskRef } from "../../board/ids.ts";
import { awaitedOf } from "../../board/plans/planning.ts";
import { getRequest, headingOf } from "../../board/requests.ts";
import { getRound, roundHeading } from "../../board/review/rounds.ts";
import { peopleDue } from "../../board/review/stages.ts";
import { getTask, isOpen, tasksOf } from "../../board/tasks/tasks.ts";
import { isWorkingDay } from "../../calendar/index.ts";
import { fromWallClock } from "../../calendar/when.ts";
import { calendarOf } from "../../plans/pace.ts";
import { peopleToAsk } from "../cards/question.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import { enqueue, type Outgoing, QUIET_MS } from "../outbound/outbox.ts";
import { isOpenBlocker } from "./plans.ts";
import { readerOf } from "./reviews.ts";
import { isOpenTaskPrompt } from "./task-prompts.ts";

/** The next sweep takes the next ones. */
const AT_ONCE = 200;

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
        row.reminders < config.reminders.max && row.state !== "void" ? stillWaiting(chatText, row) : undefined;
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
        chatText.text(`reminder.${waiting.kind}`, { ref: waiting.ref }) +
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

interface Waiting {
  kind: "review" | "call" | "draft" | "question";
  ref: string;
  people: string[];
}

function stillWaiting(chatText: ChatText, row: Outgoing): Waiting | undefined {
  const { board } = chatText;
  const request = getRequest(board, row.requestId ?? 0);
  if (row.purpose === "review") {
    const round = getRound(board, row.roundId ?? 0);
    const people = round.state === "open" ? peopleDue(board, round) : undefined;
    const reader = readerOf(row);
    if (!people || (reader && !people.includes(reader))) return undefined;
    return { kind: "review", ref: roundHeading(board, round).ref, people: reader ? [] : people };
  }
  if (row.purpose === "plan_blocker" || row.purpose === "live") {
    const holdsUpWork = (): boolean => isOpenBlocker(board, row) && tasksOf(board, request.id).some(isOpen);
    const kind = row.purpose === "live" ? awaitedOf(board, request.id) : holdsUpWork() && "call";
    return kind ? { kind, ref: headingOf(board, request.id).ref, people: [request.requester ?? []].flat() } : undefined;
  }
  return isOpenTaskPrompt(board, row)
    ? { kind: "call", ref: taskRef(row.taskId ?? 0), people: peopleToAsk(chatText, getTask(board, row.taskId ?? 0)) }
    : undefined;
}
