import { Refusal } from "../base/refusal.ts";
import type { Actor, Board } from "../board/board.ts";
import { findMemory, MEMORY_COLUMNS, type Memory } from "./memory.ts";

// Every rule goes into every brief of its chat, hence the limits.
export const MAX_RULES = 20;
export const MAX_RULE_CHARS = 300;

/** Saying a rule again returns the one that stands. */
export function remember(board: Board, actor: Actor, chatId: string, typed: string): Memory {
  const text = ruleText(typed);
  if (text === "") throw new Refusal("empty_comment");
  return board.store.transaction(() => {
    const rules = rulesOf(board, chatId).filter(({ file }) => !file);
    const standing = rules.find((rule) => rule.text === text);
    if (standing) return standing;
    if (rules.length >= MAX_RULES) throw new Refusal("too_many_rules", { limit: MAX_RULES });
    const columns = { kind: "rule", chat_id: chatId, text, author: actor.id, created_at: board.now() };
    return findMemory(board, chatId, { id: board.store.insert("memories", columns) }) as Memory;
  });
}

export function ruleText(typed: string): string {
  const text = typed.replace(/\s+/g, " ").trim();
  if ([...text].length > MAX_RULE_CHARS) throw new Refusal("rule_too_long", { limit: MAX_RULE_CHARS });
  return text;
}

/** Oldest first, files included. */
export function rulesOf(board: Board, chatId: string): Memory[] {
  return board.store.all(
    `SELECT ${MEMORY_COLUMNS} FROM memories WHERE kind = 'rule' AND chat_id = ? ORDER BY id`,
    chatId,
  );
}
