import { posix } from "node:path";
import { attachFile } from "../src/board/attachments.ts";
import { addComment } from "../src/board/comments.ts";
import { hasLiveChild } from "../src/board/graph.ts";
import { taskRef } from "../src/board/ids.ts";
import { replaceWork } from "../src/board/redraft.ts";
import { headingOf, requestsStartedBy } from "../src/board/requests.ts";
import { roundsOf } from "../src/board/rounds.ts";
import { isAbandoned, isOpen, type Task } from "../src/board/tasks.ts";
import { currentVersion, deliverables, type Version, type Work } from "../src/board/versions.ts";
import type { Command } from "../src/chat/command.ts";
import { canShow } from "../src/chat/pictures.ts";
import { type Subject, takeSubject, tasksIn } from "../src/chat/subjects.ts";
import type { Turn } from "../src/chat/turn.ts";
import { personsWork } from "../src/crew/hand-in.ts";
import type { StoredFile } from "../src/store/files.ts";
import { Refusal } from "../src/store/refusal.ts";
import { type Inputs, readInputs, readOwnFiles } from "./inputs.ts";
import { offerTweak } from "./tweaks.ts";

// What people bring to work that has begun: their own version of it, or more material.

export const replaceCommand: Command = { name: "replace", aliases: ["定稿"], isReply: true, run: replace };
export const attachCommand: Command = { name: "attach", aliases: ["补充"], isReply: true, run: attach };

/** Review files are named `name.v2.ext`, and a download or an editor may add `(1)`. */
const VERSION_MARK = /\.v\d+(?: ?[(（]\d+[)）])?(?=\.\w+$)/i;

function replace(turn: Turn, args: string): void {
  const { rest, ...subject } = takeSubject(turn, args, "replace");
  const task = lastStepOf(turn, subject);
  const ref = taskRef(task.id);
  const { files, quotedFrom } = broughtBy(turn, subject);
  const empty = files.find(({ size }) => size === 0);
  if (empty) throw new Refusal("empty_file", { name: empty.name });
  if (files.length === 0) throw new Refusal("replace_needs_file", { ref });
  const named = files.map((file) => ({ ...file, name: file.name.replace(VERSION_MARK, "") }));
  const author = quotedFrom ? ({ kind: "person", id: quotedFrom } as const) : turn.actor;
  const note = rest.replace(/\[[^\]]{0,200}\]\(https?:[^)]+\)|https?:\/\/\S+/g, "").trim();
  replaceWork(
    turn.board,
    turn.actor,
    task.id,
    withTheRest(personsWork(turn.board, task, note, named), currentVersion(turn.board, task)),
    author,
  );
  turn.answer("draft.replaced", { ref }, { requestId: task.requestId, taskId: task.id });
}

/**
 * A file takes the place of every form of the same piece (`正文.docx` of `正文.md` and `正文.html`), which would be out
 * of date. One with a new name takes the place of all the pictures, or of all that is no picture.
 */
function withTheRest(own: Work, before: Version | undefined): Work {
  const stem = ({ name }: StoredFile): string => posix.parse(name).name;
  const old = before ? deliverables(before) : [];
  const replaces = (file: StoredFile, other: StoredFile): boolean =>
    old.some((one) => stem(one) === stem(file)) ? stem(other) === stem(file) : canShow(other) === canShow(file);
  return { ...own, files: [...own.files, ...old.filter((other) => !own.files.some((file) => replaces(file, other)))] };
}

/** Here a quoted card only says which work is meant, and does not stand for that work's files. */
function broughtBy(turn: Turn, { requestId }: Subject): Inputs {
  // Every message of the work's own thread points at its brief.
  const { threadId } = turn.message;
  if (
    threadId !== null &&
    requestsStartedBy(turn.board, turn.chat.id, turn.message.quotedId, threadId).includes(requestId)
  )
    return { quotedText: "", files: readOwnFiles(turn) };
  const quoted = turn.quoted();
  if (quoted?.content.type !== "card") return readInputs(turn);
  const shown = roundsOf(turn.board, quoted.requestId ?? 0).flatMap(({ files }) => files);
  if (shown.length === 0) return { quotedText: "", files: readOwnFiles(turn) };
  return {
    quotedText: "",
    files: readInputs(turn).files.filter((file) => !shown.some(({ hash }) => hash === file.hash)),
  };
}

function lastStepOf(turn: Turn, subject: Subject): Task {
  if (subject.task) return subject.task;
  const live = tasksIn(turn, subject).filter((task) => !isAbandoned(task));
  const [only, another] = live.filter((task) => task.isFinal ?? !hasLiveChild(turn.board, task.id));
  if (only && !another) return only;
  throw new Refusal("replace_which", {
    ref: headingOf(turn.board, subject.requestId).ref,
    tasks: live.map(({ id }) => taskRef(id)),
  });
}

function attach(turn: Turn, args: string): void {
  const { board, actor } = turn;
  const { rest, ...subject } = takeSubject(turn, args, "attach");
  const { requestId, task } = subject;
  const ref = task ? taskRef(task.id) : headingOf(board, requestId).ref;
  const { quotedText, files } = broughtBy(turn, subject);
  const words = [rest, quotedText, ...files.map(({ name }) => `📎 ${name}`)].filter(Boolean).join("\n");
  if (words === "") throw new Refusal("attach_needs_something", { ref });
  const tasks = tasksIn(turn, subject).filter((one) => !isAbandoned(one));
  if (tasks.length === 0) throw new Refusal("wrong_status", { task: ref, status: "cancelled" });
  for (const file of files) attachFile(board, actor, { requestId, taskId: task?.id }, file);
  const listening = tasks.filter((one) => isOpen(one) && one.phase !== "human_review");
  for (const { id } of listening.length > 0 ? listening : tasks) addComment(board, actor, id, words);
  const round = roundsOf(board, requestId).at(-1);
  if (listening.length > 0 || !round) turn.answer("draft.attached", { ref }, { requestId, taskId: task?.id });
  else offerTweak(turn, round, "draft.attached_late", `${turn.voice.text("draft.use_material")}\n${words}`, task?.id);
}
