import { Refusal } from "../../base/refusal.ts";
import type { Board } from "../../board/board.ts";
import type { StoredFile } from "../../store/files.ts";
import { MessengerError } from "../messenger.ts";
import type { Outgoing } from "./outbox.ts";
import { zipJob } from "./zip.job.ts";

// A zip is enqueued as the stored list of its files, and built in the pool when its turn to be sent comes.

interface OutgoingFile extends StoredFile {
  /** The hash of a zip's list. While it is the file's own hash, the zip is not built yet. */
  zipOf?: string;
}

/** Stands for a zip of these files in the outbox. */
export function plannedZip(board: Board, zipName: string, files: StoredFile[]): OutgoingFile {
  const entries = files.map(({ name, hash, size }) => ({ name, hash, size }));
  const list = board.files.put(zipName, Buffer.from(JSON.stringify(entries)));
  return { ...list, zipOf: list.hash };
}

/** The bytes to upload for a row's file. A zip that went with the round's review is not built again. */
export async function bytesToUpload(board: Board, row: Outgoing, file: OutgoingFile): Promise<Buffer> {
  if (file.zipOf !== file.hash) return board.files.load(file);
  const sql = `SELECT content_json FROM outbox WHERE round_id = ?
               AND content_json ->> '$.file.zipOf' = ? AND content_json ->> '$.file.hash' <> ?`;
  const earlier = board.store.get<{ content: { file: StoredFile } }>(sql, row.roundId, file.hash, file.hash);
  const { hash, size } = earlier?.content.file ?? (await build(board, row, file));
  const built = { ...file, hash, size };
  board.store.transaction(() => board.store.update("outbox", row.id, { content_json: { type: "file", file: built } }));
  return board.files.load(built);
}

function build(board: Board, row: Outgoing, list: StoredFile): Promise<StoredFile> {
  return zipJob({ objects: board.files.root, list }, { chat: row.chatId }).catch((error: unknown) => {
    // A process that was killed, or starved of time, says nothing about the files, so the send is tried again.
    const isPassing = error instanceof Refusal && (error.code === "job_crashed" || error.code === "job_too_slow");
    throw isPassing ? new MessengerError("busy", "the zip could not be built") : error;
  });
}
