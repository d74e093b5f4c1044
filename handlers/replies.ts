import { acceptAsItIs, unblockTask } from "../src/board/blocks.ts";
import { standingOf } from "../src/board/permissions.ts";
import { getRequest } from "../src/board/requests.ts";
import { getRound, roundHeading } from "../src/board/rounds.ts";
import { getTask } from "../src/board/tasks.ts";
import { isOpenQuestion } from "../src/chat/notices.ts";
import { lastPromptTo, type Outgoing } from "../src/chat/outbox.ts";
import { quotedRound, reviewsWaitingHere } from "../src/chat/round-lookup.ts";
import { requestsInContext, subjectInContext } from "../src/chat/subjects.ts";
import type { Turn } from "../src/chat/turn.ts";
import { isCourtesy, isNeverMind, type Reading, readVerdict } from "../src/chat/verdict-words.ts";
import { attachTo, commentOn } from "./tasks.ts";
import { giveVerdict, keepAndAsk, reject } from "./verdicts.ts";

/** How long the next thing that a person says to the bot, quoting nothing, counts as their answer to its prompt. */
const PROMPT_WINDOW_MS = 10 * 60_000;

/** Everything that is not a command: verdicts, answers, remarks on the work, and chatter. */
export function onProse(turn: Turn): void {
  const reading = readVerdict(turn.text);
  const prompt = promptAnswered(turn);
  if (prompt && answerPrompt(turn, prompt, reading)) return;

  const quotesUs = turn.message.threadId === null && turn.quoted() !== undefined;
  const isForUs = turn.isAddressed || quotesUs;
  if (reading && reading.decision !== "unsure") {
    if (isForUs || isAboutOurWork(turn)) giveVerdict(turn, reading);
    else offerVerdict(turn);
  } else if (isForUs) remark(turn, reading);
  else if (reading && turn.message.threadId !== null && isAboutOurWork(turn)) {
    // People talk to each other in a thread; only a reviewer's near-verdict is worth a question.
    const [round, another] = reviewsIMayJudge(turn);
    if (round && !another) keepAndAsk(turn, round);
  }
}

function isAboutOurWork(turn: Turn): boolean {
  return requestsInContext(turn).length > 0;
}

function reviewsIMayJudge(turn: Turn): ReturnType<typeof reviewsWaitingHere> {
  const { board, actor } = turn;
  return reviewsWaitingHere(turn).filter(
    (round) => round.state === "open" && standingOf(board, actor, getRequest(board, round.requestId)) === "reviewer",
  );
}

/** A lone 通过 in the group may be about anything, so it decides nothing. But a reviewer should not wait in vain. */
function offerVerdict(turn: Turn): void {
  const [round] = /^\S*(通过|驳回|approve|reject)/i.test(turn.text) ? reviewsIMayJudge(turn) : [];
  if (!round) return;
  turn.answer("verdict.did_you_mean", { ref: roundHeading(turn.board, round).ref });
}

function remark(turn: Turn, reading: Reading | undefined): void {
  const subject = subjectInContext(turn);
  if (turn.message.resources.length > 0 && subject) attachTo(turn, subject);
  else if (turn.text === "") hint(turn);
  else if (reading?.ref) giveVerdict(turn, reading);
  else {
    const [waiting, another] = subject || reading ? reviewsWaitingHere(turn) : [];
    const round = quotedRound(turn) ?? (another ? undefined : waiting);
    // 好的 on an open review may mean "approved" or "I'll look", so there it gets the question.
    if (isCourtesy(turn.text) && round?.state !== "open") return;
    if (round) keepAndAsk(turn, round);
    else if (subject) commentOn(turn, subject, turn.spelled(turn.text));
    else hint(turn);
  }
}

function hint(turn: Turn): void {
  if (turn.isAddressed) turn.answer(turn.message.resources.length > 0 ? "chat.file_hint" : "chat.hint");
}

/** The question of ours that this message answers, if any. */
function promptAnswered(turn: Turn): Outgoing | undefined {
  const { board, chat, message } = turn;
  const quoted = turn.quoted();
  if (quoted?.purpose === "question" || quoted?.purpose === "reason_prompt") return quoted;
  if (message.threadId === null && (message.quotedId !== null || !turn.isAddressed)) return undefined;
  const prompt = lastPromptTo(board, chat.id, message.senderId);
  if (prompt?.state === "pending") turn.awaitConfirmations();
  if (!prompt?.shownAt || prompt.threadId !== message.threadId || prompt.shownAt > message.writtenAt) return undefined;
  const isRecent = message.writtenAt - prompt.shownAt < PROMPT_WINDOW_MS;
  if (prompt.purpose === "question")
    return isOpenQuestion(turn, prompt) && (isRecent || message.threadId) ? prompt : undefined;
  // Unquoted words only ever send back a review that is still open, never a finished delivery.
  return isRecent && getRound(board, prompt.roundId ?? 0).state === "open" ? prompt : undefined;
}

/** Returns false when the message turns out to be something other than an answer. */
function answerPrompt(turn: Turn, prompt: Outgoing, reading: Reading | undefined): boolean {
  const text = turn.spelled(turn.text);
  if (prompt.purpose === "reason_prompt") {
    if (isNeverMind(text)) {
      turn.board.store.update("outbox", prompt.id, { addressee: null });
      return true;
    }
    if (reading?.decision === "approve" || reading?.ref || isCourtesy(text) || text === "") return false;
    const reason = reading?.decision === "reject" ? turn.spelled(reading.reason) : text;
    const ref = prompt.taskId === null ? undefined : ({ kind: "task", id: prompt.taskId } as const);
    reject(turn, getRound(turn.board, prompt.roundId ?? 0), reason, ref);
    return true;
  }

  if (!isOpenQuestion(turn, prompt)) return false;
  const task = getTask(turn.board, prompt.taskId ?? 0);
  const isQuoted = turn.quoted()?.id === prompt.id;
  const isVerdict = reading !== undefined && reading.decision !== "unsure";
  if (
    !isQuoted &&
    (task.block?.kind !== "question" || (isVerdict && (reading.ref || reviewsWaitingHere(turn).length > 0)))
  ) {
    return false;
  }
  if (task.block?.kind === "rejections" && reading?.decision === "approve")
    acceptAsItIs(turn.board, turn.actor, task.id);
  else if (task.block?.kind !== "question" && isCourtesy(text)) return true;
  else {
    const names = turn.message.resources.length > 0 ? attachTo(turn, { requestId: task.requestId, task }, true) : [];
    const answer = [text, ...names.map((name) => `📎 ${name}`)].filter(Boolean).join("\n");
    if (answer === "") return false;
    unblockTask(turn.board, turn.actor, task.id, answer);
  }
  return true;
}
