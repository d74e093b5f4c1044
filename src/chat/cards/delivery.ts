import { getRequest } from "../../board/requests.ts";
import { lastVerdictOnRound, type Round, roundHeading } from "../../board/review/rounds.ts";
import type { Voice } from "../chat-text.ts";
import { picture } from "../outbound/pictures.ts";
import { spendNote } from "./budget.ts";
import { type Card, card, footnote, markdown } from "./elements.ts";
import { fileList, fitRoundText, picturesOf, preview, titleOf } from "./parts.ts";

export function deliveryCard(voice: Voice, round: Round): Card {
  const heading = roundHeading(voice.board, round);
  const { requester } = getRequest(voice.board, round.requestId);
  const wasSeen = lastVerdictOnRound(voice.board, round.id)?.authorKind === "person";
  const subtitle = voice.text("delivery.subtitle", { version: round.number });
  return card({ title: titleOf(heading), subtitle, colour: "green" }, [
    requester !== null && markdown(voice.calling("delivery.for", { people: [requester] })),
    markdown(fitRoundText(round).markdown),
    // Where no person reviewed it, this card is the group's first sight of the work.
    ...(wasSeen ? picturesOf(round.files).map(picture) : preview(voice, round.files).elements),
    round.files.length > 0 && fileList(voice, round.files),
    spendNote(voice, round.requestId),
    footnote(voice.text("delivery.hint", { ref: heading.ref })),
  ]);
}
