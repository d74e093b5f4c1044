import { Refusal } from "../../src/base/refusal.ts";
import { isLongerThan } from "../../src/base/text/characters.ts";
import { shorten } from "../../src/base/text/shorten.ts";
import { type DefinitionKind, setDefinition } from "../../src/board/chat-definitions.ts";
import { scheduleRef } from "../../src/board/ids.ts";
import { isAdmin } from "../../src/board/permissions.ts";
import { schedulesOf } from "../../src/board/plans/recurring.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { trimSeparators } from "../../src/chat/language/parse.ts";
import type { Message } from "../../src/chat/message.ts";
import { enqueue } from "../../src/chat/outbound/outbox.ts";
import type { StoredFile } from "../../src/store/files.ts";
import { confirmedOwner } from "../commands/settings.ts";
import { materialOf } from "../inputs/material.ts";

// What teaching a role and teaching a flow have in common.

export const ACTIONS = {
  list: ["list", "列表", "help", "帮助"],
  show: ["show", "查看"],
  save: ["save", "保存"],
  add: ["add", "补充", "追加"],
  edit: ["edit", "set", "修改", "改成", "改为"],
  remove: ["remove", "delete", "rm", "删除", "删掉", "移除"],
};
export type Action = keyof typeof ACTIONS;

const LONGEST_GUIDE = 20_000;
const SHOWN_CHARS = 2000;

/** Splits a leading action's word from the rest. A Chinese one needs no space after it. */
export function takeAction(text: string): { action?: Action; rest: string } {
  const head = text.slice(0, 10).normalize("NFKC").toLowerCase();
  for (const [action, words] of Object.entries(ACTIONS)) {
    const word = words.find((one) => head.startsWith(one) && !/^[a-z][\w-]/.test(head.slice(one.length - 1)));
    if (word) return { action: action as Action, rest: trimSeparators(text.slice(word.length)) };
  }
  return { rest: text };
}

/** Splits a leading name, with or without quotation marks, from the rest. */
export function takeName(text: string): { name: string; rest: string } {
  const [head = "", name = ""] = /^[「“"'《]?([^\s:：,，;；。「」“”"'《》]*)[」”"'》]?/.exec(text) ?? [];
  return { name: name.normalize("NFKC").replace(/\.$/, ""), rest: trimSeparators(text.slice(head.length)) };
}

export function checkName(name: string): void {
  const isReserved = /^(?:[tpsrq]-?\d+|ou_.*|none|null|web|larkcrew|assistant)$/i.test(name) || takeAction(name).action;
  if (!/^\p{L}[\p{L}\p{N}_-]{1,19}$/u.test(name) || isReserved)
    throw new Refusal("bad_own_name", { name: shorten(name, 30) });
}

export function checkMayTeach(ctx: MessageContext): void {
  if (!isAdmin(ctx.board, ctx.actor.id) && confirmedOwner(ctx) !== ctx.actor.id) throw new Refusal("may_not_teach");
}

export function keep(
  { board, actor, chat }: MessageContext,
  kind: DefinitionKind,
  name: string,
  definition: object | null,
): void {
  setDefinition(board, actor, { chatId: chat.id, kind, name }, definition);
}

/** The text of the quoted message, and of the files and documents that the message quotes, carries or links to. */
export function readGuide(ctx: MessageContext): string {
  const { quotedText, files } = materialOf(ctx, ctx.text);
  return [...files.map((file) => textOf(ctx, file)), quotedText].filter(Boolean).join("\n\n").replace(/\r\n?/g, "\n");
}

function textOf(ctx: MessageContext, { name, hash, size }: StoredFile): string {
  const need = { kind: "text", chatId: ctx.chat.id, file: { name, hash, size }, chars: 2 * LONGEST_GUIDE + 1 } as const;
  const fact = hash ? ctx.know(need) : undefined;
  if (!fact || "error" in fact || !fact.value.trim()) throw new Refusal("guide_unreadable", { name });
  return fact.value.trim();
}

export function checkGuideLength(text: string): void {
  if (isLongerThan(text, LONGEST_GUIDE)) throw new Refusal("guide_too_long", { limit: LONGEST_GUIDE });
}

/** The file, which can be edited and quoted back, goes too if it is wanted or the words are too long for a message. */
export function showTaught(
  ctx: MessageContext,
  words: string,
  { name, text }: { name: string; text: string },
  wantsFile: boolean,
): void {
  const { board, chat, message } = ctx;
  ctx.tell(shorten(words, SHOWN_CHARS));
  if (!wantsFile && words.length <= SHOWN_CHARS) return;
  const file = board.files.put(name, Buffer.from(text));
  enqueue(board, { chatId: chat.id, purpose: "answer", replyTo: message.id }, { type: "file", file });
}

/** The ids of the chat's schedules whose command passes the test. */
export function schedulesUsing({ board, chat }: MessageContext, uses: (command: string) => boolean): string[] {
  return schedulesOf<unknown, Message>(board, chat.id)
    .filter(({ message }) => uses(message.text))
    .map(({ id }) => scheduleRef(id));
}
