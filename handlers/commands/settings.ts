import { Refusal } from "../../src/base/refusal.ts";
import { getChat, setLanguage } from "../../src/board/chats.ts";
import { planRef, taskRef } from "../../src/board/ids.ts";
import { changeReviewSettings, enrolAdmin, isAdmin, type ReviewSettings } from "../../src/board/permissions.ts";
import { card, markdown, paragraph } from "../../src/chat/cards/elements.ts";
import { Voice } from "../../src/chat/chat-text.ts";
import type { Turn } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeMentions } from "../../src/chat/language/mentions.ts";
import { plain, withoutFullStop } from "../../src/chat/language/normalise.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import { budget } from "../../src/verbs/kanban/budget.ts";
import { runVerb } from "./kanban.ts";

export const settingsCommands: Command[] = [
  { name: "reviewers", aliases: ["审核人", "reviewer"], run: reviewers },
  { name: "budget", aliases: ["预算"], run: showOrRaiseBudget },
  { name: "lang", aliases: ["语言", "language"], run: language },
  { name: "admin", aliases: ["管理员"], run: admin },
];

/** `/budget`, `/budget T1`, and with 追加 or an amount, `/budget T1 追加 50万`. */
function showOrRaiseBudget(turn: Turn, args: string): void {
  const raising = /-*\braise\b|追加|提高/i;
  const { ref, rest } = takeRef(args.replace(raising, " "));
  const id = ref ? [ref.kind === "task" ? taskRef(ref.id) : planRef(ref.id)] : [];
  runVerb(turn, budget, [...(raising.test(args) ? ["--raise"] : []), ...(rest ? [`--tokens=${rest}`] : []), ...id]);
}

function reviewers(turn: Turn, args: string): void {
  const wanted = args === "" ? undefined : readSettings(turn, args);
  if (wanted) changeReviewSettings(turn.board, turn.actor, turn.chat.id, wanted, () => confirmedOwner(turn));
  const { stages = turn.chat.stages, isReviewOff } = wanted ?? turn.chat;
  if (isReviewOff) turn.answer("reviewers.off");
  else if (stages.length === 0) turn.answer("reviewers.none");
  else if (stages.length === 1) turn.answer("reviewers.listed", { people: stages.flat() });
  else {
    const summary = turn.voice.text("reviewers.staged");
    const lines = stages.map((people, at) => turn.voice.rich("reviewers.stage", { number: at + 1, people }));
    turn.show(card({ summary }, [paragraph(summary), markdown(lines.join("\n"))]));
  }
}

const THEN = /然后再?是?|再由?|接着|最后|之后|\b(?:and )?then\b|-*[>＞→]+/i;

function readSettings(turn: Turn, args: string): ReviewSettings {
  const { ids, rest } = takeMentions(args, turn.message.mentions);
  const bot = turn.message.mentions.find(({ id, isBot }) => isBot && ids.includes(id));
  if (bot) throw new Refusal("reviewer_is_bot", { name: bot.name });
  const word = plain(rest);
  const stages = args
    .replace(/^(?:先由?|first\b)/i, "")
    .split(THEN)
    .map((part) => takeMentions(part, turn.message.mentions));
  // Anything else between the names could be a person typed without a real @, who would be left out.
  if (stages.every((stage) => stage.ids.length > 0 && /^(?:[\s,、;和或]|and|or)*$/i.test(stage.rest.normalize("NFKC"))))
    return { stages: stages.map((stage) => stage.ids), isReviewOff: false };
  if (ids.length === 0 && ["off", "关闭", "关"].includes(word)) return { isReviewOff: true };
  if (ids.length === 0 && ["on", "开启", "打开", "开"].includes(word)) return { isReviewOff: false };
  if (ids.length === 0 && ["clear", "none", "清空"].includes(word)) return { stages: [], isReviewOff: false };
  throw new Refusal("reviewers_usage");
}

export function confirmedOwner(turn: Turn): string | undefined {
  if (turn.chat.isDirect) return undefined;
  const fact = turn.know({ kind: "owner", chatId: turn.chat.id });
  if ("error" in fact) throw new Refusal("owner_unconfirmed", { error: fact.error });
  return fact.value ?? undefined;
}

function language(turn: Turn, args: string): void {
  const word = withoutFullStop(plain(args));
  const wanted = /^(zh(-cn)?|cn|chinese|中文|汉语|简体中文)$/.test(word)
    ? "zh-CN"
    : /^(en|english|英文|英语)$/.test(word)
      ? "en"
      : undefined;
  if (wanted) setLanguage(turn.board, turn.chat.id, wanted);
  turn.tell(new Voice(turn.services, getChat(turn.board, turn.chat.id)).text(wanted ? "lang.set" : "lang.how"));
}

function admin(turn: Turn, code: string): void {
  if (code !== "") enrolAdmin(turn.board, turn.actor, turn.chat.appId, code);
  turn.answer(isAdmin(turn.board, turn.actor.id) ? "admin.enrolled" : "admin.how");
}
