import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { safeName } from "../base/file-names.ts";
import { Refusal } from "../base/refusal.ts";
import { type Board, checkFileSize } from "../board/board.ts";
import type { StoredFile } from "../store/files.ts";

/** Reads a file named on the command line, refusing an oversized one before loading it. */
export function readHostFile(board: Board, path: string): Buffer {
  try {
    checkFileSize(board, { name: path, size: statSync(path).size });
    return readFileSync(path);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("unreadable_file", { path, error: (error as NodeJS.ErrnoException).code ?? "" });
  }
}

export function storeHostFile(board: Board, path: string): StoredFile {
  return board.files.put(safeName(basename(path)), readHostFile(board, path));
}
