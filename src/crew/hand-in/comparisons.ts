import { withOriginals } from "../../board/review/originals.ts";
import { rendersOf } from "../../board/review/renders.ts";
import { roundsOf } from "../../board/review/rounds.ts";
import { changedFiles, compareFiles, isDocument } from "../../documents/compare/compare.ts";
import { changedPassages, findComparison, saveComparison } from "../../documents/compare/passages.ts";
import type { StoredFile } from "../../store/files.ts";
import { callerOf, type HandInContext } from "../tools/tool.ts";

const FILES_COMPARED = 8;

/** Compares documents with their originals and with what people last saw, for the reviewer's brief and the review card. */
export async function compareDocuments(handIn: HandInContext, files: StoredFile[]): Promise<void> {
  const { board, task } = handIn;
  const documents = files.filter(isDocument).slice(0, FILES_COMPARED);
  if (documents.length === 0) return;
  // A made file's changes show in its Markdown.
  const hasMarkdown = (file: StoredFile): boolean =>
    rendersOf(board, [file]).some(({ sourceName }) => sourceName.endsWith(".md"));
  const seen = roundsOf(board, task.requestId).at(-1)?.files.filter(isDocument) ?? [];
  const pairs = [
    ...withOriginals(board, task.requestId, documents),
    ...changedFiles(seen, documents).flatMap(({ old, now }): [StoredFile, StoredFile][] =>
      old && now && !hasMarkdown(now) ? [[old, now]] : [],
    ),
  ];
  for (const pair of pairs) {
    if (findComparison(board.store, pair)) continue;
    const pieces = await compareFiles(board.files.root, pair, callerOf(handIn));
    if (pieces) saveComparison(board.store, pair, changedPassages(pieces));
  }
}
