import type { Board } from "../../src/board/board.ts";
import { standingOf } from "../../src/board/permissions.ts";
import { recentLines } from "../../src/board/planner/conversation.ts";
import { getRequest, planOf } from "../../src/board/requests.ts";
import type { Round } from "../../src/board/review/rounds.ts";
import type { Task } from "../../src/board/tasks/tasks.ts";
import { findTask, getTask, hasWork, isOpen, planningTasksOf } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { ScheduleInSight } from "../../src/chat/language/command.ts";
import { normalise } from "../../src/chat/language/normalise.ts";
import { readVerdict } from "../../src/chat/language/verdict-words.ts";
import type { Asked } from "../../src/chat/situation/open-prompts.ts";
import { PROMPT_WINDOW_MS, promptsAwaiting } from "../../src/chat/situation/open-prompts.ts";
import { reviewsWaitingHere } from "../../src/chat/situation/round-lookup.ts";
import { exchangesInContext } from "../../src/chat/situation/subjects.ts";
import { scheduleInSight } from "../commands/schedules.ts";
import { todoClosedBy } from "../todos/commands.ts";

const LINES_SEARCHED = 20;

/** All that decides what a message means, worked out once. */
export interface Situation {
  /** Without the bot's mention. */
  text: string;
  /** What the message carries. A picture is far more often a screenshot than the work. */
  carries?: "file" | "picture";
  /** By an @, or in a direct chat. */
  isAddressed: boolean;
  /** Whose message it quotes. In a thread nothing can be quoted. */
  quotes?: "us" | "other";
  /** What the quoted message, or the thread, is about. A `conversation` is a request of which no work has come. */
  about?: "plan" | "task" | "conversation";
  /** The quoted message shows a version, open or not. */
  quotesVersion: boolean;
  /** What the quoted message waits for, else what was asked of the speaker here, the latest first. */
  asked: Asked[];
  /** The reviews that were waiting here when it was written. */
  reviews: { isMine: boolean }[];
  /** The planner is still at the quoted request. */
  isThinking: boolean;
  /** The bot's last words to the speaker were a question, so 好的 may be a yes. */
  followsQuestion: boolean;
  schedule?: ScheduleInSight;
  /** It names a task of this chat, as `定稿 T1` does under a colleague's file. */
  namesOurTask: boolean;
  /** Set if it says in a word that a to-do is done: the ids that it names, which may be none. */
  closesTodos?: string;
}

export function situationOf(ctx: MessageContext): Situation {
  const { board, actor, message, text, isAddressed } = ctx;
  const quoted = message.threadId === null ? ctx.quoted() : undefined;
  const requestIds = [...exchangesInContext(ctx), ...(quoted?.requestId ? [quoted.requestId] : [])];
  const isNearUs = isAddressed || requestIds.length > 0 || readVerdict(text) !== undefined;
  const isMine = ({ state, requestId }: Round): boolean =>
    state === "open" && standingOf(board, actor, getRequest(board, requestId)) === "reviewer";
  const [resource] = message.resources.filter(({ type }) => type === "file").concat(message.resources);
  return {
    text,
    carries: resource && (resource.type === "file" ? "file" : "picture"),
    isAddressed,
    quotes: message.threadId !== null || message.quotedId === null ? undefined : quoted ? "us" : "other",
    about: aboutOf(board, requestIds),
    quotesVersion: Boolean(ctx.quoted()?.roundId),
    asked: promptsAwaiting(ctx),
    reviews: isNearUs ? reviewsWaitingHere(ctx).map((round) => ({ isMine: isMine(round) })) : [],
    isThinking: thinkingIn(ctx) !== undefined,
    followsQuestion: (isAddressed || quoted !== undefined) && /[?？]/.test(lastWordsTo(ctx)),
    schedule: scheduleInSight(ctx),
    closesTodos: todoClosedBy(ctx),
    namesOurTask:
      findTask(board, Number(/[t#]-?(\d{1,12})/.exec(normalise(text.slice(0, 40)))?.[1] ?? 0))?.chatId === ctx.chat.id,
  };
}

function aboutOf(board: Board, requestIds: number[]): Situation["about"] {
  if (requestIds.some((id) => planOf(board, id))) return "plan";
  if (requestIds.some((id) => hasWork(board, id))) return "task";
  return requestIds.length > 0 ? "conversation" : undefined;
}

/** The planner's open task on the quoted request. In a thread others go on talking, so there it must be the speaker's. */
export function thinkingIn(ctx: MessageContext): Task | undefined {
  return exchangesInContext(ctx)
    .flatMap((id) => planningTasksOf(ctx.board, id))
    .findLast((task) => isOpen(task) && (ctx.message.threadId === null || task.createdBy === ctx.actor.id));
}

function lastWordsTo(ctx: MessageContext): string {
  const { board, actor, message } = ctx;
  const quoted = message.threadId === null ? ctx.quoted() : undefined;
  if (quoted?.content.type === "text") return quoted.content.text;
  const lines = recentLines(board, message, board.now() - PROMPT_WINDOW_MS, LINES_SEARCHED);
  const last = lines.findLast(({ person }) => person === actor.id);
  const isQuotedOne = !quoted || (last?.taskId && getTask(board, last.taskId).requestId === quoted.requestId);
  return last && last.kind !== "said" && isQuotedOne ? last.text : "";
}
