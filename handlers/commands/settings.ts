import { Refusal } from "../../src/base/refusal.ts";
import { getChat, setLanguage } from "../../src/board/chats.ts";
import {
  changeReviewSettings,
  enrolAdmin,
  isAdmin,
  type ReviewSettings,
  switchHistory,
} from "../../src/board/permissions.ts";
import { headingOf } from "../../src/board/requests.ts";
import { parseTokenCount, tokenCount } from "../../src/board/runs/amounts.ts";
import { raiseBudget, spentBudget } from "../../src/board/runs/budgets.ts";
import { hasWork } from "../../src/board/tasks/tasks.ts";
import { card, markdown, paragraph } from "../../src/chat/cards/elements.ts";
import { ChatText } from "../../src/chat/chat-text.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeMentions } from "../../src/chat/language/mentions.ts";
import { normalise, withoutFullStop } from "../../src/chat/language/normalise.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import { settleHistoryOffer } from "../../src/chat/planner/history-notices.ts";
import { exchangesInContext, subjectNamed } from "../../src/chat/situation/subjects.ts";
import { budget } from "../../src/verbs/kanban/budget.ts";
import { runVerb } from "../verbs.ts";

const RAISING = /-*\braise\b|追加|提高/i;
const ON = ["on", "开启", "打开", "开"];
const OFF = ["off", "关闭", "关"];

export const settingsCommands: Command[] = [
  {
    name: "reviewers",
    aliases: ["审核人", "reviewer"],
    guide: "[@A @B then @C|off|on|clear]: shows or sets who reviews in this chat",
    inWords: (args) => (args === "" ? "run" : "offer"),
    hasNoFreeText: true,
    run: reviewers,
  },
  {
    name: "budget",
    aliases: ["预算"],
    guide: "[ID] [raise [AMOUNT]]: shows the tokens spent, or raises their cap",
    inWords: (args) => (takeRef(args).rest === "" ? "run" : "offer"),
    hasNoFreeText: true,
    run: showOrRaiseBudget,
  },
  {
    name: "history",
    aliases: ["聊天记录"],
    guide: "on|off: whether the crew may read this chat's talk",
    inWords: (args) => (ON.includes(normalise(args)) ? "offer" : "run"),
    hasNoFreeText: true,
    run: history,
  },
  {
    name: "lang",
    aliases: ["语言", "language"],
    guide: "zh|en: the language of the bot's own messages here",
    inWords: "run",
    run: language,
  },
  {
    name: "admin",
    aliases: ["管理员"],
    guide: "",
    inWords: "never",
    isOpenToGuests: true,
    hasNoFreeText: true,
    run: admin,
  },
];

/** `/budget`, `/budget T1`, and with 追加 or an amount, `/budget T1 追加 50万`. Under a card it means that card's budget. */
function showOrRaiseBudget(ctx: MessageContext, args: string): void {
  const { board, actor, chat, chatText } = ctx;
  const { ref, rest } = takeRef(args.replace(RAISING, " "));
  const [quoted, another] = ref ? [subjectNamed(ctx, ref).requestId] : exchangesInContext(ctx);
  const requestId = another === undefined ? quoted : undefined;
  const tokens = rest === "" ? undefined : parseTokenCount(rest);
  if (rest !== "" && !tokens) throw new Refusal("bad_amount", { value: rest });
  if (tokens || RAISING.test(args)) {
    const spender = { requestId: requestId ?? 0, chatId: chat.id };
    const kind = spentBudget(board, spender)?.kind ?? (requestId === undefined ? "chat" : "request");
    const { cap } = raiseBudget(board, actor, kind, spender, tokens);
    ctx.answer(`budget.raised.${kind}`, { cap: tokenCount(cap, chatText.locale) });
  } else {
    runVerb(ctx, budget, requestId !== undefined && hasWork(board, requestId) ? [headingOf(board, requestId).ref] : []);
  }
}

function history(ctx: MessageContext, args: string): void {
  const word = normalise(args);
  if (ON.includes(word) || OFF.includes(word))
    switchHistory(ctx.board, ctx.actor, ctx.chat.id, ON.includes(word), () => confirmedOwner(ctx));
  const isOn = getChat(ctx.board, ctx.chat.id).history === "on";
  if (isOn) settleHistoryOffer(ctx.chatText, ctx.chat.id);
  ctx.answer(isOn ? "history.is_on" : "history.is_off");
}

function reviewers(ctx: MessageContext, args: string): void {
  const wanted = args === "" ? undefined : readSettings(ctx, args);
  if (wanted) changeReviewSettings(ctx.board, ctx.actor, ctx.chat.id, wanted, () => confirmedOwner(ctx));
  const { stages = ctx.chat.stages, isReviewOff } = wanted ?? ctx.chat;
  if (isReviewOff) ctx.answer("reviewers.off");
  else if (stages.length === 0) ctx.answer("reviewers.none");
  else if (stages.length === 1) ctx.answer("reviewers.listed", { people: stages.flat() });
  else {
    const summary = ctx.chatText.text("reviewers.staged");
    const lines = stages.map((people, at) => ctx.chatText.rich("reviewers.stage", { number: at + 1, people }));
    ctx.show(card({ summary }, [paragraph(summary), markdown(lines.join("\n"))]));
  }
}

const THEN = /然后再?是?|再由?|接着|最后|之后|\b(?:and )?then\b|-*[>＞→]+/i;

function readSettings(ctx: MessageContext, args: string): ReviewSettings {
  const { ids, rest } = takeMentions(args, ctx.message.mentions);
  const bot = ctx.message.mentions.find(({ id, isBot }) => isBot && ids.includes(id));
  if (bot) throw new Refusal("reviewer_is_bot", { name: bot.name });
  const word = normalise(rest);
  const stages = args
    .replace(/^(?:先由?|first\b)/i, "")
    .split(THEN)
    .map((part) => takeMentions(part, ctx.message.mentions));
  // Anything else between the names could be a person typed without a real @, who would be left out.
  if (stages.every((stage) => stage.ids.length > 0 && /^(?:[\s,、;和或]|and|or)*$/i.test(stage.rest.normalize("NFKC"))))
    return { stages: stages.map((stage) => stage.ids), isReviewOff: false };
  if (ids.length === 0 && OFF.includes(word)) return { isReviewOff: true };
  if (ids.length === 0 && ON.includes(word)) return { isReviewOff: false };
  if (ids.length === 0 && ["clear", "none", "清空"].includes(word)) return { stages: [], isReviewOff: false };
  throw new Refusal("reviewers_usage");
}

export function confirmedOwner(ctx: MessageContext): string | undefined {
  if (ctx.chat.isDirect) return undefined;
  const fact = ctx.know({ kind: "owner", chatId: ctx.chat.id });
  if ("error" in fact) throw new Refusal("owner_unconfirmed", { error: fact.error });
  return fact.value ?? undefined;
}

function language(ctx: MessageContext, args: string): void {
  const word = withoutFullStop(normalise(args));
  const wanted = /^(zh(-cn)?|cn|chinese|中文|汉语|简体中文)$/.test(word)
    ? "zh-CN"
    : /^(en|english|英文|英语)$/.test(word)
      ? "en"
      : undefined;
  if (wanted) setLanguage(ctx.board, ctx.chat.id, wanted);
  ctx.tell(new ChatText(ctx.services, getChat(ctx.board, ctx.chat.id)).text(wanted ? "lang.set" : "lang.how"));
}

function admin(ctx: MessageContext, code: string): void {
  if (code !== "") enrolAdmin(ctx.board, ctx.actor, ctx.chat.appId, code);
  ctx.answer(isAdmin(ctx.board, ctx.actor.id) ? "admin.enrolled" : "admin.how");
}
