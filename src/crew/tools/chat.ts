import { z } from "zod";
import { Refusal } from "../../base/refusal.ts";
import { DAY_MS } from "../../base/time.ts";
import { filesOfWork, sentFiles, storedFileNamed } from "../../board/chat-files.ts";
import { getChat } from "../../board/chats.ts";
import { parsePlanRef, parseTaskRef } from "../../board/ids.ts";
import { findPlan, getRequest } from "../../board/requests.ts";
import { asRun } from "../../board/runs/runs.ts";
import type { Input } from "../../board/tasks/attachments.ts";
import { attachFile, attachmentsOf } from "../../board/tasks/attachments.ts";
import { parseDuration, parseMoment } from "../../calendar/when.ts";
import { taskNamed } from "./kanban.ts";
import type { ToolContext, Tools } from "./tool.ts";
import { defineTool } from "./tool.ts";

const TALK_DAYS = 3;
const TALK_CHARS = 30_000;
const TALK_INPUT = "chat";
const FILES_SUGGESTED = 8;

export const chatTools: Tools = {
  read_chat: defineTool({
    description: "Read this chat's talk, with speakers and times.",
    input: z.object({
      since: z.string().nullish().describe(`2h, 7d or a date. Default: ${TALK_DAYS}d`),
      query: z.string().nullish().describe("Any of these words"),
    }),
    isReadOnly: true,
    isAvailable: ({ chatAccess, task }) => chatAccess !== undefined && task.chatId !== null,
    async run({ since, query }, context) {
      const words = query?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
      const lines = await talkSince(context, since);
      const found = lines.filter(
        (line) => words.length === 0 || words.some((word) => line.toLowerCase().includes(word)),
      );
      const text = found.join("\n") || "No such messages.";
      return text.length > TALK_CHARS ? `[Earlier messages are left out.]\n…${text.slice(-TALK_CHARS)}` : text;
    },
  }),

  take_input: defineTool({
    description: "Put something of this chat's in your folder.",
    input: z.object({
      input: z
        .string()
        .trim()
        .min(1)
        .describe(`A file's name, a task's or plan's id, or "${TALK_INPUT}" for the recent talk`),
    }),
    isReadOnly: true,
    isAvailable: ({ task }) => task.chatId !== null,
    async run({ input }, context) {
      const { workspace } = context;
      const files = await resolveInput(context, input);
      take(context, files);
      const names = files.map(({ hash, name }) => workspace.laid.findLast((laid) => laid.hash === hash)?.name ?? name);
      return `In your folder: ${names.join(", ")}`;
    },
  }),
};

function take({ board, actor, run, task, workspace }: ToolContext, files: Input[]): void {
  // What the planner takes goes with whatever work comes of the request.
  const to = { requestId: task.requestId, taskId: task.kind === "planner" ? undefined : task.id };
  asRun(board, run.id, () => {
    const had = attachmentsOf(board, task);
    for (const file of files) if (!had.some(({ hash }) => hash === file.hash)) attachFile(board, actor, to, file);
  });
  workspace.layNewAttachments();
}

function talkFile({ board, locales, task }: ToolContext, talk: string): Input {
  const name = locales.get(getChat(board, task.chatId as string).language).text("history.file");
  return { ...board.files.put(name, Buffer.from(`${talk}\n`)), source: TALK_INPUT };
}

/** The files that an input's name stands for. It never reaches outside the task's chat. */
export async function resolveInput(context: ToolContext, name: string): Promise<Input[]> {
  const { board, task } = context;
  const { chatId } = task;
  if (chatId === null) throw new Error("This task belongs to no chat, so it has no inputs to take.");
  if (name.toLowerCase() === TALK_INPUT) {
    const talk = (await talkSince(context)).join("\n");
    if (talk === "") throw new Error(`Nothing was said in this chat in the last ${TALK_DAYS} days.`);
    return [talkFile(context, talk)];
  }
  const planId = parsePlanRef(name);
  if (planId === undefined && parseTaskRef(name) === undefined) return [await fileNamed(context, chatId, name)];
  const named = planId === undefined ? taskNamed(context, name) : undefined;
  const requestId = named?.requestId ?? findPlan(board, planId ?? 0)?.requestId;
  if (requestId === undefined || getRequest(board, requestId).chatId !== chatId)
    throw new Refusal("unknown_plan", { plan: name });
  const files = filesOfWork(board, requestId, named);
  if (files.length === 0) throw new Error(`${name} has no files yet.`);
  return files;
}

async function fileNamed({ board, chatAccess }: ToolContext, chatId: string, name: string): Promise<Input> {
  const stored = storedFileNamed(board, chatId, name);
  const newer = sentFiles(board, chatId).filter(
    (file) => file.name === name && file.createdAt > (stored?.createdAt ?? 0),
  );
  // An older file of the same name must not stand in for one that its sender has taken back.
  const found = newer[0] ? await chatAccess?.download(newer[0]) : stored;
  if (found) return found;
  if (newer[0]) throw new Error(`${name} has been recalled, and cannot be read.`);
  const names = sentFiles(board, chatId, FILES_SUGGESTED).map((file) => file.name);
  throw new Error(
    `This chat has no file ${name}. The latest are: [${names.join(", ")}]. A person can quote the one that they mean.`,
  );
}

async function talkSince({ board, chatAccess, config, task }: ToolContext, since?: string | null): Promise<string[]> {
  if (!chatAccess) throw new Error("The chat's talk cannot be read from here.");
  const seconds = since ? parseDuration(since) : (TALK_DAYS * DAY_MS) / 1000;
  const from =
    seconds === undefined ? parseMoment(since ?? "", board.now(), config.timezone) : board.now() - seconds * 1000;
  if (from === undefined) throw new Error("`since` is not understood. Write it as 2h, 7d or 2030-01-31 09:00.");
  return chatAccess.readTalk(task, from);
}
