import { freeName, safeName } from "../base/file-names.ts";
import { Refusal } from "../base/refusal.ts";
import { type Actor, type Board, checkFileSize } from "../board/board.ts";
import type { StoredFile } from "../store/files.ts";
import { findMemory, type Memory } from "./memory.ts";
import { rulesOf, ruleText } from "./rules.ts";

// Every remembered file is copied into every task's folder, hence the limits.
const MAX_FILES = 10;
const MAX_FILE_MB = 10;

export type FileMemory = Memory & { file: StoredFile };

/** Oldest first. */
export function filesOf(board: Board, chatId: string | null): FileMemory[] {
  return chatId === null ? [] : rulesOf(board, chatId).filter((rule): rule is FileMemory => rule.file !== null);
}

/** The same bytes again are the same memory, which takes the new note if there is one. */
export function rememberFile(board: Board, actor: Actor, chatId: string, sent: StoredFile, note: string): FileMemory {
  const text = ruleText(note);
  checkFileSize(board, sent);
  if (sent.size > MAX_FILE_MB * 2 ** 20)
    throw new Refusal("remembered_file_too_large", { name: sent.name, limit: MAX_FILE_MB });
  return board.store.transaction(() => {
    const kept = filesOf(board, chatId);
    const standing = kept.find(({ file }) => file.hash === sent.hash);
    if (standing && (text === "" || text === standing.text)) return standing;
    if (standing && standing.author !== actor.id)
      throw new Refusal("file_remembered_by_another", { name: standing.file.name, ref: `R${standing.id}` });
    if (standing) {
      board.store.update("memories", standing.id, { text });
      return { ...standing, text };
    }
    if (kept.length >= MAX_FILES) throw new Refusal("too_many_remembered_files", { limit: MAX_FILES });
    const isTaken = (name: string): boolean => kept.some(({ file }) => file.name.toLowerCase() === name.toLowerCase());
    const id = board.store.insert("memories", {
      kind: "rule",
      chat_id: chatId,
      text,
      file_json: { name: freeName(safeName(sent.name), isTaken), hash: sent.hash, size: sent.size },
      author: actor.id,
      created_at: board.now(),
    });
    return findMemory(board, chatId, { id }) as FileMemory;
  });
}

export function rememberedFiles({ store }: Pick<Board, "store">): StoredFile[] {
  const sql = "SELECT file_json FROM memories WHERE kind = 'rule' AND file_json IS NOT NULL";
  return store.all<FileMemory>(sql).map(({ file }) => file);
}
