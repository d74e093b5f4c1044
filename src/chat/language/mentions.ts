import type { Bot, Mention, Message } from "../message.ts";
import { trimBlank } from "./normalise.ts";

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

const LEADING_MENTIONS = /^(?:@_user_\d+\s*)+/;
/** People put a comma or a colon after a name. */
const AFTER_NAME = /^[\s:：,，;；]+/;
const SLASH_COMMAND = /^[/／、]\s*\p{L}/u;
/** Any other words before a command may be talk about it, as in `不要 /cancel`. */
const GREETING = /^(?:(?:请|麻烦你?|[你您]好|帮我|帮忙|hi|hello|hey|please)[\s,，!！:：]*){1,3}(?=[/／]\p{L})/iu;
/** A hint copied from a card, with the marks around it. */
const COPIED_HINT = /^[「“"`]\s*([@＠/／][^「」“”"`\n]+)[」”"`][。.]?$/;

interface Addressing {
  text: string;
  isAddressed: boolean;
}

/** Takes the bot's own mention out, wherever it stands, and what only wraps a command. Other placeholders stay. */
export function withoutBot(message: Message, bot: Bot): Addressing {
  const { text, isAddressed } = withoutName(message, bot);
  if (!isAddressed) return { text, isAddressed };
  const copied = COPIED_HINT.exec(text)?.[1];
  return {
    text: copied ? withoutName({ ...message, text: copied }, bot).text : text.replace(GREETING, ""),
    isAddressed,
  };
}

function withoutName(message: Message, bot: Bot): Addressing {
  const own = new Set(message.mentions.filter(({ id }) => id === bot.openId).map(({ key }) => key));
  const mark = "\0";
  const typed = trimBlank(message.text.replaceAll(mark, ""));
  const marked = replaceMentions(typed, message.mentions, ({ key }) => (own.has(key) ? mark : key));
  // The client puts a space after a mention, which would double the one before it.
  const whole = trimBlank(marked.replace(/(?<=\s)\0[ \u00a0]|\0/g, ""));
  // A hint copied from a card has the bot's name as plain text.
  const pastedEnd = bot.name.length + 1;
  if (bot.name !== "" && /^[@＠]/.test(whole) && whole.startsWith(bot.name, 1) && !/\w/.test(whole.charAt(pastedEnd))) {
    return { text: trimBlank(whole.slice(pastedEnd).replace(AFTER_NAME, "")), isAddressed: true };
  }
  if (own.size === 0) return { text: whole, isAddressed: message.isDirect || message.act !== undefined };
  // Names before a command only copy people in, and quoting someone may put theirs first unasked.
  const names = LEADING_MENTIONS.exec(whole)?.[0] ?? "";
  const isQuotedAuthor = message.quotedId !== null && /^@_user_\d+\s*\0/.test(marked);
  const start = isQuotedAuthor || SLASH_COMMAND.test(whole.slice(names.length)) ? names.length : 0;
  return { text: trimBlank(whole.slice(start).replace(AFTER_NAME, "")), isAddressed: true };
}

/** Said to everyone or to another bot, however much it looks like one of our commands. */
export function isForOthers(message: Message, bot: Bot): boolean {
  if (message.isDirect || message.scheduleId || message.act) return false;
  const others = message.mentions.filter(({ id }) => id !== bot.openId);
  const { text, isAddressed } = withoutBot(message, bot);
  const mentionAt = (key: string | undefined): Mention | undefined => message.mentions.find((one) => one.key === key);
  if (isAddressed) {
    // Quoting our card may put our name before that of the bot which is meant.
    const [, first, second] = /^(@_user_\d+)\s*(@_user_\d+)/.exec(message.text) ?? [];
    const isAnotherNext = others.some((other) => other.isBot && other === mentionAt(second));
    return message.quotedId !== null && mentionAt(first)?.id === bot.openId && isAnotherNext;
  }
  if (text.includes("@_all") || others.some(({ isBot }) => isBot)) return true;
  // Feishu does not always say which names are bots.
  const unknown = others.filter(({ isBot }) => isBot === undefined);
  return unknown.some(({ key }) => SLASH_COMMAND.test(text) || text.startsWith(key));
}
