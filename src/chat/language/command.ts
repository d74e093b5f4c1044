import { planOf } from "../../board/requests.ts";
import { findTask, tasksOf } from "../../board/tasks/tasks.ts";
import type { MessageContext } from "../context.ts";
import { requestsInContext } from "../situation/subjects.ts";
import { type Named, takeRef } from "./parse.ts";

export interface Command extends Named {
  run(ctx: MessageContext, args: string): void;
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
  ctx: MessageContext,
  { command, args }: { command: Command; args: string },
  isAnswer: (ctx: MessageContext) => boolean,
): boolean {
  if (command.needsSlash) return false;
  const { ref, rest } = takeRef(args);
  const quoted = ctx.message.threadId === null ? ctx.quoted() : undefined;
  if (command.isReply) {
    // A question may well be answered with 改 or 补充, and `定稿 T1 了吗` is one itself.
    if (!ref && quoted && ["question", "plan_blocker"].includes(quoted.purpose)) return false;
    if (/^了?(?:[吗么没]有?[?？]*|[?？]+)$/.test(rest) || (!ref && isAnswer(ctx))) return false;
    const isOurTask = ref?.kind === "task" && findTask(ctx.board, ref.id)?.chatId === ctx.chat.id;
    return (
      ctx.isAddressed || quoted !== undefined || isInOurThread(ctx) || (isOurTask && ctx.message.quotedId !== null)
    );
  }
  // Said of something that is no plan, or not yet any task, the word must not reach other work.
  if (!ref && quoted?.requestId && !planOf(ctx.board, quoted.requestId)) {
    if (command.isOrdinaryWord || (command.isDrastic && tasksOf(ctx.board, quoted.requestId).length === 0))
      return false;
  }
  if (command.isOrdinaryWord && !ref) {
    if (quoted?.purpose === "question" || quoted?.purpose === "assignment" || quoted?.purpose === "plan_blocker")
      return false;
    return rest === "" && (ctx.isAddressed || quoted !== undefined || isInOurThread(ctx));
  }
  // To "what should change?", 取消 means "never mind".
  if (command.isDrastic && (rest !== "" || (!ref && !quoted) || quoted?.purpose === "reason_prompt")) return false;
  return quoted ? args === "" || ref !== undefined : ctx.isAddressed;
}

function isInOurThread(ctx: MessageContext): boolean {
  return ctx.message.threadId !== null && requestsInContext(ctx).length > 0;
}
