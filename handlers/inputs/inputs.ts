import { withSuffix } from "../../src/base/file-names.ts";
import { Refusal } from "../../src/base/refusal.ts";
import { lastResult } from "../../src/board/plans/recurring.ts";
import { headingOf, type Origin, requestsStartedBy } from "../../src/board/requests.ts";
import { getRound, roundsOf } from "../../src/board/review/rounds.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Answers, Fact, Failure } from "../../src/chat/inbound/facts.ts";
import { lastRecentIn, type Outgoing } from "../../src/chat/outbound/outbox.ts";
import { roundsShownPrivately } from "../../src/chat/situation/round-lookup.ts";
import type { StoredFile } from "../../src/store/files.ts";
import { readLinkedDocuments } from "./linked-documents.ts";

export interface Inputs {
  quotedText: string;
  /** Who sent the quoted message, if a person did. */
  quotedFrom?: string;
  files: StoredFile[];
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

/** The files in the message itself, and the documents that it links to. */
export function readOwnFiles(ctx: MessageContext): StoredFile[] {
  return [...readAttached(ctx), ...readLinkedDocuments(ctx, ctx.text)];
}

function readAttached(ctx: MessageContext): StoredFile[] {
  const { id, resources } = ctx.message;
  return resources.length > 0 ? valueOrRefuse(ctx.know({ kind: "files", messageId: id, resources })) : [];
}

/** What a request brings with it. Anything that cannot be had is refused before work starts. */
export function readInputs(ctx: MessageContext): Inputs {
  const quoted = readQuoted(ctx);
  // A link in the bot's own words may be an agent's choice, and agents open no documents.
  const theirs = ctx.quoted() ? "" : quoted.text;
  const isAside = ctx.message.threadId !== null && !pointsBack(ctx.text);
  const documents = isAside
    ? readLinkedDocuments(ctx, ctx.text, theirs)
    : readLinkedDocuments(ctx, `${ctx.text}\n${theirs}`);
  const files = [...readAttached(ctx), ...quoted.files, ...documents, ...lastTimesFiles(ctx)];
  if (files.length === 0 && meansFileJustSent(ctx)) throw new Refusal("quote_the_file");
  return { quotedText: ctx.withEveryone(quoted.text), quotedFrom: quoted.from, files };
}

function pointsBack(text: string): boolean {
  return text.length <= LONGEST_POINTER && POINTS_BACK.test(text);
}

/** `总结这个文件`, quoting nothing, straight after a file. Work on it would look complete and lack its subject. */
function meansFileJustSent(ctx: MessageContext): boolean {
  const { board, chat, message } = ctx;
  if (!chat.isDirect || message.quotedId !== null || message.scheduleId || !pointsBack(ctx.text)) return false;
  const last = lastRecentIn(board, chat.id);
  return last !== undefined && isFileHint(ctx, last);
}

function isFileHint({ chatText }: MessageContext, { content }: Outgoing): boolean {
  return content.type === "text" && content.text === chatText.text("chat.file_hint");
}

function lastTimesFiles({ board, message }: MessageContext): StoredFile[] {
  const roundId = message.scheduleId && lastResult(board, message.scheduleId);
  return roundId
    ? getRound(board, roundId).files.map((file) => ({ ...file, name: withSuffix(file.name, " (last time)") }))
    : [];
}

function readQuoted(ctx: MessageContext): Answers["quoted"] {
  const { chatId, quotedId, threadId } = ctx.message;
  if (quotedId === null) return { text: "", files: [] };
  if (threadId !== null) return readThreadRoot(ctx, quotedId) ?? { text: "", files: [] };
  const ours = ctx.quoted();
  const read = (messageId: string): Answers["quoted"] => valueOrRefuse(ctx.know({ kind: "quoted", chatId, messageId }));
  if (!ours) return read(quotedId);
  // Told to quote their file, people also quote the message that told them.
  if (isFileHint(ctx, ours) && ours.replyTo) return read(ours.replyTo);
  if (ours.content.type === "file") return { text: "", files: [ours.content.file] };
  if (ours.requestId === null) return { text: ours.content.type === "text" ? ours.content.text : "", files: [] };
  // One of our cards stands for the work that it shows.
  const round = roundsOf(ctx.board, ours.requestId).findLast(({ id }) => id === (ours.roundId ?? id));
  // A reviewer from outside has only the versions that were sent to them.
  const isWithheld = round?.chatId !== chatId && !roundsShownPrivately(ctx).some(({ id }) => id === round?.id);
  if (!round || isWithheld) throw new Refusal("nothing_to_quote", { ref: headingOf(ctx.board, ours.requestId).ref });
  return { text: round.files.length > 0 ? "" : round.text, files: round.files };
}

/**
 * Every message in a thread points at its root, chosen or not. So an earlier request is left out, and a root that
 * cannot be had stops nothing, unless the words point at it.
 */
function readThreadRoot(ctx: MessageContext, rootId: string): Answers["quoted"] | undefined {
  const { board, chat, text } = ctx;
  const isMeant = pointsBack(text);
  const ours = ctx.quoted();
  if (ours) return isMeant && ours.content.type === "file" ? { text: "", files: [ours.content.file] } : undefined;
  if (!isMeant && requestsStartedBy(board, chat.id, rootId, null).length > 0) return undefined;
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
