import { posix } from "node:path";
import { Refusal } from "../../src/base/refusal.ts";
import type { Actor } from "../../src/board/board.ts";
import { taskRef } from "../../src/board/ids.ts";
import { checkMayManage } from "../../src/board/permissions.ts";
import { headingOf, requestsStartedBy } from "../../src/board/requests.ts";
import { needsReview, needsSignature } from "../../src/board/review/gate.ts";
import { roundsOf } from "../../src/board/review/rounds.ts";
import { replaceWork } from "../../src/board/review/tweaks.ts";
import { currentVersion, deliverables, type Version, type Work } from "../../src/board/review/versions.ts";
import { hasLiveChild } from "../../src/board/tasks/graph.ts";
import { getTask, isAbandoned, isHandedIn, type Task } from "../../src/board/tasks/tasks.ts";
import type { ChatContext, MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import { canShow } from "../../src/chat/outbound/pictures.ts";
import { roundsNamed } from "../../src/chat/situation/round-lookup.ts";
import { type Subject, takeSubject, tasksIn } from "../../src/chat/situation/subjects.ts";
import { personsWork } from "../../src/crew/hand-in/hand-in.ts";
import type { StoredFile } from "../../src/store/files.ts";
import { type Inputs, readInputs, readOwnFiles } from "../inputs/inputs.ts";

export const replaceCommand: Command = {
  name: "replace",
  aliases: ["定稿"],
  guide: "ID: makes a person's file the work's next version, as it is",
  inWords: "run",
  withoutSlash: "reply",
  run: replace,
};

/** Review files are named `name.v2.ext`, and a download or an editor may add `(1)`. */
const VERSION_MARK = /\.v\d+(?: ?[(（]\d+[)）])?(?=\.\w+$)/i;

function replace(ctx: MessageContext, args: string): void {
  const { rest, ...subject } = takeShownPrivately(ctx, args) ?? takeSubject(ctx, args, "replace");
  const { files, quotedFrom } = broughtBy(ctx, subject);
  const isQuoted = quotedFrom !== undefined && readOwnFiles(ctx).length === 0;
  const author: Actor = isQuoted ? { kind: "person", id: quotedFrom } : ctx.actor;
  const note = rest.replace(/\[[^\]]{0,200}\]\(https?:[^)]+\)|https?:\/\/\S+/g, "").trim();
  const { task, answer } = takeOwnVersion(ctx, subject, files, author, note);
  ctx.tell(answer, { requestId: task.requestId, taskId: task.id });
}

/** A reviewer outside the group knows the work only from the card that came to their direct chat. */
function takeShownPrivately(ctx: MessageContext, args: string): (Subject & { rest: string }) | undefined {
  const { board, actor, chat } = ctx;
  const { ref, rest } = takeRef(args);
  const round = ref && chat.isDirect ? roundsNamed(ctx, ref, "approve").rounds.at(-1) : undefined;
  if (!round || round.chatId === chat.id) return undefined;
  const task = ref?.kind === "task" ? getTask(board, ref.id) : undefined;
  const { requestId } = task ?? round;
  checkMayManage(board, actor, requestId);
  return { requestId, task, rest: ctx.spelled(rest) };
}

export function takeOwnVersion(
  ctx: ChatContext,
  subject: Subject,
  files: StoredFile[],
  author: Actor,
  note: string = "",
): { task: Task; answer: string } {
  const { board, actor, chatText } = ctx;
  const before = lastStepOf(ctx, subject);
  const ref = taskRef(before.id);
  const empty = files.find(({ size }) => size === 0);
  if (empty) throw new Refusal("empty_file", { name: empty.name });
  if (files.length === 0) throw new Refusal("replace_needs_file", { ref });
  const current = currentVersion(board, before);
  // Said twice, it would void the signatures that the first has gathered.
  const isRepeat = current?.isVerbatim && files.every((file) => current.files.some(({ hash }) => hash === file.hash));
  if (isRepeat && isHandedIn(before)) throw new Refusal("already_own_version", { ref });
  const named = files.map((file) => ({ ...file, name: file.name.replace(VERSION_MARK, "") }));
  const work = withTheRest(personsWork(board, before, note, named), current);
  const task = replaceWork(board, actor, before.id, work, author);
  const outcome = !needsReview(task) ? "handed_on" : needsSignature(board, task) ? "to_sign" : "unsigned";
  return { task, answer: chatText.text(`draft.replaced.${outcome}`, { ref }) };
}

/**
 * A file takes the place of every form of the same piece (`正文.docx` or `正文-改.docx` of `正文.md` and `正文.html`),
 * which would be out of date. One with a new name takes the place of all the pictures, or of all that is no picture.
 */
function withTheRest(own: Work, before: Version | undefined): Work {
  const stem = ({ name }: StoredFile): string => posix.parse(name).name;
  const old = before ? deliverables(before) : [];
  const replaces = (file: StoredFile, other: StoredFile): boolean => {
    const isAlike = (one: StoredFile): boolean => canShow(one) === canShow(file);
    const kin = old.filter((one) => stem(one) === stem(file) || (isAlike(one) && stem(file).startsWith(stem(one))));
    const [piece] = kin.map(stem).sort((a, b) => b.length - a.length);
    return piece === undefined ? isAlike(other) : stem(other) === piece;
  };
  return { ...own, files: [...own.files, ...old.filter((other) => !own.files.some((file) => replaces(file, other)))] };
}

/** Here a quoted card only says which work is meant, and does not stand for that work's files. */
export function broughtBy(ctx: MessageContext, { requestId }: Subject): Inputs {
  // Every message of the work's own thread points at its brief.
  const { threadId } = ctx.message;
  if (
    threadId !== null &&
    requestsStartedBy(ctx.board, ctx.chat.id, ctx.message.quotedId, threadId).includes(requestId)
  )
    return { quotedText: "", files: readOwnFiles(ctx) };
  const quoted = ctx.quoted();
  if (quoted?.content.type !== "card") return readInputs(ctx);
  const shown = roundsOf(ctx.board, quoted.requestId ?? 0).flatMap(({ files }) => files);
  if (shown.length === 0) return { quotedText: "", files: readOwnFiles(ctx) };
  return {
    quotedText: "",
    files: readInputs(ctx).files.filter((file) => !shown.some(({ hash }) => hash === file.hash)),
  };
}

function lastStepOf(ctx: ChatContext, subject: Subject): Task {
  if (subject.task) return subject.task;
  const live = tasksIn(ctx, subject).filter((task) => !isAbandoned(task));
  const [only, another] = live.filter((task) => task.isFinal ?? !hasLiveChild(ctx.board, task.id));
  if (only && !another) return only;
  throw new Refusal("replace_which", {
    ref: headingOf(ctx.board, subject.requestId).ref,
    tasks: live.map(({ id }) => taskRef(id)),
  });
}
