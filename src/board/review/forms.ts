import type { Board } from "../board.ts";
import { planOf } from "../requests.ts";
import { commentsOf } from "../tasks/comments.ts";
import { tasksOf } from "../tasks/tasks.ts";
import { rendersOf } from "./renders.ts";
import type { Round, RoundFile } from "./rounds.ts";

// One piece may be in a round in several forms: its Markdown, and the Word file or page made from that.

const ASKS_FOR_SOURCE = /markdown|\bmd\b|源文件|源稿/i;

/** Marks each made file with its Markdown, and that Markdown as a mere source unless people asked for it. */
export function withForms(board: Board, requestId: number, files: RoundFile[]): RoundFile[] {
  const renders = rendersOf(board, files).filter(({ sourceName }) => /\.md$/i.test(sourceName));
  const marked = files.map((file) => {
    const sources = renders.filter(({ hash }) => hash === file.hash).map(({ sourceHash }) => sourceHash);
    const madeFrom = sources.find((hash) => sources.length === 1 || files.some((other) => other.hash === hash));
    return madeFrom ? { ...file, madeFrom } : file;
  });
  const sources = new Set(marked.flatMap(({ madeFrom }) => madeFrom ?? []));
  if (sources.size === 0 || ASKS_FOR_SOURCE.test(wordsOfRequest(board, requestId))) return marked;
  return marked.map((file) => (sources.has(file.hash) ? { ...file, isSource: true } : file));
}

function wordsOfRequest(board: Board, requestId: number): string {
  const tasks = tasksOf(board, requestId);
  const asked = planOf(board, requestId)?.goal ?? tasks.map(({ title, body }) => `${title}\n${body}`);
  const said = tasks.flatMap(({ id }) => commentsOf(board, id)).filter(({ authorKind }) => authorKind !== "agent");
  return [asked, said.map(({ body }) => body)].flat().join("\n");
}

/** What the chat gets. A source is previewed and archived, and no more. */
export function filesForChat({ files }: Round): RoundFile[] {
  return files.filter(({ isSource }) => !isSource);
}
