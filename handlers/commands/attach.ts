import { Refusal } from "../../src/base/refusal.ts";
import { taskRef } from "../../src/board/ids.ts";
import { headingOf } from "../../src/board/requests.ts";
import { seriesOf } from "../../src/board/review/rounds.ts";
import { attachFile } from "../../src/board/tasks/attachments.ts";
import { unblockTask } from "../../src/board/tasks/blocks.ts";
import { addComment } from "../../src/board/tasks/comments.ts";
import { isAbandoned, isHandedIn } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import type { Subject } from "../../src/chat/situation/subjects.ts";
import { takeSubject, tasksIn } from "../../src/chat/situation/subjects.ts";
import { namingFiles } from "../inputs/material.ts";
import { offerTweak, offerTweakOf } from "../review/offers.ts";
import { broughtBy } from "../review/own-versions.ts";

export const attachCommand: Command = {
  name: "attach",
  aliases: ["补充"],
  guide: "ID [TEXT]: gives files to work under way",
  inWords: "run",
  withoutSlash: "reply",
  run: attach,
};

function attach(ctx: MessageContext, args: string): void {
  const { board, actor } = ctx;
  const { rest, ...subject } = takeSubject(ctx, args, "attach");
  const { requestId, task } = subject;
  const ref = task ? taskRef(task.id) : headingOf(board, requestId).ref;
  const { quotedText, files } = broughtBy(ctx, subject);
  const words = namingFiles([rest, quotedText], files);
  if (words === "") throw new Refusal("attach_needs_something", { ref });
  const tasks = tasksIn(ctx, subject).filter((one) => !isAbandoned(one));
  if (tasks.length === 0) throw new Refusal("wrong_status", { task: ref, status: "cancelled" });
  for (const file of files) attachFile(board, actor, { requestId, taskId: task?.id }, file);
  // Material is very often what the agent's question asked for.
  if (task?.block?.kind === "question") {
    unblockTask(board, actor, task.id, words);
    ctx.answer("draft.attached", { ref }, { requestId, taskId: task.id });
    return;
  }
  const listening = tasks.filter((one) => !isHandedIn(one));
  for (const { id } of listening.length > 0 ? listening : tasks) addComment(board, actor, id, words);
  if (listening.length === 0) offerLate(ctx, subject, ref, words);
  else {
    const blocked = listening.find(({ block }) => block);
    const key = blocked ? "comment.kept_still_blocked" : "draft.attached";
    ctx.answer(key, { ref: blocked ? taskRef(blocked.id) : ref }, { requestId, taskId: task?.id });
  }
}

/** The author's run has ended, so the material can be used only by a tweak. */
function offerLate(ctx: MessageContext, { requestId, task }: Subject, ref: string, words: string): void {
  const text = `${ctx.chatText.text("draft.use_material")}\n${words}`;
  const round = seriesOf(ctx.board, { requestId, taskId: null }).at(-1);
  if (task) offerTweakOf(ctx, task, "draft.attached_late", text);
  else if (round) offerTweak(ctx, round, "draft.attached_late", text);
  else ctx.answer("draft.attached", { ref }, { requestId });
}
