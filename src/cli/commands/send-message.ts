import { Arguments } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { type Board, checkLength } from "../../board/board.ts";
import { enqueue, type OutgoingContent } from "../../chat/outbound/outbox.ts";
import { reachChat } from "../../runtime.ts";
import { storeHostFile } from "../../verbs/read-file.ts";
import type { Main } from "../command.ts";
import { sendAndReport, waitSecondsOf } from "../flush-outbox.ts";
import { SYNTAX } from "../syntax.ts";

/** Feishu takes 150 KB of text; at four bytes a character, with escapes, this always fits. */
const CHARS_PER_MESSAGE = 20_000;

export const main: Main = async (shell, argv) => {
  const { runtime } = shell;
  const args = new Arguments(SYNTAX.sendMessage, argv);
  const { board } = runtime;
  const chatId = args.required("chat");
  const seconds = waitSecondsOf(args);
  const contents = contentsOf(board, args.words(0), args.list("file"));
  const ids = board.store.transaction(() => {
    reachChat(runtime, chatId);
    return contents.map((content) => enqueue(board, { chatId, purpose: "answer" }, content));
  });

  return sendAndReport(shell, ids, seconds);
};

function contentsOf(board: Board, text: string, paths: string[]): OutgoingContent[] {
  if (text.trim() === "" && paths.length === 0) throw new Refusal("usage_nothing_to_send");
  checkLength(board, text);
  const pieces = text.trim() === "" ? [] : (text.match(new RegExp(`.{1,${CHARS_PER_MESSAGE}}`, "gsu")) ?? []);
  const files = paths.map((path) => storeHostFile(board, path));
  const empty = files.find(({ size }) => size === 0);
  if (empty) throw new Refusal("empty_file", { name: empty.name });
  return [
    ...pieces.map((piece) => ({ type: "text", text: piece }) as const),
    ...files.map((file) => ({ type: "file", file }) as const),
  ];
}
