import { Refusal } from "../../src/base/refusal.ts";
import { checkLength } from "../../src/board/board.ts";
import { type Calendar, findMoment, parseRecurrence } from "../../src/calendar/index.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeMentions } from "../../src/chat/language/mentions.ts";
import { withoutFullStop } from "../../src/chat/language/normalise.ts";
import { trimSeparators } from "../../src/chat/language/parse.ts";
import { REMIND } from "../../src/chat/notices/recurring.ts";
import { change, changeable, keep, schedulesHere } from "../schedules/keeping.ts";
import { timingIn } from "../schedules/timing.ts";
import { obey, orderInWords, scheduleInSight } from "./schedules.ts";

const EVERYONE = String.raw`@_all|@?(?:所有人|全体成员|全员|everyone\b|everybody\b)|@all\b|大家|我们|us\b`;
const WHO = String.raw`(?:(?:@_user_\d+|${EVERYONE}|我(?![的司])|me\b)(?:[\s,，、]|和(?=\s*[@我])|and\s(?=@|me\b))*)+`;
const LEADING_WHO = new RegExp(`^${WHO}`, "i");
/** 提醒我明天10点开会, 每周五提醒大家交周报, "remind me at 3pm to call". */
const SENTENCE = new RegExp(
  String.raw`^(?:请你?|麻烦你?|帮我|please\s)*(.{0,30}?)[\s,，]*(?:的时候)?(?:请|记得|帮我|再)*(?:提醒|\bremind\s)(?:一?下)?\s*(${WHO})(?:一下)?(.*)$`,
  "is",
);
/** Every message is tried against the sentence, which would be slow on a long one. The planner reads those. */
const SENTENCE_CHARS = 200;
/** A question, or a second request, is for the planner. */
const SAYS_MORE = /[?？吗]\s*$|[,，;；。]\s*(?:再|另外|顺便|然后|还有|并且?|and\b|then\b|also\b)/i;
const AHEAD =
  /提前\s*[\d一两二三四五六十半]+\s*个?(?:分|小时|天)(?!.*[到交完])|\b(?:minutes?|hours?)\s+(?:before|early|ahead)\b/i;
/** Whether words are a time at all does not depend on the day or the place. */
const ANYWHERE: Calendar = { timeZone: "UTC", holidays: [], workdays: [] };

export const remindCommand: Command = {
  name: "remind",
  aliases: ["提醒"],
  guide:
    "[@NAME|@all] WHEN TEXT: pings the speaker or them then, and does no work. WHEN may repeat. S1 change to WHEN|remove",
  inWords: orderInWords,
  withoutSlash: "unprompted",
  phrase(text) {
    if (text.length > SENTENCE_CHARS) return undefined;
    const [, when = "", who, rest = ""] = (!/^[/／]/.test(text) && SENTENCE.exec(text)) || [];
    if (!who || SAYS_MORE.test(text) || AHEAD.test(text)) return undefined;
    const isPlain = when === "" ? restAfterTime(rest) !== undefined : restAfterTime(when) === "";
    return isPlain ? `${who.trim()} ${when} ${rest}` : undefined;
  },
  run(ctx, typed) {
    const reminders = schedulesHere(ctx).filter(({ message }) => message.pings);
    if (!obey(ctx, typed, reminders, "remind")) add(ctx, typed);
  },
};

/** What is left of the words without the time in them, or `undefined` if they hold none. */
function restAfterTime(words: string): string | undefined {
  const repeating = parseRecurrence(words, 0, ANYWHERE, { times: [0] });
  if (!("problem" in repeating) && repeating.rest === "") return "";
  try {
    return findMoment(words, 0, ANYWHERE)?.rest ?? ("problem" in repeating ? undefined : repeating.rest);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A time that is only half understood is asked about by the planner, which then hears the answer.
    return "problem" in repeating ? undefined : repeating.rest;
  }
}

function add(ctx: MessageContext, typed: string): void {
  checkLength(ctx.board, typed);
  if (AHEAD.test(typed)) throw new Refusal("moment_early");
  const first = takeWho(typed);
  const { rest, ...timing } = timingIn(ctx, first.rest);
  const second = first.who ? { who: "", rest } : takeWho(rest.replace(/^提醒(?=\s*[我大所全@])/, ""));
  const words = withoutFullStop(trimSeparators(second.rest)).replace(/^(?:to|that|about)\s+/i, "");
  const inSight = words === "" && scheduleInSight(ctx);
  const quoted = inSight ? changeable(ctx, inSight.id) : undefined;
  const pings = pingsOf(ctx, first.who || second.who, words);
  // 10分钟后再提醒我, in reply to a reminder, means that reminder.
  if (quoted?.message.pings && quoted.recurrence.kind === "once" && quoted.owner === ctx.actor.id && quoted.nextAt)
    change(ctx, quoted, timing);
  else {
    const { text, mentions } = quoted?.message.pings ? quoted.message : { ...ctx.message, text: REMIND + words };
    keep(ctx, timing, { ...ctx.message, text: ctx.withEveryone(text), mentions, pings, act: undefined });
  }
}

function takeWho(text: string): { who: string; rest: string } {
  const [who = ""] = LEADING_WHO.exec(text) ?? [];
  const rest = trimSeparators(text.slice(who.length));
  // A name that was typed and not picked would ping nobody.
  const [name] = /^[@＠](?![\d_])[^\s\d]{1,20}/.exec(rest) ?? [];
  if (name) throw new Refusal("not_a_person", { name });
  return { who, rest };
}

/** With nobody named first, it is for the speaker and for whomever the words mention. */
function pingsOf({ message, actor, chat }: MessageContext, who: string, words: string): string[] {
  const { ids } = takeMentions(who || words, message.mentions);
  if (chat.isDirect && who && ids.some((id) => id !== actor.id)) throw new Refusal("remind_needs_group");
  if (new RegExp(EVERYONE, "i").test(who.replace(/@_user_/g, "")) || (!who && words.includes("@_all"))) return ["all"];
  return [...new Set([...(!who || /我|me/i.test(who) ? [actor.id] : []), ...ids])];
}
