import { withSuffix } from "../../src/base/file-names.ts";
import { Refusal } from "../../src/base/refusal.ts";
import type { Board } from "../../src/board/board.ts";
import { inputsFrom } from "../../src/board/chat-files.ts";
import { findAct } from "../../src/board/planner/acts.ts";
import { replyIn, saidIn } from "../../src/board/planner/conversation.ts";
import { wordsOf } from "../../src/board/planner/exchange.ts";
import { LAST_TIME, lastResult } from "../../src/board/plans/recurring.ts";
import { headingOf, type Origin } from "../../src/board/requests.ts";
import { getRound, roundsOf } from "../../src/board/review/rounds.ts";
import type { Input } from "../../src/board/tasks/attachments.ts";
import { attachmentsOfRequest } from "../../src/board/tasks/attachments.ts";
import { hasWork, planningTasksOf } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Answers, Fact, Failure } from "../../src/chat/inbound/facts.ts";
import { withNames, withoutBot } from "../../src/chat/language/mentions.ts";
import type { Message } from "../../src/chat/message.ts";
import type { Outgoing } from "../../src/chat/outbound/outbox.ts";
import { roundsShownPrivately } from "../../src/chat/situation/round-lookup.ts";
import { hasStartedWork } from "../../src/chat/situation/subjects.ts";
import type { StoredFile } from "../../src/store/files.ts";
import { readLinkedDocuments } from "./linked-documents.ts";
import { tellUnreadable } from "./unreadable.ts";

export interface Inputs {
  quotedText: string;
  /** Who sent the quoted message, if a person did. */
  quotedFrom?: string;
  files: Input[];
}

/** A short request that leans on something said before it, or a command with no words at all. */
const POINTS_BACK =
  /[这這][个個份张張段篇条條些]|上面|以上|上述|[楼樓]上|附件|总结|摘要|翻译|润色|校对|\b(?:summari[sz]e|translate|proofread|this|these|above|attached|attachment)\b|^[/／、]?\s*(?:[a-z]+|\p{Script=Han}{1,2})[.。]?$/iu;
const LONGEST_POINTER = 80;

export function originOf({ chat, message }: MessageContext, reviewers: string[] = []): Origin {
  return {
    chatId: chat.id,
    requester: message.senderId,
    messageId: message.id,
    threadId: message.threadId,
    reviewers,
    scheduleId: message.scheduleId,
  };
}

export function bringsFiles({ message }: MessageContext): boolean {
  return (message.files ?? message.resources).length > 0;
}

/** The files in the message itself, and the documents that it links to. */
export function readOwnFiles(ctx: MessageContext): StoredFile[] {
  const attached = readAttached(ctx);
  const documents = readLinkedDocuments(ctx, ctx.text);
  tellUnreadable(ctx, attached);
  return [...attached, ...documents];
}

function readAttached(ctx: MessageContext): StoredFile[] {
  const { id, resources, files } = ctx.message;
  if (files) return files;
  return resources.length > 0 ? valueOrRefuse(ctx.know({ kind: "files", messageId: id, resources })) : [];
}

/** For an act: what the person had said, in their own words. */
export function ownWords({ board, message, services }: MessageContext): string {
  const act = message.act && findAct(board, message.act.id);
  const said = act && (saidIn(board, act.taskId)?.context?.message as Message | undefined);
  return said ? withNames(withoutBot(said, services.bot).text, said.mentions) : "";
}

/**
 * What a request brings with it. Anything that cannot be had is refused before work starts.
 * The planner is told what was quoted and can read the thread, so it is spared the refusals that stand in for that.
 */
export function readInputs(ctx: MessageContext, { isForPlanner = false } = {}): Inputs {
  const quoted = { ...readQuoted(ctx, isForPlanner), ...(ctx.message.files && { files: [] }) };
  // A link in the bot's own words may be an agent's choice, and agents open no documents.
  const theirs = ctx.quoted() ? "" : quoted.text;
  const isAside = ctx.message.threadId !== null && !pointsBack(ctx.text);
  const documents = isAside
    ? readLinkedDocuments(ctx, ctx.text, theirs)
    : readLinkedDocuments(ctx, `${ctx.text}\n${theirs}`);
  const files = [...readAttached(ctx), ...quoted.files, ...documents, ...lastTimesFiles(ctx)];
  tellUnreadable(ctx, [...readAttached(ctx), ...(ctx.quoted()?.requestId ? [] : quoted.files)]);

  return { quotedText: ctx.withEveryone(quoted.text), quotedFrom: quoted.from, files };
}

function pointsBack(text: string): boolean {
  return text.length <= LONGEST_POINTER && POINTS_BACK.test(text);
}

function isFileHint({ chatText }: MessageContext, { content }: Outgoing): boolean {
  return content.type === "text" && content.text === chatText.text("chat.file_hint");
}

function lastTimesFiles({ board, message }: MessageContext): Input[] {
  const roundId = message.scheduleId && lastResult(board, message.scheduleId);
  return roundId
    ? inputsFrom(board, getRound(board, roundId)).map((file) => ({
        ...file,
        name: withSuffix(file.name, LAST_TIME),
      }))
    : [];
}

function readQuoted(ctx: MessageContext, isForPlanner: boolean): Answers["quoted"] {
  const { chatId, quotedId, threadId } = ctx.message;
  if (quotedId === null) return { text: "", files: [] };
  if (threadId !== null)
    return readThreadRoot(ctx, quotedId, !isForPlanner && pointsBack(ctx.text)) ?? { text: "", files: [] };
  const ours = ctx.quoted();
  const read = (messageId: string): Answers["quoted"] => valueOrRefuse(ctx.know({ kind: "quoted", chatId, messageId }));
  if (!ours) return read(quotedId);
  // People quote the bot's receipt for a file as readily as the file.
  if (isFileHint(ctx, ours) && ours.replyTo) return read(ours.replyTo);
  if (ours.content.type === "file") return { text: "", files: [fileOf(ctx, ours, ours.content.file)] };
  if (ours.requestId === null) return { text: ours.content.type === "text" ? ours.content.text : "", files: [] };
  if (!hasWork(ctx.board, ours.requestId)) return exchangeOf(ctx.board, ours.requestId);
  // One of our cards stands for the work that it shows.
  const round = roundsOf(ctx.board, ours.requestId).findLast(({ id }) => id === (ours.roundId ?? id));
  // A reviewer from outside has only the versions that were sent to them.
  const isWithheld = round?.chatId !== chatId && !roundsShownPrivately(ctx).some(({ id }) => id === round?.id);
  if ((!round || isWithheld) && isForPlanner) return { text: "", files: [] };
  if (!round || isWithheld) throw new Refusal("nothing_to_quote", { ref: headingOf(ctx.board, ours.requestId).ref });
  return { text: round.files.length > 0 ? "" : round.text, files: inputsFrom(ctx.board, round) };
}

function fileOf({ board }: MessageContext, { requestId }: Outgoing, file: StoredFile): Input {
  return { ...file, source: requestId === null ? undefined : headingOf(board, requestId).ref };
}

/** The planner's answer stands for itself, for what it answered, and for the files that came with that. */
function exchangeOf(board: Board, requestId: number): Answers["quoted"] {
  const last = planningTasksOf(board, requestId).at(-1);
  const lines = last ? [wordsOf(board, last), replyIn(board, last.id)?.text] : [];
  return { text: lines.filter(Boolean).join("\n\n"), files: attachmentsOfRequest(board, requestId) };
}

/**
 * Every message in a thread points at its root, chosen or not. So an earlier request is left out, and a root that
 * cannot be had stops nothing, unless the words point at it.
 */
function readThreadRoot(ctx: MessageContext, rootId: string, isMeant: boolean): Answers["quoted"] | undefined {
  const { board, chat } = ctx;

  const ours = ctx.quoted();
  if (ours)
    return isMeant && ours.content.type === "file"
      ? { text: "", files: [fileOf(ctx, ours, ours.content.file)] }
      : undefined;
  if (!isMeant && hasStartedWork(ctx, rootId)) return undefined;
  const root = ctx.know({ kind: "quoted", chatId: chat.id, messageId: rootId });
  const isOutOfReach =
    "error" in root ? root.withheld : root.value.files.some(({ size }) => size > board.limits.file_bytes);
  return isOutOfReach && !isMeant ? undefined : valueOrRefuse(root);
}

function valueOrRefuse<Value>(fact: Fact<Value>): Value {
  if ("error" in fact) throw refusalFor(fact);
  return fact.value;
}

function refusalFor({ error, withheld }: Failure): Refusal {
  if (withheld === "scope") return new Refusal("input_needs_scope");
  if (withheld === "recalled") return new Refusal("input_recalled");
  return withheld ? new Refusal("input_unsupported", { kind: withheld }) : new Refusal("input_unreadable", { error });
}
