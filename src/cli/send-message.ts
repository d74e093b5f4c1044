import { setTimeout as sleep } from "node:timers/promises";
import { type Board, checkLength } from "../board/board.ts";

import { enqueue, getOutgoing, type Outgoing, type OutgoingContent } from "../chat/outbox.ts";
import { reachChat } from "../runtime.ts";
import { Refusal } from "../store/refusal.ts";
import { Arguments } from "../text/arguments.ts";
import { type Main, print, printError } from "./command.ts";
import { SEND_MESSAGE } from "./commands.ts";
import { flushOutbox } from "./flush-outbox.ts";
import { storeHostFile } from "./read-file.ts";

const DEFAULT_WAIT_SECONDS = 30;
/** Feishu takes 150 KB of text; at four bytes a character, with escapes, this always fits. */
const CHARS_PER_MESSAGE = 20_000;

export const main: Main = async ({ runtime, locale }, argv) => {
  const args = new Arguments(SEND_MESSAGE, argv);
  const { board } = runtime;
  const chatId = args.required("chat");
  const waitMs = (args.number("wait", 0) ?? DEFAULT_WAIT_SECONDS) * 1000;
  const contents = contentsOf(board, args.words(0), args.list("file"));
  const ids = board.store.transaction(() => {
    reachChat(runtime, chatId);
    return contents.map((content) => enqueue(board, { chatId, purpose: "answer" }, content));
  });

  const rows = (): Outgoing[] => ids.map((id) => getOutgoing(board, id));
  await flushOutbox(runtime, async (isSending) => {
    const deadline = Date.now() + (isSending ? waitMs : 0);
    while (rows().some(({ state }) => state === "pending") && Date.now() < deadline) await sleep(50);
  });
  for (const { state, messageId, error } of rows()) {
    if (state === "sent") print(locale.text("cli.sent", { id: messageId ?? "" }));
    else if (state === "failed") printError(locale.text("cli.send_failed", { error: error ?? "" }));
    else print(locale.text(error ? "cli.queued_after_error" : "cli.queued", { error: error ?? "" }));
  }
  return rows().some(({ state }) => state === "failed") ? 1 : 0;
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
