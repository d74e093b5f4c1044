import { standingOf } from "../../src/board/permissions.ts";
import { getRequest, requestsStartedBy } from "../../src/board/requests.ts";
import { type Round, roundHeading, roundsOpenSince } from "../../src/board/review/rounds.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { postAgain } from "../../src/chat/notices/reviews.ts";
import { roundsShownPrivately, shownHere, wasShownInThread } from "../../src/chat/situation/round-lookup.ts";
import { requestsInContext } from "../../src/chat/situation/subjects.ts";

// After a restore, a chat has cards that the database has never heard of. They may show another version than the one
// that is open, so an approval that quotes one approves nothing.

const CARDS_POSTED = 3;

/** Returns whether the approval quotes such a card, and got the open ones instead. `meant` is the round that it names. */
export function answersLostCard(ctx: MessageContext, meant?: Round): boolean {
  const { board, chat, message, actor } = ctx;
  const { quotedId } = message;
  if (quotedId === null || ctx.quoted() || requestsStartedBy(board, chat.id, quotedId, null).length > 0) return false;
  const cards = (meant ? [meant] : roundsItMayMean(ctx))
    .filter(
      ({ state, requestId }) => state === "open" && standingOf(board, actor, getRequest(board, requestId)) !== "none",
    )
    .flatMap((round) => {
      const rows = shownHere(ctx, round, "review");
      const [first] = rows;
      return first?.shownAt && !rows.some((row) => wasShownInThread(ctx, row)) ? [{ round, first }] : [];
    })
    .slice(-CARDS_POSTED);
  if (cards.length === 0 || !mayBeOurs(ctx, quotedId)) return false;
  ctx.answer("verdict.lost_card", { refs: cards.map(({ round }) => roundHeading(board, round).ref) });
  for (const { round, first } of cards) postAgain(ctx.chatText, round, first, message.id);
  return true;
}

function roundsItMayMean(ctx: MessageContext): Round[] {
  const { board, chat } = ctx;
  if (requestsInContext(ctx).length > 0) return [];
  return [...roundsOpenSince(board, chat.id, board.now()), ...roundsShownPrivately(ctx)];
}

/** Where Feishu will not say who sent it, only words that are plainly for us are answered. */
function mayBeOurs(ctx: MessageContext, messageId: string): boolean {
  const sender = ctx.know({ kind: "sender", messageId });
  return "value" in sender ? sender.value === null : ctx.isAddressed;
}
