import { join } from "node:path";
import { SYSTEM } from "../../board/board.ts";
import { type BoardEvent, latestEventId } from "../../board/events.ts";
import { planRef } from "../../board/ids.ts";
import { blockPlan, getPlan } from "../../board/plans/plan-life.ts";
import type { Plan } from "../../board/requests.ts";
import type { Runtime } from "../../runtime.ts";
import { type Damage, inspect, isUntouched } from "./disk.ts";
import { JOURNAL } from "./dwp/format.ts";
import { takeFolderName } from "./names.ts";
import { JournalWriter } from "./record/journal-writer.ts";
import { languageOf, recordFromStart, recordNews, startOf } from "./record/replay.ts";
import { type Folder, findFolder, saveFolder } from "./record/state.ts";
import { wordsIn } from "./words.ts";

/** Decides what the plan's folder gets next and saves that on the board. Runs inside its caller's transaction. */
export function prepareFolder(runtime: Runtime, planId: number): void {
  const { board, home } = runtime;
  const plan = getPlan(board, planId);
  const folder = findFolder(board, planId);
  if (!folder) {
    prepareFirst(runtime, plan);
    return;
  }
  const { state } = folder;
  const path = join(home.plans, folder.name);
  const found = isUntouched(path, state) ? undefined : inspect(path, state);
  if (found?.damage) {
    handleDamage(runtime, plan, folder, found.damage);
    return;
  }
  const { seq, stoppedAt } = state;
  const journal = new JournalWriter(state, board.now(), !found);
  if (found?.torn && state.tail.tornAt !== found.written) {
    const cause = "final line is incomplete (torn append)";
    journal.append(SYSTEM, { type: "journal_repair", byte_offset: found.written, cause, note: `cut: ${found.torn}` });
    state.tail.tornAt = found.written;
  }
  recordNews(journal, runtime, plan);
  if (!plan.blocker) state.stoppedAt = undefined;
  // Events that say nothing here are read again next time, which is cheaper than a commit for each.
  if (state.seq !== seq || state.stoppedAt !== stoppedAt) saveFolder(board, planId, folder);
}

function prepareFirst(runtime: Runtime, plan: Plan): void {
  const start = startOf(runtime, plan);
  if (!start) return;
  const name = takeFolderName(runtime, plan);
  const { state } = recordFromStart(runtime, plan, name, start, languageOf(runtime, plan));
  saveFolder(runtime.board, plan.id, { name, state });
}

/** Nothing is written to a damaged folder until a person has answered. The board's log keeps the news meanwhile. */
function handleDamage(runtime: Runtime, plan: Plan, folder: Folder, damage: Damage): void {
  if (plan.blocker) return;
  const isClearedAway = damage === "missing" && (plan.status === "done" || plan.status === "cancelled");
  if (folder.state.stoppedAt !== undefined || isClearedAway) {
    rebuild(runtime, plan, folder, damage);
    return;
  }
  blockPlan(runtime.board, plan.id, { kind: "folder", text: damageText(runtime, plan, folder, damage) });
  folder.state.stoppedAt = latestEventId(runtime.board);
  saveFolder(runtime.board, plan.id, folder);
}

export function damageText(runtime: Runtime, plan: Plan, { name }: Folder, damage: Damage): string {
  const say = wordsIn(languageOf(runtime, plan));
  const problem = say(`damage.${damage}`, { file: `${name}/${JOURNAL}` });
  return say("damage", { problem, plan: planRef(plan.id) });
}

function rebuild(runtime: Runtime, plan: Plan, { name, state }: Folder, damage: Damage): void {
  const journal = recordFromStart(runtime, plan, name, startOf(runtime, plan) as BoardEvent, state.language);
  const aside = state.stoppedAt === undefined ? undefined : `damaged-${state.stoppedAt}`;
  const kept = aside ? `; what was there is in ${aside}/` : "";
  journal.time = runtime.board.now();
  journal.append(SYSTEM, {
    type: "journal_repair",
    byte_offset: 0,
    cause: `rebuilt from the board (${damage})${kept}`,
  });
  journal.state.tail.aside = aside;
  saveFolder(runtime.board, plan.id, { name, state: journal.state });
}
