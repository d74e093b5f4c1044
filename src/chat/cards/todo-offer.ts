import { oneLine } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { taskRef } from "../../board/ids.ts";
import { getRound, roundHeading } from "../../board/review/rounds.ts";
import type { Deadline } from "../../board/tasks/tasks.ts";
import { showMoment } from "../../calendar/index.ts";
import type { ChatText } from "../chat-text.ts";
import { beside, button, type Card, card, type Element, footnote, markdown, rule } from "./elements.ts";
import { coloured, escapeMarkdown, personTag } from "./escape.ts";

export interface Offered {
  /** The owner's name as it was written. Empty where none was. */
  who: string;
  /** Unset until the name fits one person. `null` leaves the to-do out. */
  owner?: string | null;
  /** The people whom the name fits. */
  choices: string[];
  text: string;
  deadline: Deadline | null;
  /** Set once it has been made. */
  taskId?: number;
  /** `taskId` was open already, so nothing was made. */
  isRepeat?: boolean;
}

export interface Offer {
  items: Offered[];
  requester: string;
  isAccepted: boolean;
  /** What all its to-dos are about. */
  body?: string;
  /** The approved minutes that it was read from. */
  roundId?: number;
  /** Feishu would not list the group's members. */
  lacksMembers?: boolean;
}

export const MOST_OFFERED = 30;
const TEXT_CHARS = 120;
const CHOICES_SHOWN = 6;

/** Its minutes have been sent back since. */
export function isWithdrawn(board: Board, { roundId }: Offer): boolean {
  return roundId !== undefined && getRound(board, roundId)?.state !== "approved";
}

export function repeatsIn({ items }: Offer): string[] {
  return items.flatMap(({ taskId, isRepeat, text }) =>
    taskId && isRepeat ? `${taskRef(taskId)} ${oneLine(text, 20)}` : [],
  );
}

export function offerCard(chatText: ChatText, offer: Offer, view: string): Card {
  const { board } = chatText;
  const { items, isAccepted, roundId } = offer;
  const round = roundId === undefined ? undefined : getRound(board, roundId);
  const title = round
    ? chatText.text("offer.title_of", { ref: roundHeading(board, round).ref, version: round.number })
    : chatText.text("todo.title");
  const made = items.flatMap(({ taskId, isRepeat }) => (taskId && !isRepeat ? taskRef(taskId) : []));
  const repeats = repeatsIn(offer);
  const left = items.filter(({ owner, taskId }) => owner !== null && !taskId);
  const settled = [
    ...(made.length > 0 ? [chatText.rich("offer.made", { tasks: made })] : []),
    ...(repeats.length > 0 ? [chatText.rich("offer.repeats", { tasks: repeats })] : []),
  ];
  const madeLine = settled.length > 0 && markdown(settled.join("\n"));
  if (left.length === 0)
    return card({ title, colour: "grey" }, [madeLine || markdown(chatText.rich("offer.none_made"))]);
  if (isWithdrawn(board, offer))
    return card({ title, colour: "grey" }, [madeLine, markdown(chatText.rich("refusal.offer_withdrawn"))]);

  const unowned = left.find(({ owner }) => owner === undefined);
  const count = left.filter(({ owner }) => owner).length;
  const subtitle = chatText.text(isAccepted ? "offer.needs_owner" : "offer.subtitle");
  return card({ title, subtitle, colour: "orange" }, [
    madeLine,
    ...left.map((item) => markdown(lineOf(chatText, item))),
    !isAccepted &&
      count > 0 &&
      button(
        chatText.text(unowned ? "button.make_known" : "button.make_all", { count }),
        { action: "make", view },
        "primary_filled",
      ),
    ...(unowned ? question(chatText, offer, unowned, view) : []),
  ]);
}

function lineOf(chatText: ChatText, { who, owner, text, deadline }: Offered): string {
  const { board, locale, services } = chatText;
  const time = deadline && showMoment(deadline, services.config.timezone, locale.language);
  const isPast = deadline !== null && deadline.at <= board.now();
  const due = time ? chatText.rich(isPast ? "due.late" : "due.by", { time }) : chatText.rich("due.none");
  const person = owner ? personTag(owner) : coloured("red", chatText.rich("offer.unknown", { name: oneLine(who, 20) }));
  return `**${escapeMarkdown(oneLine(text, TEXT_CHARS))}**\n${person} ${coloured(isPast ? "red" : "grey", due)}`;
}

/** One name at a time, so that a reply needs to hold nothing but the person. */
function question(chatText: ChatText, offer: Offer, unowned: Offered, view: string): Element[] {
  const { who, text, choices } = unowned;
  const item = offer.items.indexOf(unowned);
  const cause = who === "" ? "nobody" : offer.lacksMembers ? "no_list" : choices.length > 0 ? "several" : "no_fit";
  const params = { people: [offer.requester], name: oneLine(who, 20), text: oneLine(text, 30) };
  const choice = (person: string): Element =>
    beside(markdown(personTag(person)), button(chatText.text("button.pick"), { action: "pick", view, item, person }));
  return [
    rule(),
    markdown(chatText.calling(`offer.ask.${cause}`, params)),
    ...(who === "" ? [offer.requester] : choices.slice(0, CHOICES_SHOWN)).map(choice),
    beside(
      footnote(chatText.text("offer.hint")),
      button(chatText.text("button.leave_out"), { action: "pick", view, item }),
    ),
  ];
}
