import { attachFile } from "../../src/board/tasks/attachments.ts";
import { getTask } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { hasStartedWork } from "../../src/chat/situation/subjects.ts";
import type { StoredFile } from "../../src/store/files.ts";
import { readInputs, readOwnFiles } from "./inputs.ts";

// What comes with a request for changes: a screenshot, a marked-up file, a document, a colleague's remark.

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

export function namingFiles(lines: string[], files: StoredFile[]): string {
  return [...lines, ...files.map(({ name }) => `📎 ${name}`)].filter(Boolean).join("\n");
}

/** To the tasks' whole requests, so that whoever checks the changes has the files too. */
export function attachForTasks({ board, actor }: MessageContext, taskIds: number[], files: StoredFile[]): void {
  for (const requestId of new Set(taskIds.map((id) => getTask(board, id).requestId)))
    for (const file of files) attachFile(board, actor, { requestId }, file);
}
