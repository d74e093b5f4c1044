import { planOf } from "../../src/board/requests.ts";
import type { Round } from "../../src/board/review/rounds.ts";
import { tasksBehind } from "../../src/board/review/verdicts.ts";
import { childrenOf, parentsOf } from "../../src/board/tasks/graph.ts";
import { getTask, type Task, tasksOf } from "../../src/board/tasks/tasks.ts";
import { stepNames } from "../../src/chat/cards/parts.ts";
import type { ChatContext } from "../../src/chat/context.ts";
import { type Ref, takeRef, trimSeparators } from "../../src/chat/language/parse.ts";
import { forChat } from "../../src/config/chat-crew.ts";

// Which steps a rejection or a tweak names before its reason: `T2 T3`, `画师、墨客`, `设计`, `画师的图不对`.

export interface Step {
  id: number;
  names: string[];
}

export interface StepsNamed {
  /** Empty if none is named. */
  taskIds: number[];
  reason: string;
}

/** The commands that give a role its work are also what people call its step. */
const WORK_OF: Record<string, string[]> = {
  researcher: ["调研", "research"],
  writer: ["写作", "撰稿", "writing"],
  designer: ["设计", "design"],
  coder: ["代码", "code"],
  analyst: ["分析", "analysis"],
};
const JOINER = /^\s*(?:[、&+/和与跟及]|以及|还有|and\s)\s*/i;
const GAP = /^(?:[\s:：,，、;；]+|$)/;

/** `ref` is an id that has already been read off the front of the words. */
export function stepsNamed(ctx: ChatContext, round: Round, typed: string, ref?: Ref): StepsNamed {
  const steps = tasksBehind(ctx.board, round).map((task) => ({ id: task.id, names: namesOf(ctx, task) }));
  const first = ref?.kind === "task" ? [ref.id] : [];
  return steps.length > 1 ? readSteps(steps, typed, first) : { taskIds: first, reason: typed };
}

function namesOf({ services, chat }: ChatContext, { assignee, title }: Task): string[] {
  const role = forChat(services, chat.id).roles.find(assignee ?? "");
  // A flow's step is titled 封面：the goal.
  const label = /^([^:：]{2,12})[:：]/.exec(title)?.slice(1) ?? [];
  return [...(role ? [role.id, ...role.names, ...(WORK_OF[role.id] ?? [])] : []), ...label];
}

export function readSteps(steps: Step[], typed: string, first: number[] = []): StepsNamed {
  const taskIds = [...first];
  let reason = typed;
  for (;;) {
    const joiner = taskIds.length > 0 ? (JOINER.exec(reason)?.[0] ?? "") : "";
    const found = nameAtStart(steps, trimSeparators(reason.slice(joiner.length)));
    if (!found) break;
    const standsAlone = GAP.test(found.rest) || nameAtStart(steps, found.rest.replace(JOINER, "")) !== undefined;
    // In `画师 墨客的标题没放上去` the second name is only a word of the reason.
    if (!standsAlone && taskIds.length > 0 && !joiner) break;
    // `T2 画师` names one step twice.
    if (!found.ids.some((id) => taskIds.includes(id))) taskIds.push(...found.ids);
    // `画师的图不对` is a sentence, which needs its subject.
    if (!standsAlone) return { taskIds, reason: typed };
    reason = found.rest;
  }
  return { taskIds, reason: reason === typed ? typed : trimSeparators(reason) };
}

function nameAtStart(steps: Step[], typed: string): { ids: number[]; rest: string } | undefined {
  const text = typed.replace(/^@/, "");
  const id = /^[tｔ]-?[\d０-９]+(?![a-z\d])/i.exec(text)?.[0];
  const ref = id && takeRef(id).ref;
  if (id && ref) {
    const rest = text.slice(id.length);
    // An id that stands alone is meant as one, so a wrong one is refused rather than passed over.
    return GAP.test(rest) || steps.some((step) => step.id === ref.id) ? { ids: [ref.id], rest } : undefined;
  }
  const starts = (name: string): boolean =>
    text.slice(0, name.length).toLowerCase() === name.toLowerCase() &&
    !/^\w\w$/.test(text.slice(name.length - 1, name.length + 1));
  const longest = Math.max(0, ...steps.flatMap(({ names }) => names.filter(starts).map(({ length }) => length)));
  const named = steps.filter(({ names }) => names.some((name) => name.length === longest && starts(name)));
  return named.length > 0 ? { ids: named.map((step) => step.id), rest: text.slice(longest) } : undefined;
}

export function roleNamedFirst({ services, chat }: ChatContext, typed: string): string | undefined {
  return forChat(services, chat.id).roles.find((typed.split(/[\s:：,，]/, 1)[0] ?? "").replace(/^@/, ""))?.id;
}

/** What nobody can take for granted about work that is sent back: which of several steps, and a wait for a plan's turn. */
export function notesOnRedoing({ board, chatText }: ChatContext, taskIds: number[]): string[] {
  const tasks = taskIds.map((id) => getTask(board, id));
  const plan = tasks[0] && planOf(board, tasks[0].requestId);
  const hasSeveral = tasks.some(
    ({ id, requestId }) =>
      tasksOf(board, requestId).length > 1 || parentsOf(board, id).length + childrenOf(board, id).length > 0,
  );
  return [
    ...(hasSeveral ? [chatText.text("review.sent_back", { tasks: stepNames(chatText, tasks) })] : []),
    ...(plan?.pace ? [chatText.text("review.redone_next_turn", { pace: plan.pace.phrase })] : []),
  ];
}
