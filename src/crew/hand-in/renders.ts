import { posix } from "node:path";
import { RESULT_EXTENSION } from "../../base/file-types.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Board } from "../../board/board.ts";
import { type Render, rendersOf, saveRender } from "../../board/review/renders.ts";
import type { StoredFile } from "../../store/files.ts";

// Which sources each made file came from, so that an edit to one cannot be handed in with the old result.

const WORKING_MATERIAL: Record<string, string> = {
  render_svg: ".svg",
  make_slides: ".json",
  make_xlsx: ".json",
  make_chart: ".json",
};

/** `sources` are the hashes, by name, of the text that the file was made from and of the pictures that it holds. */
export function noteRender(board: Board, tool: string, sources: Map<string, string>, hash: string): void {
  for (const [sourceName, sourceHash] of sources) saveRender(board, { hash, sourceHash, sourceName, tool });
}

/** Each made file's records, of the sources that are still beside it. */
function rendersAmong(board: Board, files: StoredFile[]): (Render & { output: string })[] {
  const names = new Set(files.map(({ name }) => name));
  return rendersOf(board, files)

    .filter(({ sourceName }) => names.has(sourceName))
    .flatMap((render) => files.flatMap(({ name, hash }) => (hash === render.hash ? { ...render, output: name } : [])));
}

export function hasSourcesAmong(board: Board, made: StoredFile, files: readonly StoredFile[]): boolean {
  return rendersOf(board, [made]).every(({ sourceName, sourceHash }) =>
    files.some(({ name, hash }) => name === sourceName && hash === sourceHash),
  );
}

export function checkRendersCurrent(board: Board, files: StoredFile[]): void {
  const renders = rendersAmong(board, files);
  // By content, because of two parents' files with one name the second is laid in under another.
  const current = renders.filter(({ sourceHash }) => files.some(({ hash }) => hash === sourceHash));
  const stale = renders.find(
    ({ output, sourceName }) => !current.some((other) => other.output === output && other.sourceName === sourceName),
  );
  if (stale) throw new Refusal("stale_render", { output: stale.output, source: stale.sourceName, tool: stale.tool });
}

/** A picture's SVG, an outline and a saved result are working material. A document's Markdown is worth having. */
export function workingSources(board: Board, files: StoredFile[]): string[] {
  const sources = rendersAmong(board, files).flatMap(({ sourceName, tool }) =>
    WORKING_MATERIAL[tool] === posix.extname(sourceName) ? sourceName : [],
  );
  return [...sources, ...files.map(({ name }) => name).filter((name) => name.endsWith(RESULT_EXTENSION))];
}
