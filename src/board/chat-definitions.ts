import { Refusal } from "../base/refusal.ts";
import type { Actor, Board } from "./board.ts";
import { logEvent } from "./events.ts";

// A chat's own roles and flows. The board keeps them without reading them.

export type DefinitionKind = "role" | "flow";

/** Every chat's own roles work on the default model, so they share the slots and the hold kept under this name. */
export const CHAT_ROLES = "(chats)";
/** Of each kind. All of them are in the planner's brief. */
const MOST_DEFINITIONS = 20;

export function definitionsOf<Definition>(board: Board, chatId: string, kind: DefinitionKind): Definition[] {
  const sql = "SELECT definition_json FROM chat_definitions WHERE chat_id = ? AND kind = ? ORDER BY name";
  return board.store.all<{ definition: Definition }>(sql, chatId, kind).map(({ definition }) => definition);
}

/** The name under which a role's slots and hold are kept. */
export function seatOf(board: Board, chatId: string | null, role: string): string {
  const sql = "SELECT 1 FROM chat_definitions WHERE chat_id = ? AND kind = 'role' AND name = ?";
  return board.store.value(sql, chatId, role) === 1 ? CHAT_ROLES : role;
}

/** Adds or replaces one, or with `null` removes it. */
export function setDefinition(
  board: Board,
  actor: Actor,
  { chatId, kind, name }: { chatId: string; kind: DefinitionKind; name: string },
  definition: object | null,
): void {
  board.store.transaction(() => {
    board.store.run("DELETE FROM chat_definitions WHERE chat_id = ? AND kind = ? AND name = ?", chatId, kind, name);
    if (definition && definitionsOf(board, chatId, kind).length >= MOST_DEFINITIONS)
      throw new Refusal(`too_many_${kind}s`, { limit: MOST_DEFINITIONS });
    if (definition) board.store.insert("chat_definitions", { chatId, kind, name, definition });
    logEvent(board, actor, "definition_changed", {}, { chat_id: chatId, kind, name, removed: definition === null });
  });
}

export function openTasksOfRole(board: Board, chatId: string, role: string): number[] {
  const sql = `SELECT id FROM tasks WHERE chat_id = ? AND assignee = ? AND status NOT IN ('done', 'cancelled', 'archived')
               ORDER BY id`;
  return board.store.values(sql, chatId, role);
}
