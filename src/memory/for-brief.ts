import type { Board } from "../board/board.ts";
import { planOf } from "../board/requests.ts";
import type { Task } from "../board/tasks/tasks.ts";
import type { Memory } from "./memory.ts";
import { relevantTo } from "./relevance.ts";
import { rulesOf } from "./rules.ts";
import { partitionsOf } from "./search-index.ts";

const MAX_RECORDS = 3;

/** The chat's rules, all of them, and the few records of its other requests that fit in `maxChars` of text. */
export function memoriesFor(board: Board, task: Task, maxChars: number): { rules: Memory[]; records: Memory[] } {
  const rules = task.chatId === null ? [] : rulesOf(board, task.chatId).filter(({ file }) => !file);
  const partitions = partitionsOf(board, task.chatId);
  if (partitions.length === 0) return { rules, records: [] };

  const own = new Set(board.store.values<number>("SELECT id FROM memories WHERE request_id = ?", task.requestId));
  const wanted = { title: task.title, body: task.body, goal: planOf(board, task.requestId)?.goal };
  const records: Memory[] = [];
  let room = maxChars;
  for (const record of relevantTo(board, partitions, wanted, own)) {
    if (records.some((taken) => teachesTheSame(taken, record))) continue;
    const fitted = abridgements(record).find((each) => lessonsOf(each).length > 0 && sizeOf(each) <= room);
    if (!fitted) continue;
    room -= sizeOf(fitted);
    if (records.push(fitted) === MAX_RECORDS) break;
  }
  return { rules, records };
}

/** One rejection can send back several tasks, and a schedule leaves the same record every day. */
function teachesTheSame(taken: Memory, record: Memory): boolean {
  if (record.rejections.length > 0) return record.rejections.every((reason) => taken.rejections.includes(reason));
  return record.title === taken.title && record.failed.every((failure) => taken.failed.includes(failure));
}

/** Ever shorter forms of a record, ending with only its first rejection. */
function abridgements(record: Memory): Memory[] {
  const bare = { ...record, tried: [], failed: [], worked: "" };
  const fewerReasons = record.rejections.map((_, index) => ({
    ...bare,
    rejections: record.rejections.slice(0, record.rejections.length - index),
  }));
  return [record, { ...record, tried: [] }, { ...bare, worked: record.worked }, ...fewerReasons];
}

function lessonsOf({ tried, failed, worked, rejections }: Memory): string[] {
  return [...tried, ...failed, worked, ...rejections].filter(Boolean);
}

function sizeOf(record: Memory): number {
  return record.title.length + lessonsOf(record).join("").length;
}
