import { headingOf, type Origin } from "../src/board/requests.ts";
import { getRound, roundsOf } from "../src/board/rounds.ts";
import { lastResult } from "../src/board/schedules.ts";
import type { Fact } from "../src/chat/needs.ts";
import type { Turn } from "../src/chat/turn.ts";
import { withSuffix } from "../src/store/file-names.ts";
import type { StoredFile } from "../src/store/files.ts";
import { Refusal } from "../src/store/refusal.ts";

export interface Inputs {
  quotedText: string;
  files: StoredFile[];
}

export function originOf({ chat, message }: Turn, reviewers: string[] = []): Origin {
  return {
    chatId: chat.id,
    requester: message.senderId,
    messageId: message.id,
    threadId: message.threadId,
    reviewers,
    scheduleId: message.scheduleId,
  };
}

/** The files in the message itself. */
export function readOwnFiles(turn: Turn): StoredFile[] {
  const { id, resources } = turn.message;
  return resources.length > 0 ? valueOrRefuse(turn.know({ kind: "files", messageId: id, resources })) : [];
}

/** What a request brings with it. Anything that cannot be had is refused before work starts. */
export function readInputs(turn: Turn): Inputs {
  const quoted = readQuoted(turn);
  return { quotedText: quoted.text, files: [...readOwnFiles(turn), ...quoted.files, ...lastTimesFiles(turn)] };
}

function lastTimesFiles({ board, message }: Turn): StoredFile[] {
  const roundId = message.scheduleId && lastResult(board, message.scheduleId);
  return roundId
    ? getRound(board, roundId).files.map((file) => ({ ...file, name: withSuffix(file.name, " (last time)") }))
    : [];
}

function readQuoted(turn: Turn): { text: string; files: StoredFile[] } {
  const { chatId, quotedId, threadId } = turn.message;
  // Every message in a thread points at its root, which the person did not choose to quote.
  if (quotedId === null || threadId !== null) return { text: "", files: [] };
  const ours = turn.quoted();
  if (!ours) return valueOrRefuse(turn.know({ kind: "quoted", chatId, messageId: quotedId }));
  if (ours.content.type === "file") return { text: "", files: [ours.content.file] };
  if (ours.requestId === null) return { text: ours.content.type === "text" ? ours.content.text : "", files: [] };
  // One of our cards stands for the work that it shows.
  const round = roundsOf(turn.board, ours.requestId).findLast(({ id }) => id === (ours.roundId ?? id));
  if (!round) throw new Refusal("nothing_to_quote", { ref: headingOf(turn.board, ours.requestId).ref });
  return { text: round.files.length > 0 ? "" : round.text, files: round.files };
}

function valueOrRefuse<Value>(fact: Fact<Value>): Value {
  if ("error" in fact) throw new Refusal("input_unreadable", { error: fact.error });
  return fact.value;
}
