import { meetChat } from "../../src/board/chats.ts";
import { latestEventId } from "../../src/board/events.ts";
import { approveRound, rejectRound } from "../../src/board/review/verdicts.ts";
import { createTask, type NewTask } from "../../src/board/tasks/create.ts";
import { findMemory, memoriesFor, recall, recordOutcomes } from "../../src/memory/index.ts";
import { startBoard } from "../board/harness.ts";
import { APP_ID, CHAT, REQUESTER } from "../board/open-board.ts";

export const OTHER_CHAT = "oc_other";

/** A board whose memory follows it. */
export function startMemory() {
  const story = startBoard();
  const { board } = story;
  meetChat(board, OTHER_CHAT, APP_ID);
  const catchUp = (receiptOf: (requestId: number) => string | undefined = () => undefined) => {
    do recordOutcomes(board, receiptOf);
    while ((board.store.setting<number>("cursor:memory") ?? 0) < latestEventId(board));
  };
  const ask = (title: string, chatId: string | null = CHAT, draft: Partial<NewTask> = {}) =>
    createTask(board, REQUESTER, { title, assignee: "writer", ...draft }, { chatId, requester: REQUESTER.id }).id;
  /** A person rejects it for each reason in turn, and then approves. */
  const finish = (id: number, ...reasons: string[]) => {
    for (const reason of reasons) {
      story.pass(id);
      rejectRound(board, REQUESTER, story.lastRound(), { reason });
    }
    story.pass(id);
    approveRound(board, REQUESTER, story.lastRound());
    catchUp();
    return id;
  };
  return {
    ...story,
    catchUp,
    ask,
    finish,
    deliver: (title: string, ...reasons: string[]) => finish(ask(title), ...reasons),
    recordOf: (taskId: number) => findMemory(board, CHAT, { taskId }),
    recalled: (words: string, chatId: string | null = CHAT) =>
      recall(board, chatId, words, 10).map(({ taskId }) => taskId),
    briefed: (id: number, maxChars = 2000) => memoriesFor(board, story.task(id), maxChars).records,
  };
}
