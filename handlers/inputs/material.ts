import { attachFile } from "../../src/board/tasks/attachments.ts";
import { getTask } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { hasStartedWork } from "../../src/chat/situation/subjects.ts";
import type { StoredFile } from "../../src/store/files.ts";
import { type Inputs, readInputs, readOwnFiles } from "./inputs.ts";

// What comes with a rule, or with a request for changes: a screenshot, a marked-up file, a document, a colleague's remark.

const POINTS_AT_QUOTE = /[这這][个個份张張段篇些条條句]|上面|附件|范文|样稿|\b(?:this|these|above|attached|sample)\b/i;

export interface Material {
  /** The request, with the quoted words and the files' names after it. */
  words: string;
  files: StoredFile[];
}

export function withMaterial(ctx: MessageContext, text: string): Material {
  const { quotedId, threadId } = ctx.message;
  // A thread's root, one of our messages and a brief only say which work is meant.
  const quotesMaterial = quotedId !== null && threadId === null && !ctx.quoted() && !hasStartedWork(ctx, quotedId);
  const { quotedText, files } = quotesMaterial ? readInputs(ctx) : { quotedText: "", files: readOwnFiles(ctx) };
  const quoted = quotedText && ctx.chatText.text("task.quoted", { text: quotedText });
  return { words: namingFiles([text, quoted], files), files };
}

/** A rule is often said under a card or in a thread, without meaning the work or the root that it hangs from. */
export function materialOf(ctx: MessageContext, words: string): Inputs {
  const { threadId, scheduleId } = ctx.message;
  const ours = ctx.quoted();
  const isIncidental = threadId !== null || (ours !== undefined && ours.content.type !== "file");
  return scheduleId || (isIncidental && words !== "" && !POINTS_AT_QUOTE.test(words))
    ? { quotedText: "", files: readOwnFiles(ctx) }
    : readInputs(ctx);
}

export function namingFiles(lines: string[], files: StoredFile[]): string {
  return [...lines, ...files.map(({ name }) => `📎 ${name}`)].filter(Boolean).join("\n");
}

/** To the tasks' whole requests, so that whoever checks the changes has the files too. */
export function attachForTasks({ board, actor }: MessageContext, taskIds: number[], files: StoredFile[]): void {
  for (const requestId of new Set(taskIds.map((id) => getTask(board, id).requestId)))
    for (const file of files) attachFile(board, actor, { requestId }, file);
}
