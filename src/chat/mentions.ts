import type { Bot, Mention, Message } from "./message.ts";

/** Greedy in its digits, because `@_user_1` is a prefix of `@_user_10`. */
const PLACEHOLDER = /@_user_(\d+)/g;

/** Replaces each mention's placeholder. A placeholder may run straight into typed digits, as in `@_user_1` + `2026`. */
function replaceMentions(text: string, mentions: Mention[], replace: (mention: Mention) => string): string {
  return text.replace(PLACEHOLDER, (found) => {
    const fitting = mentions.filter(({ key }) => key !== "" && found.startsWith(key));
    const mention = fitting.sort((a, b) => b.key.length - a.key.length)[0];
    return mention ? replace(mention) + found.slice(mention.key.length) : found;
  });
}

export function withNames(text: string, mentions: Mention[]): string {
  return replaceMentions(text, mentions, ({ name }) => `@${name}`);
}

/** The people mentioned in `text`, in order, and the text that remains without them. */
export function takeMentions(text: string, mentions: Mention[]): { ids: string[]; rest: string } {
  const ids = new Set<string>();
  const rest = replaceMentions(text, mentions, ({ id }) => {
    ids.add(id);
    return "";
  });
  return { ids: [...ids], rest: rest.trim() };
}

/** Takes the bot's own mention out, wherever it stands. Other placeholders stay. */
export function withoutBot(message: Message, bot: Bot): { text: string; isAddressed: boolean } {
  const isBot = ({ id }: Mention): boolean => id === bot.openId;
  const text = replaceMentions(message.text, message.mentions, (mention) => (isBot(mention) ? "" : mention.key)).trim();
  // A hint copied from a card has the bot's name as plain text.
  const pasted = `@${bot.name}`;
  if (bot.name !== "" && text.startsWith(pasted) && !/^\w/.test(text.slice(pasted.length))) {
    return { text: text.slice(pasted.length).trim(), isAddressed: true };
  }
  return { text, isAddressed: message.isDirect || message.mentions.some(isBot) };
}
