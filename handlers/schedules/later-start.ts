import { findMoment } from "../../src/calendar/index.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { calendarOf } from "../../src/plans/pace.ts";

const FLAG = /(?:^|\s)(?:[-－]{2}|[—–]{1,2})at(?:[\s=＝:：]+|$)/i;
/** 周报，明早9点再写. With no 再, a time in a request is more likely its subject or its deadline. */
const IN_WORDS = /(?:^|[,，;；。])\s*(?:等到?)?([^,，;；。\n]{2,24}?)再(?:开始|[写做弄画查]|调研|分析)吧?[。.!！]?$/;
const CLOSING_CHARS = 40;

/** The words for when a request is to start, and the request without them. */
export function takeStart({ board, services }: MessageContext, typed: string): { start?: string; text: string } {
  const find = (words: string): ReturnType<typeof findMoment> =>
    findMoment(words, board.now(), calendarOf(services.config));
  const flag = FLAG.exec(typed);
  if (flag) {
    const [before, after] = [typed.slice(0, flag.index).trim(), typed.slice(flag.index + flag[0].length)];
    // Put first, the flag's words run on into the request.
    const found = before === "" ? find(after) : undefined;
    return found && after.startsWith(found.phrase)
      ? { start: found.phrase, text: found.rest }
      : { start: after, text: before };
  }
  const [closing, start] = IN_WORDS.exec(typed.slice(-CLOSING_CHARS)) ?? [];
  const found = start === undefined ? undefined : find(start);
  if (!closing || !found || !start?.endsWith(found.phrase)) return { text: typed };
  return {
    start: found.phrase,
    text: typed.slice(0, typed.lastIndexOf(found.phrase)).replace(/[\s,，;；。]*(?:等到?)?$/, ""),
  };
}
