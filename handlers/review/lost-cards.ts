import { standingOf } from "../../src/board/permissions.ts";
import { getRequest, requestsStartedBy } from "../../src/board/requests.ts";
import { type Round, roundHeading, roundsOpenSince } from "../../src/board/review/rounds.ts";
import type { Turn } from "../../src/chat/context.ts";
import { postAgain } from "../../src/chat/notices/reviews.ts";
import { roundsShownPrivately, shownHere, wasShownInThread } from "../../src/chat/situation/round-lookup.ts";
import { requestsInContext } from "../../src/chat/situation/subjects.ts";

// After a restore, a chat has cards that the database has never heard of. They may show another version than the one
// that is open, so an approval that quotes one approves nothing.

const CARDS_POSTED = 3;

/** Returns whether the approval quotes such a card, and got the open ones instead. `meant` is the round that it names. */
export function answersLostCard(turn: Turn, meant?: Round): boolean {
  const { board, chat, message, actor } = turn;
  const { quotedId } = message;
  if (quotedId === null || turn.quoted() || requestsStartedBy(board, chat.id, quotedId, null).length > 0) return false;
  const cards = (meant ? [meant] : roundsItMayMean(turn))
    .filter(
      ({ state, requestId }) => state === "open" && standingOf(board, actor, getRequest(board, requestId)) !== "none",
    )
    .flatMap((round) => {
      const rows = shownHere(turn, round, "review");
      const [first] = rows;
      return first?.shownAt && !rows.some((row) => wasShownInThread(turn, row)) ? [{ round, first }] : [];
    })
    .slice(-CARDS_POSTED);
  if (cards.length === 0 || !mayBeOurs(turn, quotedId)) return false;
  turn.answer("verdict.lost_card", { refs: cards.map(({ round }) => roundHeading(board, round).ref) });
  for (const { round, first } of cards) postAgain(turn.voice, round, first, message.id);
  return true;
}

function roundsItMayMean(turn: Turn): Round[] {
  const { board, chat } = turn;
  if (requestsInContext(turn).length > 0) return [];
  return [...roundsOpenSince(board, chat.id, board.now()), ...roundsShownPrivately(turn)];
}

/** Where Feishu will not say who sent it, only words that are plainly for us are answered. */
function mayBeOurs(turn: Turn, messageId: string): boolean {
  const sender = turn.know({ kind: "sender", messageId });
  return "value" in sender ? sender.value === null : turn.isAddressed;
}
