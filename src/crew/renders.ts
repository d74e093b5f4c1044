import { posix } from "node:path";
import type { Board } from "../board/board.ts";
import { type StoredFile, sha256 } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";

// Which source each made file came from, so that an edit to the source cannot be handed in with the old result.

interface Render {
  hash: string;
  tool: string;
  sourceName: string;
  sourceHash: string;
}

export function noteRender(board: Board, tool: string, source: { name: string; bytes: Buffer }, output: Buffer): void {
  saveRender(board, { hash: sha256(output), sourceHash: sha256(source.bytes), sourceName: source.name, tool });
}

export function saveRender(board: Board, { hash, sourceHash, sourceName, tool }: Render): void {
  const sql = "INSERT OR REPLACE INTO renders (hash, source_hash, source_name, tool) VALUES (?, ?, ?, ?)";
  board.store.run(sql, hash, sourceHash, sourceName, tool);
}

function madeFiles(board: Board, files: StoredFile[]): { output: StoredFile; source: StoredFile; renders: Render[] }[] {
  return files.flatMap((output) => {
    const renders = board.store.all<Render>("SELECT * FROM renders WHERE hash = ?", output.hash);
    const source = files.find(({ name }) => renders.some(({ sourceName }) => sourceName === name));
    return source ? { output, source, renders } : [];
  });
}

export function checkRendersCurrent(board: Board, files: StoredFile[]): void {
  for (const { output, source, renders } of madeFiles(board, files)) {
    if (renders.some(({ sourceHash }) => sourceHash === source.hash)) continue;
    throw new Refusal("stale_render", { output: output.name, source: source.name, tool: renders[0]?.tool ?? "" });
  }
}

/** A picture's SVG and a deck's outline are working material. A document's Markdown is worth having. */
export function workingSources(board: Board, files: StoredFile[]): string[] {
  return madeFiles(board, files).flatMap(({ source }) =>
    [".svg", ".json"].includes(posix.extname(source.name)) ? source.name : [],
  );
}
