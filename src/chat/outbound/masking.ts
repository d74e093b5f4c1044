import type { Board } from "../../board/board.ts";
import { getRound } from "../../board/review/rounds.ts";
import { type Card, withFootnote } from "../cards/elements.ts";
import type { Outgoing, OutgoingContent } from "./outbox.ts";

// A tenant's leak prevention refuses any message with a phone number or an email address in it. One in a title
// would stop every card of that task, and the chat's board, for good.

const PHONE = /(?<!\w)((?:86)?1[3-9]\d)[- ]?\d{4}[- ]?(\d{4})(?!\w)/g;
const EMAIL_HOST = /(?<=\w)@[a-z\d-]+(?:\.[a-z\d-]+)+/gi;

/**
 * The message with phone numbers and email addresses hidden and `note` added, or `undefined` if it has none to hide. Work to be judged or delivered,
 * and what the operator sends, are never altered.
 */
export function masked(board: Board, row: Outgoing, note: string): OutgoingContent | undefined {
  const { content } = row;
  if (content.type === "card") {
    const card = maskCard(content.card, workElements(board, row, content.card));
    const isSame = JSON.stringify(card) === JSON.stringify(content.card);
    return isSame ? undefined : { type: "card", card: withFootnote(card, note) };
  }
  const isOurOwn = !["review", "delivery"].includes(row.purpose) && (row.replyTo !== null || row.requestId !== null);
  if (content.type === "file" || !isOurOwn || mask(content.text) === content.text) return undefined;
  return { ...content, text: `${mask(content.text)}\n${note}` };
}

/** How many of the card's first elements show work to be judged or delivered. Remarks follow the last rule. */
function workElements(board: Board, { purpose, roundId }: Outgoing, { body: { elements } }: Card): number {
  if (purpose === "delivery") return elements.length;
  if (purpose !== "review" || getRound(board, roundId ?? 0).state !== "open") return 0;
  const rule = elements.findLastIndex(({ tag }) => tag === "hr");
  return rule < 0 ? elements.length : rule;
}

function maskCard(card: Card, spared: number): Card {
  const copy: Card = JSON.parse(JSON.stringify(card), (key, value: unknown) =>
    key === "content" && typeof value === "string" ? mask(value) : value,
  );
  return { ...copy, body: { elements: [...card.body.elements.slice(0, spared), ...copy.body.elements.slice(spared)] } };
}

function mask(text: string): string {
  return text.replace(PHONE, "$1••••$2").replace(EMAIL_HOST, "@•••");
}
