import { safeName } from "../../base/file-names.ts";
import type { Element } from "../cards/elements.ts";
import { defuseText } from "../cards/escape.ts";
import { MessengerError, type PastMessage, type Receipt } from "../messenger.ts";
import { alertOfScope } from "../notices/alerts.ts";
import { findSent, isPerson, type Outgoing } from "./outbox.ts";
import type { SenderParts } from "./parts.ts";

/** Feishu drops a repeated `uuid` for an hour. The minute less is for the time that a call takes. */
const UUID_WINDOW_MS = 59 * 60_000;
/** How far Feishu's clock may be behind ours. */
const CLOCK_SLACK_MS = 5 * 60_000;

type Sighting = Receipt | "absent" | "unknown";

export function isPastUuidWindow({ unconfirmedSince }: Outgoing, now: number): boolean {
  return unconfirmedSince !== null && now - unconfirmedSince >= UUID_WINDOW_MS;
}

/** What became of a send whose answer was lost. Any doubt gives `unknown`: a labelled repeat is better than a loss. */
export function lookInHistory(parts: SenderParts, row: Outgoing): Promise<Sighting> {
  return search(parts, row).catch((error: unknown) => {
    if (!(error instanceof MessengerError) || error.isPassing) throw error;
    if (error.trouble === "scope") parts.board.store.transaction(() => alertOfScope(parts, "history", error));
    return "unknown";
  });
}

/** For a message that Feishu took without naming it. With no id it could not be edited, nor a reply to it known. */
export async function findReceipt(parts: SenderParts, row: Outgoing): Promise<Receipt | undefined> {
  const sighting = await search(parts, row).catch((error: unknown) => {
    if (!(error instanceof MessengerError)) throw error;
  });
  return typeof sighting === "object" ? sighting : undefined;
}

/** Messages go to a chat one at a time, so one of ours that the outbox does not know is very likely this one. */
async function search({ board, messenger }: SenderParts, row: Outgoing): Promise<Sighting> {
  const since = (row.unconfirmedSince ?? 0) - CLOCK_SLACK_MS;
  const past = isPerson(row.chatId) ? undefined : await messenger.history(row, since);
  if (!past) return "unknown";
  const strays = past.filter(
    ({ type, messageId }) => type === row.content.type && !findSent(board, row.chatId, messageId),
  );
  if (strays.length === 0) return "absent";
  // A stray may be another of ours: one taken with no id given, or one given up while still unconfirmed.
  const nameless = `SELECT 1 FROM outbox WHERE chat_id = ? AND id <> ? AND message_id IS NULL
                    AND coalesce(shown_at, max(unconfirmed_since, due_at)) >= ?`;
  if (board.store.value(nameless, row.chatId, row.id, since)) return "unknown";
  return strays.find((message) => looksLike(row, message)) ?? "unknown";
}

function looksLike({ content }: Outgoing, { strings }: PastMessage): boolean {
  if (content.type === "text") return strings.some((text) => text.includes(defuseText(content.text)));
  if (content.type === "file") return strings.includes(safeName(content.file.name));
  return strings.includes(String((content.card.header?.title as Element | undefined)?.content));
}
