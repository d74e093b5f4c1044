import type { Round } from "../../src/board/review/rounds.ts";
import { tasksBehind } from "../../src/board/review/verdicts.ts";
import type { ChatContext } from "../../src/chat/context.ts";
import { trimSeparators } from "../../src/chat/language/parse.ts";

/** `画师 图不对` sends back the designer's part. A role with no part in the work is just a word of the reason. */
export function takeRole(ctx: ChatContext, round: Round, typed: string): { taskIds: number[]; reason: string } {
  const role = roleNamedFirst(ctx, typed);
  const behind = tasksBehind(ctx.board, round);
  const named = behind.filter((task) => task.assignee === role).map((task) => task.id);
  if (named.length === 0 || behind.length === 1) return { taskIds: [], reason: typed };
  return { taskIds: named, reason: trimSeparators(typed.slice(firstWord(typed).length)) };
}

export function roleNamedFirst({ services }: ChatContext, typed: string): string | undefined {
  return services.roles.find(firstWord(typed).replace(/^@/, ""))?.id;
}

function firstWord(typed: string): string {
  return typed.split(/[\s:：,，]/, 1)[0] ?? "";
}
