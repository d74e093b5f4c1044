import { getRequest } from "../../board/requests.ts";
import { filesForChat } from "../../board/review/forms.ts";
import { lastVerdictOnRound, type Round, roundHeading } from "../../board/review/rounds.ts";
import type { ChatText } from "../chat-text.ts";
import { picture } from "../outbound/pictures.ts";
import { spendNote } from "./budget.ts";
import { markupNote } from "./changes.ts";
import { type Card, card, footnote, markdown } from "./elements.ts";
import { fileList, fitRoundText, picturesOf, preview, titleOf } from "./parts.ts";

export function deliveryCard(chatText: ChatText, round: Round): Card {
  const heading = roundHeading(chatText.board, round);
  const { requester } = getRequest(chatText.board, round.requestId);
  const wasSeen = lastVerdictOnRound(chatText.board, round.id)?.authorKind === "person";
  const subtitle = chatText.text("delivery.subtitle", { version: round.number });
  return card({ title: titleOf(heading), subtitle, colour: "green" }, [
    requester !== null && markdown(chatText.calling("delivery.for", { people: [requester] })),
    markdown(fitRoundText(round).markdown),
    // Where no person reviewed it, this card is the group's first sight of the work.
    ...(wasSeen ? picturesOf(round.files).map(picture) : preview(chatText, round.files).elements),
    round.files.length > 0 && fileList(chatText, filesForChat(round)),
    markupNote(chatText, round),
    spendNote(chatText, round.requestId),
    footnote(chatText.text("delivery.hint", { ref: heading.ref })),
  ]);
}
