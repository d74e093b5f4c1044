import { planOf } from "../../board/requests.ts";
import { findTask, tasksOf } from "../../board/tasks/tasks.ts";
import type { Turn } from "../context.ts";
import { requestsInContext } from "../situation/subjects.ts";
import { type Named, takeRef } from "./parse.ts";

export interface Command extends Named {
  run(turn: Turn, args: string): void;
  /** Without a slash the word belongs to `onProse`, which reads it more warily. */
  needsSlash?: boolean;
  /** Without a slash it takes an id and no more: `取消 T3 的第二段` cancels nothing. */
  isDrastic?: boolean;
  /** Said to a question, as 继续 may be, it is the answer. */
  isOrdinaryWord?: boolean;
  /** It is meant to be said under a card or a file, so there it needs neither a slash nor an @. */
  isReply?: boolean;
}

/** In answer to one of our cards, `设计 太素了` is a remark on the work and not a new request. */
export function takesWithoutSlash(
  turn: Turn,
  { command, args }: { command: Command; args: string },
  isAnswer: (turn: Turn) => boolean,
): boolean {
  if (command.needsSlash) return false;
  const { ref, rest } = takeRef(args);
  const quoted = turn.message.threadId === null ? turn.quoted() : undefined;
  if (command.isReply) {
    // A question may well be answered with 改 or 补充, and `定稿 T1 了吗` is one itself.
    if (!ref && quoted && ["question", "plan_blocker"].includes(quoted.purpose)) return false;
    if (/^了?(?:[吗么没]有?[?？]*|[?？]+)$/.test(rest) || (!ref && isAnswer(turn))) return false;
    const isOurTask = ref?.kind === "task" && findTask(turn.board, ref.id)?.chatId === turn.chat.id;
    return (
      turn.isAddressed || quoted !== undefined || isInOurThread(turn) || (isOurTask && turn.message.quotedId !== null)
    );
  }
  // Said of something that is no plan, or not yet any task, the word must not reach other work.
  if (!ref && quoted?.requestId && !planOf(turn.board, quoted.requestId)) {
    if (command.isOrdinaryWord || (command.isDrastic && tasksOf(turn.board, quoted.requestId).length === 0))
      return false;
  }
  if (command.isOrdinaryWord && !ref) {
    if (quoted?.purpose === "question" || quoted?.purpose === "assignment" || quoted?.purpose === "plan_blocker")
      return false;
    return rest === "" && (turn.isAddressed || quoted !== undefined || isInOurThread(turn));
  }
  // To "what should change?", 取消 means "never mind".
  if (command.isDrastic && (rest !== "" || (!ref && !quoted) || quoted?.purpose === "reason_prompt")) return false;
  return quoted ? args === "" || ref !== undefined : turn.isAddressed;
}

function isInOurThread(turn: Turn): boolean {
  return turn.message.threadId !== null && requestsInContext(turn).length > 0;
}
