import type { Arguments, Syntax } from "../base/arguments.ts";
import { Refusal } from "../base/refusal.ts";
import type { Locale, MessageKey, Params } from "../base/text/locale.ts";
import { oneLine } from "../base/text/shorten.ts";
import type { Actor } from "../board/board.ts";
import { parsePlanRef, parseTaskRef, taskRef } from "../board/ids.ts";
import { nearestTaskId } from "../board/reports/listing.ts";
import { findPlan, headingOf, type Origin, type Plan } from "../board/requests.ts";
import { findTaskCalled, getTask, isOpen, type Task, tasksOf } from "../board/tasks/tasks.ts";
import type { Runtime } from "../runtime.ts";
import type { StoredFile } from "../store/files.ts";

// A verb is declared once, and serves the shell, the chat and both their helps.

export interface VerbContext extends Runtime {
  locale: Locale;
  actor: Actor;
  /** Set when the verb was typed in a chat. Only that chat's tasks then exist. */
  chat?: ChatScope;
  /** Set when the verb was typed in a shell. */
  terminal?: Terminal;
}

/** What only a process of the command line can do: print as it goes, and run agents while its user waits. */
export interface Terminal {
  print(text: string): void;
  printError(text: string): void;
  /** Resolves at Ctrl-C or SIGTERM. */
  stopRequested(): Promise<void>;
  dispatch(args: Arguments): Promise<Output>;
  /** Calls `ask`, waits until the planning task that it returns has ended, and shows the plan with `describe`. */
  awaitPlanner(ask: () => Task, describe: (context: VerbContext, plan: Plan) => Output): Promise<Output>;
}

export interface ChatScope {
  id: string;
  /** The mention that a command needs in this chat; empty in a direct chat. */
  at: string;
  origin: Origin;
  writtenAt: number;
  /** What the message quotes or carries, and for an act the person's own words. */
  inputs(): { quotedText: string; ownText: string; files: StoredFile[] };
}

export interface Output {
  text: string;
  /** Printed instead of the text under `--json`. */
  json?: unknown;
  /** A card shows the result, so a chat is sent no text. */
  isShownByCard?: boolean;
  /** For a verb that takes several ids: a refusal for each id that failed. */
  refusals?: Refusal[];
}

export interface Verb extends Syntax {
  aliases?: string[];
  /** The allowlist: a verb with none is for shells only. No flag here names a host path, a command, a chat or an author. */
  chatFlags?: string[];
  run(context: VerbContext, args: Arguments): Output | Promise<Output>;
  /** Replaces `run` in a chat, where the verb differs. A chat has no folder, and cannot stand in for an agent. */
  runInChat?(context: VerbContext, args: Arguments): Output;
}

/** A chat's message is handled in one transaction, which cannot wait for anything. */
export function runInChat(verb: Verb, context: VerbContext, args: Arguments): Output {
  const output = (verb.runInChat ?? verb.run)(context, args);
  if (output instanceof Promise) throw new Error(`${verb.name} cannot run in a chat`);
  return output;
}

export function terminalFor({ terminal }: VerbContext, verb: string): Terminal {
  if (!terminal) throw new Refusal("shell_only", { name: verb });
  return terminal;
}

export function said({ locale, chat }: VerbContext, key: MessageKey, params?: Params): Output {
  return { text: locale.text(key, { at: chat?.at ?? "", ...params }) };
}

export function taskCalled({ board, chat }: VerbContext, typed: string = ""): Task {
  const task = findTaskCalled(board, typed);
  if (!task || (chat && task.chatId !== chat.id)) throw new Refusal("unknown_task", { task: typed });
  return task;
}

/** A task, or all the tasks of a plan. */
export function tasksCalled(context: VerbContext, typed: string = ""): { ref: string; tasks: [Task, ...Task[]] } {
  const planId = parsePlanRef(typed);
  if (planId === undefined) {
    const task = taskCalled(context, typed);
    return { ref: taskRef(task.id), tasks: [task] };
  }
  const { board, chat } = context;
  const [first, ...rest] = tasksOf(board, findPlan(board, planId)?.requestId ?? 0);
  if (!first || (chat && first.chatId !== chat.id)) throw new Refusal("unknown_plan", { plan: typed });
  return { ref: headingOf(board, first.requestId).ref, tasks: [first, ...rest] };
}

/** The open tasks, or all the tasks if none is open. */
export function stillOpen(tasks: Task[]): Task[] {
  return tasks.some(isOpen) ? tasks.filter(isOpen) : tasks;
}

/** Acts on each id in turn. A refusal for one id does not stop the others. */
export function forEach(ids: string[], act: (typed: string) => Output): Output {
  return gather(
    ids.map((typed) => {
      try {
        return act(typed);
      } catch (error) {
        return refused(error);
      }
    }),
  );
}

export function refused(error: unknown): Output {
  if (!(error instanceof Refusal)) throw error;
  return { text: "", refusals: [error] };
}

export function gather(outputs: Output[]): Output {
  const text = outputs.map((output) => output.text).filter(Boolean);
  return { text: text.join("\n"), refusals: outputs.flatMap((output) => output.refusals ?? []) };
}

/** As `taskCalled`, but a refusal suggests the nearest id. */
export function parentCalled(context: VerbContext, typed: string): Task {
  try {
    return taskCalled(context, typed);
  } catch (error) {
    const id = nearestTaskId(context.board, parseTaskRef(typed) ?? Number.MAX_SAFE_INTEGER, context.chat?.id);
    if (id === undefined) throw error;
    throw new Refusal("unknown_parent", {
      task: typed,
      nearest: taskRef(id),
      title: oneLine(getTask(context.board, id).title, 30),
    });
  }
}
