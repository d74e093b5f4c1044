import { Refusal } from "../../src/base/refusal.ts";
import { taskRef } from "../../src/board/ids.ts";
import { headingOf } from "../../src/board/requests.ts";
import { attachFile } from "../../src/board/tasks/attachments.ts";
import { acceptAsItIs } from "../../src/board/tasks/blocks.ts";
import { liveCard } from "../../src/chat/cards/live.ts";
import { boardCard, taskCard } from "../../src/chat/cards/task.ts";
import type { About, MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { type Subject, takeSubject, tasksIn } from "../../src/chat/situation/subjects.ts";
import { cancel, comment, retry } from "../../src/verbs/kanban/steering.ts";
import type { Verb } from "../../src/verbs/verb.ts";
import { bringsFiles, readOwnFiles } from "../inputs/inputs.ts";
import { namingFiles } from "../inputs/material.ts";
import { runVerb } from "../verbs.ts";

export const taskCommands: Command[] = [
  {
    name: "board",
    aliases: ["看板"],
    guide: ": shows the chat's tasks, and each person's to-dos",
    inWords: "run",
    hasNoFreeText: true,
    run: (ctx) => ctx.show(boardCard(ctx.chatText, ctx.chat.id)),
  },
  {
    name: "show",
    aliases: ["查看"],
    guide: "ID: shows one task or plan",
    inWords: "run",
    hasNoFreeText: true,
    run(ctx, args) {
      const subject = takeSubject(ctx, args, "show");
      ctx.show(
        subject.task ? taskCard(ctx.chatText, subject.task) : liveCard(ctx.chatText, subject.requestId),
        about(subject),
      );
    },
  },
  {
    ...shorthand(comment, ["评论"]),
    guide: "ID TEXT: adds to work under way; its agent or person hears it",
    inWords: "run",
  },
  {
    ...shorthand(cancel, ["取消", "取消任务"]),
    guide: "ID: cancels a task or a plan",
    inWords: "offer",
    withoutSlash: "id",
    hasNoFreeText: true,
  },
  {
    ...shorthand(retry, ["重试", "再来一轮"]),
    guide: "ID [TEXT]: sets a blocked or cancelled task going, or sends again what failed to send",
    inWords: "run",
  },
  {
    name: "accept",
    aliases: ["接受", "就用这版"],
    guide: "ID: takes work that the reviewer agent keeps sending back, as it is",
    inWords: "offer",
    hasNoFreeText: true,
    run(ctx, args) {
      const subject = takeSubject(ctx, args, "accept");
      const disputed = tasksIn(ctx, subject).filter((task) => task.block?.kind === "rejections");
      if (disputed.length === 0) throw new Refusal("nothing_to_accept", { task: refOf(ctx, subject) });
      for (const task of disputed) acceptAsItIs(ctx.board, ctx.actor, task.id);
    },
  },
];

/** A verb as a command of its own, which takes its task from the quoted card when none is named. */
function shorthand(verb: Verb, aliases: string[]): Omit<Command, "guide" | "inWords"> {
  return {
    name: verb.name,
    aliases,
    run(ctx, args) {
      const subject = takeSubject(ctx, args, verb.name);
      const hasFiles = verb !== cancel && bringsFiles(ctx);
      runOn(ctx, verb, subject, hasFiles ? withAttachments(ctx, subject, subject.rest) : subject.rest);
    },
  };
}

function runOn(ctx: MessageContext, verb: Verb, subject: Subject, words: string): void {
  runVerb(ctx, verb, ["--", refOf(ctx, subject), words], about(subject));
}

function about({ requestId, task }: Subject): About & { requestId: number; taskId?: number } {
  return { requestId, taskId: task?.id };
}

function refOf(ctx: MessageContext, { requestId, task }: Subject): string {
  return task ? taskRef(task.id) : headingOf(ctx.board, requestId).ref;
}

export function commentOn(ctx: MessageContext, subject: Subject, text: string): void {
  runOn(ctx, comment, subject, text);
}

/** Adds the message's files to the work, and returns its words with the files named after them. */
export function withAttachments(ctx: MessageContext, subject: Subject, words: string): string {
  const files = readOwnFiles(ctx);
  for (const file of files) attachFile(ctx.board, ctx.actor, about(subject), file);
  return namingFiles([words], files);
}
