import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locale } from "../../base/text/locale.ts";
import { oneLine, shorten } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { getChat, nameOf } from "../../board/chats.ts";
import { getRequest } from "../../board/requests.ts";
import { type Round, roundHeading, roundsOf } from "../../board/review/rounds.ts";
import { tasksBehind } from "../../board/review/verdicts.ts";
import { getRun, type Run } from "../../board/runs/runs.ts";
import { addComment, type Comment, commentsOf, sinceHandoff } from "../../board/tasks/comments.ts";
import { getTask, type Task } from "../../board/tasks/tasks.ts";
import type { CommentThread, Copies, Remark } from "../drive.ts";
import { MessengerError } from "../messenger.ts";
import { alertOfScope } from "../notices/alerts.ts";
import { enqueue, findView } from "../outbound/outbox.ts";
import type { SenderParts } from "../outbound/parts.ts";
import { findCopy } from "./reading-copies.ts";

const RETRY_DELAYS_MS = [300, 1500];
const QUOTE_CHARS = 300;

/** Before an author redoes work that was sent back, adds what people left unresolved on its reading copy. */
export async function takeCopyComments(parts: SenderParts, run: Run, signal: AbortSignal): Promise<void> {
  const { board, messenger } = parts;
  const task = getTask(board, run.taskId);
  const round = run.isReview ? undefined : roundToFetch(board, task);
  const token = round && findCopy(board, round.id)?.token;
  if (!round || !token || !round.chatId) return;
  signal.throwIfAborted();
  const threads = await Promise.race([
    fetchComments(messenger.copies, token, signal),
    once(signal, "abort").then(() => []),
  ]);
  signal.throwIfAborted();
  const locale = parts.locales.get(getChat(board, round.chatId).language);
  // One commit, so that a crash leaves all of them and the mark, or neither.
  board.store.transaction(() => {
    if (getRun(board, run.id).endedAt !== null) return;
    board.store.insert("copy_fetches", { round_id: round.id, task_id: task.id });
    if (threads instanceof MessengerError) return tellOfFailure(parts, locale, round, threads);
    const kind = openRequests(board, task).every((request) => request.kind === "tweak") ? "tweak" : "rejection";
    for (const thread of threads) {
      const author = thread.remarks[0]?.authorId;
      const body = shorten(wordsOf(board, locale, round, thread), board.limits.body_chars);
      if (author) addComment(board, { kind: "person", id: author }, task.id, body, kind);
    }
  });
}

/** A task that runs again only because its parent did was not itself sent back. */
function openRequests(board: Board, task: Task): Comment[] {
  return sinceHandoff(commentsOf(board, task.id)).filter(({ kind }) => kind === "tweak" || kind === "rejection");
}

function roundToFetch(board: Board, task: Task): Round | undefined {
  if (openRequests(board, task).length === 0) return undefined;
  const round = roundsOf(board, task.requestId).findLast((one) =>
    tasksBehind(board, one).some(({ id }) => id === task.id),
  );
  if (round?.state !== "rejected" && round?.state !== "reopened") return undefined;
  const isFetched = board.store.value(
    "SELECT 1 FROM copy_fetches WHERE round_id = ? AND task_id = ?",
    round.id,
    task.id,
  );
  return isFetched ? undefined : round;
}

async function fetchComments(
  copies: Copies,
  token: string,
  signal: AbortSignal,
): Promise<CommentThread[] | MessengerError> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await copies.unresolvedComments(token);
    } catch (error) {
      if (!(error instanceof MessengerError)) throw error;
      const delay = RETRY_DELAYS_MS[attempt];
      if (!error.isPassing || delay === undefined) return error;
      await sleep(delay, undefined, { signal });
    }
  }
}

function wordsOf(board: Board, locale: Locale, round: Round, { quote, remarks }: CommentThread): string {
  const name = (id: string): string => nameOf(board, id) ?? locale.text("someone");
  const said = ({ parts }: Remark): string =>
    parts
      .map((part) =>
        "text" in part ? part.text : "personId" in part ? `@${name(part.personId)}` : locale.text("copy.picture"),
      )
      .join("");
  const opening = { version: round.number, quote: oneLine(quote, QUOTE_CHARS) };
  const lines = remarks.map((remark, at) =>
    at === 0
      ? locale.text(quote ? "copy.comment_on" : "copy.comment", { ...opening, text: said(remark) })
      : locale.text("copy.reply", { name: name(remark.authorId), text: said(remark) }),
  );
  return lines.join("\n");
}

function tellOfFailure(parts: SenderParts, locale: Locale, round: Round, failure: MessengerError): void {
  const { board } = parts;
  if (failure.trouble === "scope") alertOfScope(parts, "doc_comments", failure);
  const view = `copy_comments:${round.id}`;
  if (findView(board, view)) return;
  const { id, threadId, messageId } = getRequest(board, round.requestId);
  const params = { ref: roundHeading(board, round).ref, version: round.number, error: failure.message };
  enqueue(
    board,
    { chatId: round.chatId as string, purpose: "answer", view, requestId: id, replyTo: threadId ? messageId : null },
    { type: "text", text: locale.text("copy.comments_unread", params) },
  );
}
