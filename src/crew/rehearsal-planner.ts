import type { Locale } from "../base/text/locale.ts";
import { oneLine } from "../base/text/shorten.ts";
import { saidIn } from "../board/planner/conversation.ts";
import type { Plan } from "../board/requests.ts";
import { planOf } from "../board/requests.ts";
import { parentsOf } from "../board/tasks/graph.ts";
import { tasksOf } from "../board/tasks/tasks.ts";
import type { ToolCall } from "../models/model.ts";
import type { ToolContext } from "./tools/tool.ts";

// The rehearsal model understands nothing. It takes a few plain verbs for a request, and says what it is to all else.

const ASKS_FOR_WORK =
  /写|做[一个份张]|做成|整理|调研|设计|画[一个张]|生成|起草|策划|准备|总结|分析|出[一个份]|\b(?:write|make|draft|design|research|prepare|summari[sz]e|analy[sz]e)\b/i;
const ASKS_ABOUT_US = /^你(?:能|会|可以)|^(?:what|how|can you|who)\b|[吗么呢?？]$/i;
const ASKS_FOR_STEPS = /方案|策划|调研|发布会|\b(?:plan|research|launch)\b/i;
const ASKS_FOR_CHANGE = /^(?:再|还要|把)?[加改换删]|\b(?:add|change)\b/i;
const ASKS_FOR_PICTURE = /图|海报|封面|\b(?:picture|poster|cover)s?\b/i;
const ASKS_FOR_DECK = /PPT|演示|幻灯片|\b(?:deck|slides)\b/i;
const ASKS_FOR_SHEET = /表格|报表|数据|Excel|\b(?:workbook|spreadsheet)\b/i;

export type Move = Omit<ToolCall, "id"> | { text: string };

export function rehearsePlanner(context: ToolContext, locale: Locale): Move[] {
  const { board, task } = context;
  const draft = planOf(board, task.requestId);
  if (draft) return [withOneMoreStep(context, draft, locale)];
  const { asked } = saidIn(board, task.id)?.context ?? {};
  const words = task.title;
  const recentDraft = asked?.find(({ kind }) => kind === "draft");
  if (recentDraft && ASKS_FOR_CHANGE.test(words))
    return [{ name: "act", input: { command: `/revise ${recentDraft.ref} ${words}` } }];
  if (asked?.some(({ isQuoted }) => isQuoted)) return [{ text: locale.text("rehearsal.reply") }];
  // With no situation, the words came by /plan.
  if (asked && (!ASKS_FOR_WORK.test(words) || ASKS_ABOUT_US.test(words)))
    return [{ text: locale.text("rehearsal.about") }];
  const title = locale.text("rehearsal.plan", { title: oneLine(words, 40) });
  const step = (key: string, assignee: string, parents: string[]): object => ({ key, assignee, parents, title });
  const isOneTask = /写|write/i.test(words) || (asked && !ASKS_FOR_STEPS.test(words));
  const tasks = isOneTask
    ? [step("write", makerFor(words), [])]
    : [step("research", "researcher", []), step("write", makerFor(words), ["research"])];
  return [{ name: "propose_plan", input: { title, tasks } }];
}

export function wantsPicture(words: string): boolean {
  return ASKS_FOR_PICTURE.test(words) && !ASKS_FOR_DECK.test(words);
}

function makerFor(words: string): string {
  if (ASKS_FOR_DECK.test(words) || ASKS_FOR_PICTURE.test(words)) return "designer";
  return ASKS_FOR_SHEET.test(words) ? "analyst" : "writer";
}

function withOneMoreStep({ board, task }: ToolContext, draft: Plan, locale: Locale): Move {
  const steps = tasksOf(board, draft.requestId).map(({ id, title, assignee, options }) => ({
    key: options.key,
    title,
    assignee,
    parents: parentsOf(board, id).map((parent) => parent.options.key),
  }));
  const added = {
    key: `step-${steps.length + 1}`,
    title: locale.text("rehearsal.plan", { title: oneLine(task.title, 40) }),
    assignee: makerFor(task.title),
    parents: steps.slice(-1).map(({ key }) => key),
  };
  return { name: "propose_plan", input: { title: draft.title, tasks: [...steps, added] } };
}
