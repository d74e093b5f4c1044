import { randomUUID } from "node:crypto";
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

/** About fifteen seconds of trying, in case the history lags behind the chat. */
const TRIES_FOR_HISTORY = 5;

/** Marks a row whose very first try was answered with no id. A later such answer then says nothing of a repeat. */
interface UnnamedMemo {
  isNeverNamed?: true;
}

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

/**
 * For a send that Feishu answered with success and no message id, which by itself proves nothing. Throws, so that the
 * message is tried again, unless it can be taken as shown. `before` is its row as it stood before this try.
 */
export async function confirmUnnamed(parts: SenderParts, before: Outgoing, row: Outgoing): Promise<Receipt> {
  const { store } = parts.board;
  const update = (columns: Record<string, unknown>): void =>
    store.transaction(() => store.update("outbox", row.id, columns));
  const failure = new MessengerError("outage", "no message id");
  if (before.unconfirmedSince === null) {
    update({ memo_json: { ...row.memo, isNeverNamed: true } satisfies UnnamedMemo });
    throw failure;
  }
  const sighting = await search(parts, row).catch((error: unknown) => {
    if (!(error instanceof MessengerError) || error.isPassing) throw error;
    return "unknown" as const;
  });
  if (typeof sighting === "object") return sighting;
  // Feishu may have dropped this try as a repeat of one whose answer was lost. Nothing else can tell us of that one.
  if (sighting === "unknown" && !(row.memo as UnnamedMemo | null)?.isNeverNamed)
    return { messageId: null, chatId: null, threadId: null, shownAt: row.unconfirmedSince };
  // Feishu holds the uuid as used and shows nothing for it, so under that uuid it would never show the message.
  if (sighting === "absent" && row.attempts >= TRIES_FOR_HISTORY)
    update({ uuid: randomUUID(), tried_revision: row.revision });
  throw failure;
}

/** Looks in the history for a message of ours that the outbox does not know, and that can only be this one. */
async function search({ board, messenger }: SenderParts, row: Outgoing): Promise<Sighting> {
  const since = (row.unconfirmedSince ?? 0) - CLOCK_SLACK_MS;
  const past = isPerson(row.chatId) ? undefined : await messenger.history(row, since);
  if (!past) return "unknown";
  const strays = past.filter(
    ({ type, messageId }) => type === row.content.type && !findSent(board, row.chatId, messageId),
  );
  if (strays.length === 0) return "absent";
  // A stray may be another of ours: one taken with no id given, or one that is or was left unconfirmed.
  const nameless = `SELECT * FROM outbox WHERE chat_id = ? AND id <> ? AND message_id IS NULL
                    AND coalesce(shown_at, max(unconfirmed_since, due_at)) >= ?`;
  const rivals = board.store.all<Outgoing>(nameless, row.chatId, row.id, since);
  // A card that has been redrawn may have gone out under any title.
  const mayBe = (rival: Outgoing, message: PastMessage): boolean =>
    rival.content.type === message.type && (rival.revision !== rival.triedRevision || looksLike(rival, message));
  return (
    strays.find(
      (message) =>
        looksLike(row, message) && hasButtonsOf(row, message) && !rivals.some((rival) => mayBe(rival, message)),
    ) ?? "unknown"
  );
}

/** A request's cards share their title, but the buttons of each carry its view. */
function hasButtonsOf({ content, view }: Outgoing, { strings }: PastMessage): boolean {
  return view === null || !JSON.stringify(content).includes(JSON.stringify(view)) || strings.includes(view);
}

function looksLike({ content }: Outgoing, { strings }: PastMessage): boolean {
  if (content.type === "text") return strings.some((text) => text.includes(defuseText(content.text)));
  if (content.type === "file") return strings.includes(safeName(content.file.name));
  return strings.includes(String((content.card.header?.title as Element | undefined)?.content));
}
