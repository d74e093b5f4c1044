import { button, card, footnote, paragraph } from "../cards/elements.ts";
import type { ChatText } from "../chat-text.ts";
import { enqueue, findView, redraw } from "../outbound/outbox.ts";

// Each of these is said to a chat once.

export function offerHistory(chatText: ChatText, chatId: string): void {
  const view = `history:${chatId}`;
  if (findView(chatText.board, view)) return;
  const shown = card({ summary: chatText.text("history.offer") }, [
    paragraph(chatText.text("history.offer")),
    button(chatText.text("button.allow_history"), { action: "allow", view }, "primary_filled"),
  ]);
  enqueue(chatText.board, { chatId, purpose: "history_offer", view }, { type: "card", card: shown });
}

export function settleHistoryOffer(chatText: ChatText, chatId: string): void {
  const [row, text] = [findView(chatText.board, `history:${chatId}`), chatText.text("question.settled")];
  if (row) redraw(chatText.board, row, card({ summary: text }, [footnote(text)]));
}

export function tellOfHistoryScope(chatText: ChatText, chatId: string, scopes: string[]): void {
  const view = `history_scope:${chatId}`;
  if (findView(chatText.board, view)) return;
  const text = chatText.text("history.needs_scope", { scopes });
  enqueue(chatText.board, { chatId, purpose: "answer", view }, { type: "text", text });
}
