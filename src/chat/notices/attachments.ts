import { zipSync } from "fflate";
import { freeName, safeName } from "../../base/file-names.ts";
import { oneLine } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { filesForChat } from "../../board/review/forms.ts";
import { type Round, type RoundFile, roundHeading } from "../../board/review/rounds.ts";
import type { StoredFile } from "../../store/files.ts";

const OPENS_ON_A_PHONE = /\.(md|txt|docx|pptx|xlsx|csv|pdf|png|jpe?g|gif|webp|html)$/i;
const MAX_LOOSE = { all: 8, code: 3 };

/** The files of a round as they travel: one by one, or if there are many, in one zip that keeps their folders. */
export function filesToSend(board: Board, round: Round): StoredFile[] {
  const files = filesForChat(round);
  const code = files.filter(({ path }) => path.includes("/") || !OPENS_ON_A_PHONE.test(path));
  const zip = files.length > MAX_LOOSE.all || code.length > MAX_LOOSE.code ? zipOf(board, files) : undefined;
  // Feishu refuses an empty file; the card lists it as empty.
  if (!zip || zip.length > board.limits.file_bytes) return files.filter(({ size }) => size > 0);
  const { ref, title } = roundHeading(board, round);
  return [board.files.put(safeName(`${ref} ${oneLine(title, 30)}.zip`), zip)];
}

function zipOf(board: Board, files: RoundFile[]): Uint8Array {
  const entries = new Map<string, Uint8Array>();
  for (const file of files)
    entries.set(
      freeName(file.path, (name) => entries.has(name), `T${file.taskId}`),
      board.files.read(file),
    );
  // A fixed date, so that the zip that was reviewed and the zip that is delivered are the same bytes.
  return zipSync(Object.fromEntries(entries), { level: 1, mtime: new Date(2000, 0, 1) });
}
