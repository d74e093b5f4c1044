import { safeName } from "../store/file-names.ts";
import { alertOfScope } from "./alerts.ts";
import type { Element } from "./cards/elements.ts";
import { defuseText } from "./cards/escape.ts";
import { MessengerError, type PastMessage, type Receipt } from "./messenger.ts";
import { findSent, isPerson, type Outgoing } from "./outbox.ts";
import type { SenderParts } from "./sender.ts";

/** Feishu drops a repeated `uuid` for an hour. The minute less is for the time that a call takes. */
const UUID_WINDOW_MS = 59 * 60_000;
/** How far Feishu's clock may be behind ours. */
const CLOCK_SLACK_MS = 5 * 60_000;

export function isPastUuidWindow({ unconfirmedSince }: Outgoing, now: number): boolean {
  return unconfirmedSince !== null && now - unconfirmedSince >= UUID_WINDOW_MS;
}

/**
 * What became of a send whose answer was lost. Messages go to a chat one at a time, so one of ours that the outbox
 * does not know is very likely this one. Any doubt gives `unknown`: a labelled repeat is better than a loss.
 */
export async function lookInHistory(parts: SenderParts, row: Outgoing): Promise<Receipt | "absent" | "unknown"> {
  const { board, messenger } = parts;
  const since = (row.unconfirmedSince ?? 0) - CLOCK_SLACK_MS;
  if (isPerson(row.chatId)) return "unknown";
  const past = await messenger.history(row, since).catch((error: unknown) => {
    if (!(error instanceof MessengerError) || error.isPassing) throw error;
    if (error.trouble === "scope") board.store.transaction(() => alertOfScope(parts, "history", error));
    return undefined;
  });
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
