import { Refusal } from "../../base/refusal.ts";
import { planRef, taskRef } from "../../board/ids.ts";
import { findPlan, getRequest, planOf, requestsStartedBy } from "../../board/requests.ts";
import { findTask, hasWork, isOpen, type Task, tasksOf } from "../../board/tasks/tasks.ts";
import type { ChatContext, MessageContext } from "../context.ts";
import { type Ref, takeRef } from "../language/parse.ts";

/** What a message is about: one task, or with no task a whole plan. */
export interface Subject {
  requestId: number;
  task?: Task;
}

/** Another chat's task is refused exactly like one that does not exist. */
export function subjectNamed({ board, chat }: ChatContext, ref: Ref): Subject {
  if (ref.kind === "task") {
    const task = findTask(board, ref.id);
    if (task?.chatId !== chat.id) throw new Refusal("unknown_task", { task: taskRef(ref.id) });
    return { requestId: task.requestId, task };
  }
  const plan = findPlan(board, ref.id);
  if (!plan || tasksOf(board, plan.requestId)[0]?.chatId !== chat.id) {
    throw new Refusal("unknown_plan", { plan: planRef(ref.id) });
  }
  return { requestId: plan.requestId };
}

/** The work that the quoted message, or the thread, belongs to. */
export function requestsInContext(ctx: MessageContext): number[] {
  return exchangesInContext(ctx).filter((id) => hasWork(ctx.board, id));
}

/** The same, with the requests that the planner has made no work of. */
export function exchangesInContext(ctx: MessageContext): number[] {
  const { quotedId, threadId } = ctx.message;
  const quoted = ctx.quoted()?.requestId;
  // A card that was sent privately opens nothing but its own round.
  const own = quoted && getRequest(ctx.board, quoted).chatId === ctx.chat.id ? quoted : undefined;
  return [...new Set([...(own ? [own] : []), ...requestsStartedBy(ctx.board, ctx.chat.id, quotedId, threadId)])];
}

/** Whether work came of the message. */
export function hasStartedWork({ board, chat }: ChatContext, messageId: string): boolean {
  return requestsStartedBy(board, chat.id, messageId, null).some((id) => hasWork(board, id));
}

export function subjectInContext(ctx: MessageContext): Subject | undefined {
  const taskId = ctx.quoted()?.taskId;
  if (taskId) return subjectNamed(ctx, { kind: "task", id: taskId });
  const all = requestsInContext(ctx);
  // A thread gathers requests, and what is said there is of the one still under way.
  const open = all.filter((id) => tasksOf(ctx.board, id).some(isOpen));
  const [requestId, another] = open.length > 0 ? open : all;
  if (requestId === undefined || another !== undefined) return undefined;
  if (planOf(ctx.board, requestId)) return { requestId };
  const [task] = tasksOf(ctx.board, requestId);
  return task && { requestId, task };
}

/** The subject that a command names first, or else the one that it quotes. */
export function takeSubject(ctx: MessageContext, args: string, command: string): Subject & { rest: string } {
  const { ref, rest } = takeRef(args);
  const subject = ref ? subjectNamed(ctx, ref) : subjectInContext(ctx);
  if (!subject) throw new Refusal("which_task", { command });
  return { ...subject, rest: ctx.spelled(rest) };
}

export function tasksIn({ board }: ChatContext, { requestId, task }: Subject): Task[] {
  return task ? [task] : tasksOf(board, requestId);
}
