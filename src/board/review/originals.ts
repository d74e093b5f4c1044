import type { StoredFile } from "../../store/files.ts";
import type { Board } from "../board.ts";
import { attachmentsOfRequest } from "../tasks/attachments.ts";
import { earlierHashes } from "./renders.ts";

const EDITED_IN_PLACE = /\.(docx|pptx|xlsx)$/i;

/** The files that are changed copies of what the request was given, each with that original. */
export function withOriginals<File extends StoredFile>(
  board: Board,
  requestId: number,
  files: File[],
): [original: StoredFile, file: File][] {
  const given = attachmentsOfRequest(board, requestId);
  if (given.length === 0) return [];
  return files.flatMap((file): [StoredFile, File][] => {
    const hashes = EDITED_IN_PLACE.test(file.name) ? earlierHashes(board, file.hash) : [file.hash];
    const original =
      hashes.flatMap((hash) => given.filter((each) => each.hash === hash))[0] ??
      given.findLast(({ name, source }) => name === file.name && !source);
    return original && original.hash !== file.hash ? [[original, file]] : [];
  });
}
