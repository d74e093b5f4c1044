import { normalise } from "./normalise.ts";

// Short replies whose meaning is certain when they stand alone. Anything longer is the planner's to read.

const THANKS =
  "收到[了啦]?|知道[了啦]|了解|明白了?|谢谢[你您啦]?|谢了|感谢|多谢|辛苦[了啦]?|thanks|thank you|thx|got it|noted|🙏";
/** Both "I see" and "yes". */
const OKAY = "好[的滴嘞]?|嗯+|行|ok(?:ay)?|👍|👌";
const YES = "是的?|对的?|可以|没问题|就这样|不错|yes|sure|fine|good";
const NEVER_MIND = "算了|取消|没事了?|不用了|不要了|不做了|点错了|不驳回了|never ?mind|nvm|cancel|my mistake";
const GO = "(?:那|就|现在|可以)*(?:开始|启动|开工)(?:执行|做)?[吧了啦]*|(?:let['’]s |please )?(?:start|go(?: ahead)?)";
const DONE = "(?:我|都|已经?)*(?:完成|做完|做好|办完|办好|搞定|弄好)[了啦]?|(?:is |all )?(?:done|finished)|✅";
const LONGEST = 40;

function onlyOf(words: string, ending: string = ""): (text: string) => boolean {
  const gap = "[\\s,，。.!！~]*";
  const pattern = new RegExp(`^(?:(?:${words})[吧啊呀]?${gap})${ending ? `*(?:${ending})${gap}` : "+"}$`, "u");
  return (text) => text.length <= LONGEST && pattern.test(normalise(text));
}

/** Asks for nothing. */
export const isAcknowledgement: (text: string) => boolean = onlyOf(`${THANKS}|${OKAY}`);
export const isYes: (text: string) => boolean = onlyOf(`${OKAY}|${YES}`);
export const isNeverMind: (text: string) => boolean = onlyOf(NEVER_MIND);
/** 开始, or 好的，开始吧. */
export const isGoAhead: (text: string) => boolean = onlyOf(`${OKAY}|${YES}`, GO);

const IDS = "(?:(?:t-?|#)\\d+[\\s,，、和]*)*";
const SAYS_DONE = new RegExp(`^(${IDS})(?:${DONE})\\s*(${IDS})[\\s。.!！~]*$`, "u");

/** The ids, which may be none, in words that only say that something is done: 搞定, `T5 做完了`, `done T5`. */
export function readDone(text: string): string | undefined {
  const found = text.length <= LONGEST ? SAYS_DONE.exec(normalise(text)) : null;
  return found ? `${found[1]} ${found[2]}`.trim() : undefined;
}

/** What follows a command's word and id in `定稿 T1 了吗`, which asks about the command and does not give it. */
export function isQuestionTag(text: string): boolean {
  return /^了?(?:[吗么没]有?[?？]*|[?？]+)$/.test(text);
}
