import { attachFile } from "../src/board/attachments.ts";
import { acceptAsItIs, unblockTask } from "../src/board/blocks.ts";
import { cancelTask } from "../src/board/cancel.ts";
import { addComment } from "../src/board/comments.ts";
import { taskRef } from "../src/board/ids.ts";
import { checkMayManage } from "../src/board/permissions.ts";
import { headingOf } from "../src/board/requests.ts";
import { isOpen, type Task } from "../src/board/tasks.ts";
import { liveCard } from "../src/chat/cards/live.ts";
import { boardCard, taskCard } from "../src/chat/cards/task.ts";
import { resendFailed } from "../src/chat/outbox.ts";
import type { Command } from "../src/chat/router.ts";
import { type Subject, takeSubject, tasksIn } from "../src/chat/subjects.ts";
import { updateDelivery } from "../src/chat/transmit.ts";
import type { About, Turn } from "../src/chat/turn.ts";
import { Refusal } from "../src/store/refusal.ts";
import { readOwnFiles } from "./inputs.ts";

export const taskCommands: Command[] = [
  { name: "board", aliases: ["看板"], run: (turn) => turn.show(boardCard(turn.voice, turn.chat.id)) },
  {
    name: "show",
    aliases: ["查看"],
    run(turn, args) {
      const subject = takeSubject(turn, args, "show");
      turn.show(
        subject.task ? taskCard(turn.voice, subject.task) : liveCard(turn.voice, subject.requestId),
        about(subject),
      );
    },
  },
  {
    name: "comment",
    aliases: ["评论"],
    run(turn, args) {
      const subject = takeSubject(turn, args, "comment");
      commentOn(turn, subject, subject.rest);
    },
  },
  { name: "cancel", aliases: ["取消"], run: cancel },
  { name: "retry", aliases: ["重试", "再来一轮"], run: retry },
  {
    name: "accept",
    aliases: ["接受"],
    run(turn, args) {
      const subject = takeSubject(turn, args, "accept");
      const disputed = tasksIn(turn, subject).filter((task) => task.block?.kind === "rejections");
      if (disputed.length === 0) throw new Refusal("nothing_to_accept", { task: refOf(turn, subject) });
      for (const task of disputed) acceptAsItIs(turn.board, turn.actor, task.id);
    },
  },
];

function about({ requestId, task }: Subject): About {
  return { requestId, taskId: task?.id };
}

function refOf(turn: Turn, { requestId, task }: Subject): string {
  return task ? taskRef(task.id) : headingOf(turn.board, requestId).ref;
}

/** A plan's open tasks, or all of them once none is open. */
function tasksConcerned(turn: Turn, subject: Subject): Task[] {
  const tasks = tasksIn(turn, subject);
  return tasks.some(isOpen) ? tasks.filter(isOpen) : tasks;
}

export function commentOn(turn: Turn, subject: Subject, text: string): void {
  for (const task of tasksConcerned(turn, subject)) addComment(turn.board, turn.actor, task.id, text);
  turn.answer("comment.kept", { ref: refOf(turn, subject) }, about(subject));
}

/** Adds the message's files to the work, and returns their names. `isAnswer` leaves the telling to the caller. */
export function attachTo(turn: Turn, subject: Subject, isAnswer = false): string[] {
  const files = readOwnFiles(turn);
  const names = files.map((file) => file.name);
  for (const file of files) attachFile(turn.board, turn.actor, about(subject) as { requestId: number }, file);
  if (isAnswer) return names;
  const note = [turn.spelled(turn.text), ...names.map((name) => `📎 ${name}`)].filter(Boolean).join("\n");
  commentOn(turn, subject, note);
  return names;
}

function cancel(turn: Turn, args: string): void {
  const subject = takeSubject(turn, args, "cancel");
  // Last first, so that no task's end completes a review of the rest.
  for (const task of tasksConcerned(turn, subject).reverse()) cancelTask(turn.board, turn.actor, task.id, subject.rest);
  turn.answer("task.cancelled", { ref: refOf(turn, subject) }, about(subject));
}

function retry(turn: Turn, args: string): void {
  const subject = takeSubject(turn, args, "retry");
  const { board, actor } = turn;
  const blocked = tasksIn(turn, subject).filter((task) => task.status === "blocked");
  for (const task of blocked) unblockTask(board, actor, task.id, subject.rest);
  if (blocked.length === 0) {
    checkMayManage(board, actor, subject.requestId);
    const resent = resendFailed(board, subject.requestId);
    if (resent.length === 0) throw new Refusal("nothing_to_retry", { ref: refOf(turn, subject) });
    for (const row of resent) updateDelivery(board, row);
  }
  turn.answer("task.retrying", { ref: refOf(turn, subject) }, about(subject));
}
