import type { Actor, Board } from "../board/board.ts";
import { parseTaskRef } from "../board/ids.ts";
import { findTask, type Task } from "../board/tasks.ts";
import type { Roles } from "../crew/roles.ts";
import { Refusal } from "../store/refusal.ts";
import type { Arguments, Syntax } from "../text/arguments.ts";
import type { Locale } from "../text/locale.ts";

export interface VerbContext {
  board: Board;
  roles: Roles;
  locale: Locale;
  timeZone: string;
  actor: Actor;
}

export interface Output {
  text: string;
  /** Printed instead of the text under `--json`. */
  json?: unknown;
}

export interface Verb extends Syntax {
  aliases?: string[];
  run(context: VerbContext, args: Arguments): Output;
}

export function taskCalled({ board }: VerbContext, typed = ""): Task {
  const task = findTask(board, parseTaskRef(typed) ?? 0);
  if (!task) throw new Refusal("unknown_task", { task: typed });
  return task;
}
