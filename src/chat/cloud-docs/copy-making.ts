import { freeName } from "../../base/file-names.ts";
import type { Board } from "../../board/board.ts";
import { getRound } from "../../board/review/rounds.ts";
import { storedDocxJob } from "../../documents/make/docx/stored.job.ts";
import type { StoredFile } from "../../store/files.ts";
import { MessengerError } from "../messenger.ts";
import { alertOfCopy, alertOfScope } from "../notices/alerts.ts";
import { getOutgoing, type Outgoing, withdraw } from "../outbound/outbox.ts";
import type { SenderParts } from "../outbound/parts.ts";
import { removeOldCopies } from "./old-copies.ts";
import { copyUrlFor, findCopy, type ReadingCopy, readerOf } from "./reading-copies.ts";

// A round's long text waits in the outbox as a file, ahead of its card. It turns void once its reader has the cloud
// copy, and into a DOCX if they cannot have it. So the card follows one or the other, and other chats never wait.

/** Marks an outbox row as a long text that waits for its cloud copy. */
export interface CopyMemo {
  /** `fallback` is the part that no other file of the review holds, which alone is sent if there can be no copy. */
  copy?: { title: string; since?: number; fallback?: StoredFile | null };
}

const PATIENCE_MS = 30_000;
const POLL_MS = { least: 250, most: 3000 };

/** The import step under way for each round, which the group's row and a private reviewer's row both wait for. */
const stepping = new WeakMap<Board, Map<number, Promise<void>>>();

/** Moves a long text's row one step towards its cloud copy. Returns false for a row that is simply to be sent. */
export async function offerCopy(parts: SenderParts, row: Outgoing): Promise<boolean> {
  const { board, log } = parts;
  const { copy, ...memo } = (row.memo ?? {}) as CopyMemo;
  if (!copy || row.content.type !== "file" || row.roundId === null) return false;
  const { file } = row.content;
  // The clock may have been set back since.
  const since = Math.min(copy.since ?? board.now(), board.now());
  const update = (columns: Record<string, unknown>): void =>
    board.store.transaction(() => board.store.update("outbox", row.id, columns));

  let failure = new MessengerError("outage", "the import is taking too long");
  try {
    await advance(parts, row.roundId, file, copy.title);
    if (await share(parts, row, row.roundId)) return true;
  } catch (error) {
    if (!(error instanceof MessengerError)) throw error;
    failure = error;
  }
  const waited = board.now() - since;
  const hadFailed = findCopy(board, row.roundId)?.state === "failed";
  if (!hadFailed && failure.isPassing && waited < PATIENCE_MS) {
    const pause = Math.min(Math.max(waited / 2, POLL_MS.least), POLL_MS.most);
    update({ memo_json: { ...memo, copy: { ...copy, since } }, due_at: board.now() + pause });
    return true;
  }
  if (!hadFailed) {
    log.warn({ round: row.roundId, ...failure.forLog }, "no reading copy; a DOCX goes instead");
    board.store.transaction(() => {
      board.store.run("UPDATE reading_copies SET state = 'failed' WHERE id = ? AND state <> 'ready'", row.roundId);
      if (failure.trouble === "scope") alertOfScope(parts, "doc_copy", failure);
      else alertOfCopy(parts, failure);
    });
  }
  const { fallback = file } = copy;
  if (fallback) update({ memo, content: { type: "file", file: await asDocx(parts, row.roundId, fallback) } });
  else board.store.transaction(() => withdraw(board, [row]));
  return true;
}

function advance(parts: SenderParts, roundId: number, file: StoredFile, title: string): Promise<void> {
  const rounds = stepping.get(parts.board) ?? new Map<number, Promise<void>>();
  stepping.set(parts.board, rounds);
  const step = rounds.get(roundId) ?? importCopy(parts, roundId, file, title).finally(() => rounds.delete(roundId));
  rounds.set(roundId, step);
  return step;
}

async function importCopy(parts: SenderParts, id: number, file: StoredFile, title: string): Promise<void> {
  const { board } = parts;
  const { copies } = parts.messenger;
  const copy = (): ReadingCopy => findCopy(board, id) as ReadingCopy;
  const save = (columns: Record<string, unknown>): void =>
    board.store.transaction(() => board.store.update("reading_copies", id, columns));
  if (!findCopy(board, id))
    board.store.transaction(() => board.store.insert("reading_copies", { id, state: "new", created_at: board.now() }));
  if (copy().state === "asked") throw new MessengerError("permanent", "the answer to the import was lost");
  if (copy().state === "new") {
    if (copy().fileToken === null) await removeOldCopies(parts);
    const fileToken = copy().fileToken ?? (await copies.uploadMarkdown(file.name, board.files.read(file)));
    save({ state: "asked", file_token: fileToken });
    const ticket = await copies.startImport(fileToken, title).catch((error: unknown) => {
      // Only a clear refusal shows that asking again cannot make a second document.
      if (error instanceof MessengerError && error.trouble !== "outage") save({ state: "new" });
      throw error;
    });
    save({ state: "importing", ticket });
  }
  if (copy().state !== "importing") return;
  const result = await copies.importState(copy().ticket as string);
  if (result.state === "done") save({ state: "ready", token: result.token, url: result.url });
}

/** False while there is no copy to share. */
async function share({ board, messenger }: SenderParts, row: Outgoing, roundId: number): Promise<boolean> {
  const { state, token } = findCopy(board, roundId) as ReadingCopy;
  if (state !== "ready") return false;
  if (getOutgoing(board, row.id).state !== "pending") return true;
  const reader = readerOf(board, row);
  if (!copyUrlFor(board, row)) await messenger.copies.share(token as string, reader);
  board.store.transaction(() => {
    board.store.run("INSERT OR IGNORE INTO copy_readers (round_id, reader) VALUES (?, ?)", roundId, reader);
    withdraw(board, [row]);
  });
  return true;
}

/** The Markdown itself, if a DOCX would not hold all of it. */
async function asDocx({ board, log }: SenderParts, roundId: number, file: StoredFile): Promise<StoredFile> {
  const { files, number, chatId } = getRound(board, roundId);
  try {
    const { bytes, warnings } = await storedDocxJob(
      { objects: board.files.root, source: file, files },
      { chat: chatId },
    );
    if (warnings.some((warning) => warning.includes("left out"))) return file;
    const stem = file.name.replace(/\.v\d+\.md$/, "");
    const name = freeName(`${stem}.docx`, (candidate) => files.some((one) => one.name === candidate), "md");
    return board.files.put(name.replace(/\.docx$/, `.v${number}.docx`), bytes);
  } catch (err) {
    log.warn({ err, round: roundId }, "could not make a DOCX; the Markdown goes instead");
    return file;
  }
}
