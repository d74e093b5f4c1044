import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { personAssigned, taskRef } from "../../src/board/ids.ts";
import { getRequest } from "../../src/board/requests.ts";
import { getRound, roundHeading } from "../../src/board/review/rounds.ts";
import { assignTask } from "../../src/board/tasks/edit.ts";
import { findTask, isOpen, type Task, tasksOf } from "../../src/board/tasks/tasks.ts";
import { setDeadline } from "../../src/board/todos/deadlines.ts";
import { closeTodo, countWaitingTodos, waitingTodos } from "../../src/board/todos/todos.ts";
import { isWithdrawn, MOST_OFFERED, type Offer, offerCard, repeatsIn } from "../../src/chat/cards/todo-offer.ts";
import { type Call, TODOS_PER_CARD } from "../../src/chat/cards/todos.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { type Ref, takeRef, trimSeparators } from "../../src/chat/language/parse.ts";
import { readDone } from "../../src/chat/language/vocabulary.ts";
import { promptsAwaiting } from "../../src/chat/situation/open-prompts.ts";
import { requestsInContext, subjectNamed, tasksIn } from "../../src/chat/situation/subjects.ts";
import { todosInRound } from "../../src/chat/todos/minutes.ts";
import { makeTodos, offerOn, type Place, roundOfferView } from "../../src/chat/todos/offers.ts";
import { postTodos, tasksShownOn } from "../../src/chat/todos/posting.ts";
import { dueFrom } from "../../src/verbs/values.ts";
import { readInputs } from "../inputs/inputs.ts";
import { nameOwner } from "./buttons.ts";
import { People, readTyped, readWritten, SPEAKER, splitAtDue, WHO_IS } from "./reading.ts";

export const todoCommand: Command = {
  name: "todo",
  aliases: ["待办", "待辦"],
  guide:
    "@NAME TEXT [--due WHEN]: a person's to-do, not reviewed. Put several on a line each. /todo ID [@NAME] [--due WHEN] changes one",
  inWords: "run",
  // `待办@小王 …` has no space to mark it as a command.
  phrase: (text) => /^待办([@＠].*)$/s.exec(text)?.[1],
  run: todo,
};

export const doneCommand: Command = {
  name: "done",
  aliases: ["完成"],
  guide: "ID: closes a to-do that is done",
  inWords: "run",
  withoutSlash: "never",
  run: done,
};

const CHANGE = /^(?:改期?|延期?|推迟|提前|挪|换|转交?|交)[到至成为给]\s*|^(?:move\s+)?to\s+/i;

function todo(ctx: MessageContext, args: string): void {
  const { ref, rest } = takeRef(args);
  const isUnderCard = ctx.quoted()?.purpose === "todos" && (splitAtDue(args)[0] === "" || CHANGE.test(args));
  if (ctx.message.roundId) offerMinutes(ctx, ctx.message.roundId);
  else if (args === "") list(ctx);
  else if (ref || isUnderCard) change(ctx, ref, rest);
  else if (!answerWhoIs(ctx, args)) give(ctx, args);
}

function placeOf({ chat, message }: MessageContext): Place {
  return { chatId: chat.id, messageId: message.id, threadId: message.threadId };
}

/** What a person types is made at once. Several that the planner drew from their words are only offered. */
function give(ctx: MessageContext, args: string): void {
  const people = new People(ctx);
  const typed = readTyped(ctx, args, people);
  // 这个 is whatever the message quotes.
  const quoted = ctx.message.threadId === null && !ctx.quoted() ? readInputs(ctx).quotedText : "";
  const items = typed.map((item) => ({ ...item, text: item.text || oneLine(quoted, 60) }));
  if (items.some(({ text }) => text === "")) throw new Refusal("todo_usage");
  if (ctx.chat.isDirect && items.some(({ owner }) => !owner)) throw new Refusal("person_needs_group");
  const isAccepted = !ctx.message.act || items.length === 1;
  const body = quoted && ctx.chatText.text("task.quoted", { text: quoted });
  const offer = { items, requester: ctx.actor.id, isAccepted, body, lacksMembers: people.isUnlisted };
  const isShown = showOffer(ctx, offer, `todo_offer:${ctx.message.id}:${ctx.message.act?.id ?? 0}`);
  if (isShown && ctx.message.act) ctx.answer("offer.see_card");
}

function offerMinutes(ctx: MessageContext, roundId: number): void {
  const { board, chat, chatText } = ctx;
  const round = getRound(board, roundId);
  const people = new People(ctx);
  const { createdAt } = getRequest(board, round.requestId);
  const written = todosInRound(board, round).slice(0, MOST_OFFERED + 1);
  const all = written.flatMap((one) => readWritten(ctx, one, createdAt, people));
  const items = all.filter(({ owner }) => owner || !chat.isDirect);
  const body = chatText.text("todo.from", { ...roundHeading(board, round) });
  const offer = { items, requester: ctx.actor.id, isAccepted: false, body, roundId, lacksMembers: people.isUnlisted };
  // A list that names nobody here is about other people, or is no list of people at all.
  const isForThisChat = people.isUnlisted || items.some(({ choices }) => choices.length > 0);
  if (isForThisChat && !isWithdrawn(board, offer)) showOffer(ctx, offer, roundOfferView(roundId));
}

/** False if nothing was left to ask. */
function showOffer(ctx: MessageContext, proposed: Offer, view: string): boolean {
  if (proposed.items.length > MOST_OFFERED) throw new Refusal("too_many_todos", { limit: MOST_OFFERED });
  const offer = makeTodos(ctx.chatText, proposed, placeOf(ctx));
  if (offer.items.every(({ taskId }) => taskId)) {
    const tasks = repeatsIn(offer);
    if (tasks.length > 0) ctx.answer("offer.repeats", { tasks });
    return false;
  }
  const addressee = offer.items.some(({ owner }) => !owner) ? offer.requester : undefined;
  ctx.show(offerCard(ctx.chatText, offer, view), { purpose: "todo_offer", view, memo: offer, addressee });
  return true;
}

/** False unless an offer asks who someone is, and the words say so. */
function answerWhoIs(ctx: MessageContext, args: string): boolean {
  const row = promptsAwaiting(ctx).find(({ kind }) => kind === "todo_owner")?.row;
  const [, name, person] = WHO_IS.exec(args) ?? [];
  const unowned = row ? offerOn(row).items.filter(({ owner }) => owner === undefined) : [];
  const item = name ? unowned.find(({ who }) => who === name) : unowned[0];
  if (!row || !item || !person) return false;
  const owner = SPEAKER.test(person) ? ctx.actor.id : new People(ctx).mentionedIn(person)[0]?.owner;
  nameOwner(ctx, row, offerOn(row).items.indexOf(item), owner ?? null, placeOf(ctx));
  return true;
}

function list(ctx: MessageContext): void {
  const tasks = waitingTodos(ctx.board, ctx.chat.id, TODOS_PER_CARD);
  const more = countWaitingTodos(ctx.board, ctx.chat.id) - tasks.length;
  if (tasks.length === 0) ctx.answer("todo.none");
  showTasks(ctx, tasks, "listed");
  if (more > 0) ctx.answer("todo.more", { count: more });
}

function showTasks(ctx: MessageContext, tasks: Task[], reason: Call["reason"]): void {
  const calls = tasks.map(({ id }) => ({ taskId: id, reason }));
  postTodos(ctx.chatText, { chatId: ctx.chat.id, replyTo: ctx.message.id }, calls);
}

function change(ctx: MessageContext, ref: Ref | undefined, args: string): void {
  const { board, actor, services, chatText } = ctx;
  const [task, another] = ref ? tasksNamed(ctx, ref) : todosInSight(ctx);
  if (!task || another) throw new Refusal("which_task", { command: "todo" });
  const [words, flagged] = splitAtDue(args);
  const people = new People(ctx);
  const bare = words.replace(CHANGE, "");
  const { owners, rest } = bare === "" ? { owners: [], rest: "" } : people.leading(bare);
  const when = flagged ?? (rest.replace(CHANGE, "") || undefined);
  const [named, second] = owners;
  if (second || (flagged !== undefined && rest !== "") || (!named && when === undefined))
    throw new Refusal("todo_change_usage", { ref: taskRef(task.id) });
  if (named && !named.owner) throw new Refusal("todo_owner_unclear", { name: named.who, ref: taskRef(task.id) });
  const deadline = when === undefined ? undefined : dueFrom({ ...services, locale: chatText.locale }, when);
  if (deadline !== undefined) setDeadline(board, actor, task.id, deadline);
  if (named) assignTask(board, actor, task.id, `@${named.owner}`);
  // A person's task in its own chat gets a card that says so.
  const isSame = (deadline === undefined || deadline?.at === task.deadline?.at) && !named;
  if (isSame || !task.isTodo || task.chatId !== ctx.chat.id || `@${named?.owner}` === task.assignee)
    ctx.answer("kanban.edited", { task: taskRef(task.id) });
}

function done(ctx: MessageContext, args: string): void {
  const { board, actor, chatText } = ctx;
  const { refs, rest } = takeRefs(args);
  const tasks = refs.length > 0 ? refs.flatMap((ref) => tasksNamed(ctx, ref)) : todosInSight(ctx);
  if (tasks.length === 0) throw new Refusal("no_todo_to_close");
  if (refs.length === 0 && tasks.length > 1) {
    showTasks(ctx, tasks, "which");
    return;
  }
  for (const task of tasks) {
    if (!task.isTodo) throw new Refusal("not_a_todo", { ref: taskRef(task.id) });
    closeTodo(board, actor, task.id, ctx.spelled(rest) || chatText.text("status.done"));
  }
  const [{ id, title, requestId, chatId }] = tasks as [Task];
  if (tasks.length > 1) ctx.answer("todo.closed", { ref: tasks.map((task) => taskRef(task.id)) });
  else {
    const about = chatId === ctx.chat.id ? { requestId, taskId: id } : undefined;
    ctx.answer("todo.closed", { ref: `${taskRef(id)} ${oneLine(title, 30)}` }, about);
  }
}

function takeRefs(text: string): { refs: Ref[]; rest: string } {
  const { ref, rest } = takeRef(text);
  const more = ref && takeRefs(rest.replace(/^(?:和|and\b)/, ""));
  return ref && more ? { refs: [ref, ...more.refs], rest: more.rest } : { refs: [], rest: trimSeparators(rest) };
}

/** A direct chat's `/mine` lists its person's to-dos of every group, so there they can be named too. */
function tasksNamed(ctx: MessageContext, ref: Ref): Task[] {
  const task = ref.kind === "task" && ctx.chat.isDirect ? findTask(ctx.board, ref.id) : undefined;
  return task?.isTodo && isOwner(ctx, task) ? [task] : tasksIn(ctx, subjectNamed(ctx, ref));
}

function isOwner({ actor }: MessageContext, { assignee }: Task): boolean {
  return personAssigned(assignee) === actor.id;
}

/** The open to-dos that words with no id may be about: those quoted or of the thread, else the speaker's here. */
function todosInSight(ctx: MessageContext): Task[] {
  const { board, chat, actor, message } = ctx;
  const row = ctx.quoted();
  const near =
    row?.purpose === "todos" ? tasksShownOn(board, row) : requestsInContext(ctx).flatMap((id) => tasksOf(board, id));
  const open = near.filter((task) => task.isTodo && isOpen(task));
  const own = open.filter((task) => isOwner(ctx, task));
  // Among people, only the owner's word closes a to-do.
  if (message.quotedId !== null) return own.length > 0 || (message.threadId !== null && !ctx.isAddressed) ? own : open;
  return ctx.isAddressed ? waitingTodos(board, chat.id, TODOS_PER_CARD, actor.id) : [];
}

/** The arguments for `/done`, if the message says in a word that a to-do is done: 搞定, `T5 做完了`, `完成 T5`. */
export function todoClosedBy(ctx: MessageContext): string | undefined {
  const ids = readDone(ctx.text);
  if (ids === undefined) return undefined;
  const { refs } = takeRefs(ids);
  const isTodo = ({ kind, id }: Ref): boolean => {
    const task = kind === "task" ? findTask(ctx.board, id) : undefined;
    return task?.isTodo === true && (task.chatId === ctx.chat.id || (ctx.chat.isDirect && isOwner(ctx, task)));
  };
  if (refs.length === 0) return todosInSight(ctx).length > 0 ? "" : undefined;
  return refs.every(isTodo) && (ctx.isAddressed || ctx.quoted()) ? ids : undefined;
}
