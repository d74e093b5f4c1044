import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { personAssigned, planRef, taskRef } from "../../src/board/ids.ts";
import { headingOf, planOf } from "../../src/board/requests.ts";
import { completeAsPerson } from "../../src/board/runs/manual-runs.ts";
import { unblockTask } from "../../src/board/tasks/blocks.ts";
import type { Task } from "../../src/board/tasks/tasks.ts";
import { findTask, isOpen } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import { taskPromptFor } from "../../src/chat/notices/task-prompts.ts";
import { findView } from "../../src/chat/outbound/outbox.ts";
import { promptsAwaiting } from "../../src/chat/situation/open-prompts.ts";
import type { Pending } from "../../src/chat/situation/pending.ts";
import type { Subject } from "../../src/chat/situation/subjects.ts";
import { takeSubject, tasksIn } from "../../src/chat/situation/subjects.ts";
import { personsWork } from "../../src/crew/hand-in/hand-in.ts";
import { resume } from "../../src/verbs/plan.ts";
import { ownWords } from "../inputs/inputs.ts";
import { withMaterial } from "../inputs/material.ts";
import { runVerb } from "../verbs.ts";
import { withAttachments } from "./tasks.ts";

// Answers to what the crew has asked of a person.

export const answerCommand: Command = {
  name: "answer",
  aliases: ["回答"],
  guide: "ID TEXT: answers an agent's question or a plan's blocker, and the work goes on. Only for a real answer",
  inWords: "run",
  withoutSlash: "reply",
  run: answer,
};

export const submitCommand: Command = {
  name: "submit",
  aliases: ["交稿"],
  guide: "ID TEXT: the speaker hands in a task assigned to them, with the message's files. Only once it is done",
  inWords: "run",
  withoutSlash: "reply",
  run: submit,
};

function answer(ctx: MessageContext, args: string): void {
  const { board, actor } = ctx;
  const { rest, ...subject } = subjectAsking(ctx, args, "answer", ["question", "blocker"]);
  const plan = planOf(board, subject.requestId);
  const [task, another] = tasksIn(ctx, subject).filter(({ block }) => block && block.kind !== "manual");
  const ref = task
    ? taskRef(task.id)
    : subject.task
      ? taskRef(subject.task.id)
      : headingOf(board, subject.requestId).ref;
  const isForPlan = plan?.blocker && !subject.task;
  if (!isForPlan && (!task || wasAskedSince(ctx, task))) throw new Refusal("nothing_to_answer", { ref });
  if (!isForPlan && another) throw new Refusal("which_task", { command: "answer" });
  const words = withAttachments(ctx, { ...subject, task }, rest || ownWords(ctx));
  if (words === "") throw new Refusal("answer_needs_words", { ref });
  if (isForPlan) runVerb(ctx, resume, [`--answer=${words}`, planRef(plan.id)], { requestId: plan.requestId });
  else if (task) {
    unblockTask(board, actor, task.id, words);
    ctx.answer("question.took_answer", { ref }, { requestId: task.requestId, taskId: task.id });
  }
}

/** A late message, or an old button, must not answer a question that its writer never saw. */
function wasAskedSince({ board, message }: MessageContext, task: Task): boolean {
  const prompt = taskPromptFor(board, task);
  return ((prompt && findView(board, prompt.view)?.shownAt) ?? 0) > message.writtenAt;
}

function submit(ctx: MessageContext, args: string): void {
  const { board, actor } = ctx;
  const { rest, ...subject } = subjectAsking(ctx, args, "submit", ["assignment"]);
  const [task, another] = subject.task
    ? [subject.task]
    : tasksIn(ctx, subject).filter((one) => isOpen(one) && personAssigned(one.assignee) === actor.id);
  if (!task || another) throw new Refusal("which_task", { command: "submit" });
  const ref = taskRef(task.id);
  const { words, files } = withMaterial(ctx, "");
  const text = rest || ownWords(ctx) || (files.length === 0 ? words : "");
  if (text === "" && files.length === 0) throw new Refusal("submit_needs_work", { ref });
  completeAsPerson(board, actor, task.id, personsWork(board, task, text, files));
  ctx.answer("task.handed_in", { ref }, { requestId: task.requestId, taskId: task.id });
}

/** With no id and no quote, the one prompt of these kinds that waits for the speaker. */
function subjectAsking(
  ctx: MessageContext,
  args: string,
  command: string,
  kinds: Pending["kind"][],
): Subject & { rest: string } {
  const asked = takeRef(args).ref ? [] : promptsAwaiting(ctx).filter(({ kind }) => kinds.includes(kind));
  const [only, another] = asked;
  if (another) {
    const list = asked
      .map(({ ref, row }) => `${ref} ${oneLine(findTask(ctx.board, row.taskId ?? 0)?.title ?? "", 30)}`)
      .reverse();
    throw new Refusal("which_work", { command, list: list.join("\n"), ref: another.ref });
  }
  return takeSubject(ctx, only ? `${only.ref} ${args}` : args, command);
}
