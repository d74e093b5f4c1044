import { getChat, nameOf, rememberName } from "../../board/chats.ts";
import { getRequest } from "../../board/requests.ts";
import { reviewersOf } from "../../board/review/stages.ts";
import { type Member, type Messenger, MessengerError } from "../messenger.ts";
import { alertOfScope } from "../notices/alerts.ts";
import { isNearQuota } from "./api-quota.ts";
import { isPerson, type Outgoing, privateReaderOf } from "./outbox.ts";
import type { SenderParts } from "./parts.ts";

const FRESH_MS = 60_000;

const recent = new WeakMap<Messenger, Map<string, { members: Promise<Member[]>; until: number }>>();

/** Whether the row is a private copy for a member of the group, who sees it there. In doubt both are sent. */
export async function isSeenInGroup(parts: SenderParts, row: Outgoing): Promise<boolean> {
  const reader = privateReaderOf(row);
  if (!reader?.unlessIn || row.unconfirmedSince !== null) return false;
  try {
    return (await membersOf(parts, reader.unlessIn)).some(({ id }) => id === reader.personId);
  } catch (error) {
    // Trouble that will pass is waited out like any other, and is no reason to write to everyone twice.
    if (!(error instanceof MessengerError) || error.isPassing) {
      recent.get(parts.messenger)?.delete(reader.unlessIn);
      throw error;
    }
    if (error.trouble === "scope") parts.board.store.transaction(() => alertOfScope(parts, "members", error));
    return false;
  }
}

/** No event names its sender, and a refusal must say who reviews. So names are learnt before their card goes out. */
export async function learnReviewerNames(parts: SenderParts, row: Outgoing): Promise<void> {
  const { board, config, appId } = parts;
  if (row.purpose !== "review" || row.requestId === null || isPerson(row.chatId) || getChat(board, row.chatId).isDirect)
    return;
  const reviewers = reviewersOf(board, getRequest(board, row.requestId));
  if (reviewers.every((id) => nameOf(board, id)) || isNearQuota(board, appId, config.feishu.monthly_calls)) return;
  // The card matters more than the names.
  const members = await parts.messenger.membersOf(row.chatId).catch(() => []);
  board.store.transaction(() => {
    for (const { id, name } of members) if (reviewers.includes(id)) rememberName(board, id, name);
  });
}

function membersOf({ board, messenger }: SenderParts, chatId: string): Promise<Member[]> {
  const chats = recent.get(messenger) ?? new Map();
  recent.set(messenger, chats);
  for (const [id, { until }] of chats) if (until <= board.now()) chats.delete(id);
  // A refusal is kept too, so that a card and the files before it get the same answer.
  if (!chats.has(chatId)) chats.set(chatId, { members: messenger.membersOf(chatId), until: board.now() + FRESH_MS });
  return chats.get(chatId).members;
}
