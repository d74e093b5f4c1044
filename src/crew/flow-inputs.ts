import { TABLE_FILE } from "../base/file-types.ts";
import { Refusal } from "../base/refusal.ts";
import type { Locale } from "../base/text/locale.ts";
import { DAY_MS } from "../base/time.ts";
import { SYSTEM } from "../board/board.ts";
import { filesFromPeople } from "../board/chat-files.ts";
import { asRun } from "../board/runs/runs.ts";
import { attachFile, attachmentsOfRequest, type Input } from "../board/tasks/attachments.ts";
import { blockRun } from "../board/tasks/blocks.ts";
import { commentsOf } from "../board/tasks/comments.ts";
import { SHEET_INPUT, TALK_INPUT } from "../config/flows.ts";
import { resolveInput } from "./tools/chat.ts";
import type { ToolContext } from "./tools/tool.ts";

const SHEET_SEARCH_DAYS = 31;

/**
 * Gives a flow's request the inputs that the flow names, when its first step starts. Returns false if one is missing,
 * in which case the run has ended in a question. Once a person has answered, the work goes on with what there is.
 */
export async function takeFlowInputs(context: ToolContext, locale: Locale): Promise<boolean> {
  const { board, actor, run, task, workspace } = context;
  const isTaken = (): boolean =>
    attachmentsOfRequest(board, task.requestId).some(({ addedBy }) => addedBy === SYSTEM.id);
  if (!task.options.inputs || run.isReview || isTaken()) return true;
  const files: Input[] = [];
  for (const name of task.options.inputs) {
    const found = await find(context, name);
    files.push(...found);
    if (found.length > 0 || commentsOf(board, task.id).some(({ kind }) => kind === "answer")) continue;
    const kind = name === TALK_INPUT || name === SHEET_INPUT ? name : "file";
    blockRun(board, actor, run.id, locale.text(`flow.lacks_${kind}`, { name }));
    return false;
  }
  // Steps that start together each look, and the first to finish attaches for all.
  asRun(board, run.id, () => {
    if (!isTaken()) for (const file of files) attachFile(board, SYSTEM, { requestId: task.requestId }, file);
  });
  workspace.layNewAttachments();
  return true;
}

async function find(context: ToolContext, input: string): Promise<Input[]> {
  const { board, chatAccess, task } = context;
  if (task.chatId === null) return [];
  if (input === TALK_INPUT) return unlessMissing(resolveInput(context, input));
  // Reading the history is how the bot learns of files that were sent with no @.
  if (chatAccess) await unlessMissing(chatAccess.readTalk(task, board.now() - SHEET_SEARCH_DAYS * DAY_MS));
  const name = input === SHEET_INPUT ? filesFromPeople(board, task.chatId).find((one) => TABLE_FILE.test(one)) : input;
  return name === undefined ? [] : unlessMissing(resolveInput(context, name));
}

/** What is absent or closed to the crew is a plain error or a refusal. Any other is a fault, and the run is tried again. */
function unlessMissing<Item>(items: Promise<Item[]>): Promise<Item[]> {
  return items.catch((error: unknown) => {
    if (error instanceof Refusal || (error as Error).constructor === Error) return [];
    throw error;
  });
}
