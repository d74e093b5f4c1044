import { Refusal } from "../../src/base/refusal.ts";
import { taskRef } from "../../src/board/ids.ts";
import { headingOf } from "../../src/board/requests.ts";
import { attachFile } from "../../src/board/tasks/attachments.ts";
import { acceptAsItIs } from "../../src/board/tasks/blocks.ts";
import { liveCard } from "../../src/chat/cards/live.ts";
import { boardCard, taskCard } from "../../src/chat/cards/task.ts";
import type { About, Turn } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { type Subject, takeSubject, tasksIn } from "../../src/chat/situation/subjects.ts";
import { cancel, comment, retry } from "../../src/verbs/kanban/steering.ts";
import type { Verb } from "../../src/verbs/verb.ts";
import { readOwnFiles } from "../inputs/inputs.ts";
import { namingFiles } from "../inputs/material.ts";
import { runVerb } from "./kanban.ts";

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
  shorthand(comment, ["评论"]),
  { ...shorthand(cancel, ["取消", "取消任务"]), isDrastic: true },
  shorthand(retry, ["重试", "再来一轮"]),
  {
    name: "accept",
    aliases: ["接受", "就用这版"],
    run(turn, args) {
      const subject = takeSubject(turn, args, "accept");
      const disputed = tasksIn(turn, subject).filter((task) => task.block?.kind === "rejections");
      if (disputed.length === 0) throw new Refusal("nothing_to_accept", { task: refOf(turn, subject) });
      for (const task of disputed) acceptAsItIs(turn.board, turn.actor, task.id);
    },
  },
];

/** A verb as a command of its own, which takes its task from the quoted card when none is named. */
function shorthand(verb: Verb, aliases: string[]): Command {
  return {
    name: verb.name,
    aliases,
    run(turn, args) {
      const subject = takeSubject(turn, args, verb.name);
      const hasFiles = verb !== cancel && turn.message.resources.length > 0;
      runOn(turn, verb, subject, hasFiles ? withAttachments(turn, subject, subject.rest) : subject.rest);
    },
  };
}

function runOn(turn: Turn, verb: Verb, subject: Subject, words: string): void {
  runVerb(turn, verb, ["--", refOf(turn, subject), words], about(subject));
}

function about({ requestId, task }: Subject): About & { requestId: number; taskId?: number } {
  return { requestId, taskId: task?.id };
}

function refOf(turn: Turn, { requestId, task }: Subject): string {
  return task ? taskRef(task.id) : headingOf(turn.board, requestId).ref;
}

export function commentOn(turn: Turn, subject: Subject, text: string): void {
  runOn(turn, comment, subject, text);
}

/** Adds the message's files to the work, and returns its words with the files named after them. */
export function withAttachments(turn: Turn, subject: Subject, words: string = turn.spelled(turn.text)): string {
  const files = readOwnFiles(turn);
  for (const file of files) attachFile(turn.board, turn.actor, about(subject), file);
  return namingFiles([words], files);
}
