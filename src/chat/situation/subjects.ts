import { Refusal } from "../../base/refusal.ts";
import { planRef, taskRef } from "../../board/ids.ts";
import { findPlan, getRequest, planOf, requestsStartedBy } from "../../board/requests.ts";
import { findTask, isOpen, type Task, tasksOf } from "../../board/tasks/tasks.ts";
import type { Turn, Visit } from "../context.ts";
import { type Ref, takeRef } from "../language/parse.ts";

/** What a message is about: one task, or with no task a whole plan. */
export interface Subject {
  requestId: number;
  task?: Task;
}

/** Another chat's task is refused exactly like one that does not exist. */
export function subjectNamed({ board, chat }: Visit, ref: Ref): Subject {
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

/** The requests that the quoted message, or the thread, belongs to. */
export function requestsInContext(turn: Turn): number[] {
  const { quotedId, threadId } = turn.message;
  const quoted = turn.quoted()?.requestId;
  // A card that was sent privately opens nothing but its own round.
  const own = quoted && getRequest(turn.board, quoted).chatId === turn.chat.id ? quoted : undefined;
  return [...new Set([...(own ? [own] : []), ...requestsStartedBy(turn.board, turn.chat.id, quotedId, threadId)])];
}

export function subjectInContext(turn: Turn): Subject | undefined {
  const taskId = turn.quoted()?.taskId;
  if (taskId) return subjectNamed(turn, { kind: "task", id: taskId });
  const all = requestsInContext(turn);
  // A thread gathers requests, and what is said there is of the one still under way.
  const open = all.filter((id) => tasksOf(turn.board, id).some(isOpen));
  const [requestId, another] = open.length > 0 ? open : all;
  if (requestId === undefined || another !== undefined) return undefined;
  if (planOf(turn.board, requestId)) return { requestId };
  const [task] = tasksOf(turn.board, requestId);
  return task && { requestId, task };
}

/** The subject that a command names first, or else the one that it quotes. */
export function takeSubject(turn: Turn, args: string, command: string): Subject & { rest: string } {
  const { ref, rest } = takeRef(args);
  const subject = ref ? subjectNamed(turn, ref) : subjectInContext(turn);
  if (!subject) throw new Refusal("which_task", { command });
  return { ...subject, rest: turn.spelled(rest) };
}

export function tasksIn({ board }: Visit, { requestId, task }: Subject): Task[] {
  return task ? [task] : tasksOf(board, requestId);
}
