import { tryDecodeText } from "../../base/text/decode.ts";
import type { Board } from "../../board/board.ts";
import { planOf } from "../../board/requests.ts";
import type { Version } from "../../board/review/versions.ts";
import { attachmentsOf } from "../../board/tasks/attachments.ts";
import { commentsOf } from "../../board/tasks/comments.ts";
import { ancestorsOf } from "../../board/tasks/graph.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { linkKey, linksIn } from "../../fetch/links.ts";
import { filesOf } from "../../memory/files.ts";
import type { StoredFile } from "../../store/files.ts";

// What agents really saw on the web, to hold against what they cite.

type Unread = "login" | "verification" | "empty" | "refused" | "failed";

export interface Source {
  url: string;
  /** `found` came up in a search or on a page that was read. */
  state: "found" | "read" | Unread;
}

const PROSE = /\.(md|markdown|txt)$/i;
const FILES_SCANNED = 20;
const LARGEST_SCANNED = 2 ** 20;

/** Once read, a page stays read; a failure to read it outweighs its merely having been found. */
export function noteSources(board: Board, taskId: number, urls: string[], state: Source["state"]): void {
  const sql = `INSERT INTO sources (task_id, key, url, state) VALUES (?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET state = excluded.state WHERE state <> 'read' AND excluded.state <> 'found'`;
  board.store.transaction(() => {
    for (const url of urls) board.store.run(sql, taskId, linkKey(url), url, state);
  });
}

export function unreadSources(board: Board, taskId: number): (Source & { state: Unread })[] {
  return board.store.all("SELECT url, state FROM sources WHERE task_id = ? AND state NOT IN ('found', 'read')", taskId);
}

export function hasSeenSource(board: Board, taskId: number): boolean {
  return board.store.value("SELECT 1 FROM sources WHERE task_id = ? AND state IN ('found', 'read')", taskId) === 1;
}

/** The links in this work that nobody upstream read, found or supplied. Those tried in vain say how. */
export function doubtfulLinks(
  board: Board,
  task: Task,
  versions: Version[],
): { url: string; state?: Source["state"] }[] {
  const cited = linksIn(
    [
      ...versions.map(({ summary }) => summary),
      ...proseOfSome(
        board,
        versions.flatMap(({ files }) => files),
      ),
    ].join("\n"),
  );
  if (cited.length === 0) return [];
  const involved = [task, ...ancestorsOf(board, [task.id])];
  const fromPeople = involved.flatMap((one) => [
    ...peoplesWords(board, one),
    ...attachmentsOf(board, one).map((file) => proseOf(board, file)),
  ]);
  const remembered = filesOf(board, task.chatId).map(({ file }) => proseOf(board, file));
  const supplied = new Set(linksIn([...fromPeople, ...remembered].join("\n")).map(linkKey));
  const statesOf = (key: string): Source["state"][] =>
    involved.flatMap(({ id }) =>
      board.store.values<Source["state"]>("SELECT state FROM sources WHERE task_id = ? AND key = ?", id, key),
    );
  return [...new Map(cited.map((url) => [linkKey(url), url]))].flatMap(([key, url]) => {
    const states = statesOf(key);
    const failure = states.includes("read") ? undefined : states.find((state) => state !== "found");
    return failure || (states.length === 0 && !supplied.has(key)) ? { url, state: failure } : [];
  });
}

/** The brief is written on the main thread, so of a coder's thousands of files only those nearest the top are read. */
function proseOfSome(board: Board, files: StoredFile[]): string[] {
  const prose = files
    .filter(({ name }) => PROSE.test(name))
    .map((file) => ({ file, depth: file.name.split("/").length }));
  return prose
    .sort((a, b) => a.depth - b.depth)
    .slice(0, FILES_SCANNED)
    .map(({ file }) => proseOf(board, file));
}

/** The request and what people have said on it. */
export function peoplesWords(board: Board, task: Task): string[] {
  return [
    `${task.title}\n${task.body}\n${planOf(board, task.requestId)?.goal ?? ""}`,
    ...commentsOf(board, task.id).flatMap(({ authorKind, body }) => (authorKind === "agent" ? [] : body)),
  ];
}

function proseOf(board: Board, file: StoredFile): string {
  return PROSE.test(file.name) && file.size <= LARGEST_SCANNED ? (tryDecodeText(board.files.read(file)) ?? "") : "";
}
