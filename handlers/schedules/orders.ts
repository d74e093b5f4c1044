import { range } from "../../src/calendar/recurrence.ts";
import type { ScheduleInSight } from "../../src/chat/language/command.ts";
import { withoutFullStop } from "../../src/chat/language/normalise.ts";

// What people say to manage schedules and reminders. Pure.

const ACTIONS = {
  pause: /^(pause|stop|暂停|停[止掉用]?)$/,
  resume: /^(resume|继续|恢复|启用)$/,
  remove: /^(remove|delete|rm|cancel|删[除掉了]?|移除|取消)$/,
  review_off: /^(review off|免审|关闭审核)$/,
  review_on: /^(review on|要审|开启审核|恢复审核)$/,
};
const ID = String.raw`\bs-?\d{1,9}(?:\s*[-~到至]\s*s-?\d{1,9})?`;
const IDS = new RegExp(String.raw`^(\D{0,20}?)\s*(${ID}(?:(?:[\s,、和]|and)*${ID})*)\s*(\D{0,12})$`);
const ALL = /全部|所有的?|\ball\b/;
const CHANGE =
  /^(?:把|(?:change|move)\s)?\s{0,4}(?:[sｓ]-?([\d０-９]{1,9}))?\s{0,4}的?(?:时间|内容)?(?:(改[成为到]?|换成|挪到|调到|推迟到|提前到|(?:(?:change|move)\s+)?to\b|change\b|move\b)|(推迟|延后|postpone\b|snooze\b))[\s:：]*(\S.*)$/is;
const LONGEST_RANGE = 100;

export type Action = keyof typeof ACTIONS;

export type Order =
  | { action: Action; ids: number[] | "all" }
  /** `to` is a new time, new words or both; for `postpone`, a length of time. */
  | { action: "change" | "postpone"; id: number; to: string };

export function orderIn(typed: string, inSight?: ScheduleInSight): Order | undefined {
  const [, changed, isChange, isPostponed, to = ""] = CHANGE.exec(typed) ?? [];
  const id = changed ? Number(changed.normalize("NFKC")) : inSight?.id;
  if ((isChange || isPostponed) && id !== undefined) return { action: isChange ? "change" : "postpone", id, to };

  const words = withoutFullStop(typed.slice(0, 300)).normalize("NFKC").toLowerCase();
  const [, before = words, named, after = ""] = IDS.exec(words) ?? [];
  const action = actionIn(`${before}${after}`.replace(ALL, ""));
  if (!action) return undefined;
  if (named) return { action, ids: idsIn(named) };
  if (ALL.test(words)) return { action, ids: "all" };
  return inSight && !(action === "remove" && inSight.hasWork) ? { action, ids: [inSight.id] } : undefined;
}

export function actionIn(words: string): Action | undefined {
  const bare = words.replace(/定时(?:任务)?|提醒|\b(?:schedule|reminder)s?\b|^把|都/gi, "").trim();
  return (Object.keys(ACTIONS) as Action[]).find((name) => ACTIONS[name].test(bare));
}

function idsIn(named: string): number[] {
  const ids = (named.match(new RegExp(ID, "g")) ?? []).flatMap((item) => {
    const [first = 0, last = first] = (item.match(/\d+/g) ?? []).map(Number);
    return last > first && last - first < LONGEST_RANGE ? range(first, last) : [first, last];
  });
  return [...new Set(ids)];
}
