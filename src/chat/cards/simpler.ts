import { type Card, type Element, markdown, paragraph } from "./elements.ts";
import { mention } from "./escape.ts";

// What a card falls back to when Feishu refuses it. Only the last step, to text, loses the buttons.

export type CardForm = "rich" | "plain" | "plain_unmentioning";

/** Code is matched whole so that it stays as written. Outside code, every backtick has been escaped. */
const CODE_OR_MARKUP = /(`+)[\s\S]*?\1|&#(\d{1,3});|<\/?(?:at|person|font)\b[^>]*>|\*\*|^#+ |^___$/gm;

export function inForm(card: Card, form: CardForm): Card {
  if (form === "rich") return card;
  const { mentions } = wordsOf(card);
  const calls = form === "plain" && mentions.length > 0 ? [markdown(mentions.map(mention).join(" "))] : [];
  const words = unfolded(card).filter(isWords).map(plainWords).filter(Boolean).join("\n\n");
  return { ...card, body: { elements: [...calls, ...(words ? [paragraph(words)] : []), ...controlsOf(card)] } };
}

export function controlsOf(card: Card): Element[] {
  return card.body.elements.filter(({ tag }) => ["button", "form", "column_set"].includes(tag));
}

/** The card's words with no markup, and the people that it calls. */
export function wordsOf(card: Card): { text: string; mentions: string[] } {
  const elements = unfolded(card);
  const lines = [card.header && card.config.summary.content, ...elements.filter(isWords).map(plainWords)];
  const marked = elements.map(({ content }) => content ?? "").join("\n");
  const mentions = [...marked.matchAll(/<at id=([\w-]+)>/g)].map(([, id]) => id as string);
  return { text: lines.filter(Boolean).join("\n"), mentions: [...new Set(mentions)] };
}

function unfolded({ body }: Card): Element[] {
  return body.elements.flatMap((one) => (one.tag === "collapsible_panel" ? (one.elements as Element[]) : one));
}

function isWords({ tag }: Element): boolean {
  return tag === "div" || tag === "markdown";
}

function plainWords({ tag, content, text }: Element): string {
  if (tag === "div") return String((text as Element).content);
  return String(content)
    .replaceAll("<br>", " ")
    .replace(CODE_OR_MARKUP, (found, ticks?: string, entity?: string) => {
      if (ticks) return found;
      return entity ? String.fromCodePoint(Number(entity)) : "";
    });
}
