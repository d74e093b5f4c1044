import { withOriginals } from "../../board/review/originals.ts";
import { rendersOf } from "../../board/review/renders.ts";
import { roundsOf } from "../../board/review/rounds.ts";
import { changedFiles, compareFiles, isDocument } from "../../documents/compare/compare.ts";
import { findComparison, isMarkedUp, saveComparison, saveMarkedUp } from "../../documents/compare/records.ts";
import { passagesJob } from "../../documents/compare/word-diff.job.ts";
import { hasMarkupJob } from "../../documents/edit/edit.job.ts";
import type { StoredFile } from "../../store/files.ts";
import { callerOf, type HandInContext } from "../tools/tool.ts";

const FILES_COMPARED = 8;
/** Any earlier version may be brought back, and its card then shows how it differs from this one. */
const ROUNDS_COMPARED = 6;

/** Compares documents with their originals and with what people have seen, for the reviewer's brief and the review card. */
export async function compareDocuments(handIn: HandInContext, files: StoredFile[]): Promise<void> {
  const { board, task } = handIn;
  await findMarkup(handIn, files);
  const documents = files.filter(isDocument).slice(0, FILES_COMPARED);
  if (documents.length === 0) return;
  // A made file's changes show in its Markdown.
  const hasMarkdown = (file: StoredFile): boolean =>
    rendersOf(board, [file]).some(({ sourceName }) => sourceName.endsWith(".md"));
  const seen = roundsOf(board, task.requestId).slice(-ROUNDS_COMPARED);
  const pairs = [
    ...withOriginals(board, task.requestId, documents),
    ...seen
      .flatMap((round) => changedFiles(round.files.filter(isDocument), documents))
      .flatMap(({ old, now }): [StoredFile, StoredFile][] => (old && now && !hasMarkdown(now) ? [[old, now]] : [])),
  ];
  for (const pair of pairs) {
    if (findComparison(board.store, pair)) continue;
    const passages = await compareFiles(board.files.root, pair, callerOf(handIn), passagesJob);
    if (passages) saveComparison(board.store, pair, passages);
  }
}

/** In the Word files, and in those that were only printed as PDF. */
async function findMarkup(handIn: HandInContext, files: StoredFile[]): Promise<void> {
  const { board, workspace } = handIn;
  const printed = files.filter(({ name }) => /\.pdf$/i.test(name));
  const sources = new Set(rendersOf(board, printed).map(({ sourceHash }) => sourceHash));
  for (const file of [...files, ...workspace.laid.filter(({ hash }) => sources.has(hash))])
    if (/\.docx$/i.test(file.name) && isMarkedUp(board.store, file) === undefined)
      saveMarkedUp(board.store, file, await hasMarkupJob({ root: board.files.root, file }, callerOf(handIn)));
}
