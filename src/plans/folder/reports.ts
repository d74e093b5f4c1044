import { join } from "node:path";
import { Refusal } from "../../base/refusal.ts";
import { planRef } from "../../board/ids.ts";
import { getPlan } from "../../board/plans/plan-life.ts";
import { findPlan } from "../../board/requests.ts";
import type { Runtime } from "../../runtime.ts";
import { inspect, snapshotOf, writeSnapshot } from "./disk.ts";
import { renderReceipt } from "./dwp/receipt.ts";
import { catchUp } from "./follow.ts";
import { damageText } from "./prepare.ts";
import { criterionOf, FINAL_REVIEW } from "./record/contract.ts";
import { JournalWriter } from "./record/journal-writer.ts";
import { languageOf, recordFromStart, recordNews, startOf } from "./record/replay.ts";
import { type FolderState, findFolder } from "./record/state.ts";

export function planFolderPath({ board, home }: Runtime, planId: number): string | undefined {
  const name = board.store.value<string>("SELECT name FROM plan_folders WHERE id = ?", planId);
  return name && join(home.plans, name);
}

/** Catches the folder up, rebuilds state.json from the journal, and returns its text. */
export function projectPlan(runtime: Runtime, planId: number): string {
  return projected(runtime, planId).snapshot;
}

export function planReceipt(runtime: Runtime, planId: number): string {
  const { state, journal } = projected(runtime, planId);
  return renderReceipt(state.contract, journal);
}

/** Refuses a damaged journal: a report on it would vouch for lines that are not ours. */
function projected(runtime: Runtime, planId: number): { state: FolderState; journal: string; snapshot: string } {
  const { board, home } = runtime;
  catchUp(runtime, planId);
  return board.store.transaction(() => {
    const folder = findFolder(board, planId);
    if (!folder) throw new Refusal("plan_is_draft", { plan: planRef(planId) });
    const path = join(home.plans, folder.name);
    const found = inspect(path, folder.state);
    if (found.damage) {
      throw new Refusal("as_worded", { text: damageText(runtime, getPlan(board, planId), folder, found.damage) });
    }
    const snapshot = snapshotOf(folder.state, found.journal);
    if (found.written === found.journal.length) writeSnapshot(path, snapshot);
    return { state: folder.state, journal: found.journal, snapshot };
  });
}

/** What the receipt says as of the board's latest event, in a few words. It writes nothing and reads no folder. */
export function receiptVerdict(runtime: Runtime, planId: number): string | undefined {
  const journal = recordInMemory(runtime, planId);
  if (!journal) return undefined;
  const { contract, passes, isSigned } = journal.state;
  const met = new Set(Object.values(passes).flat());
  const { criteria } = contract.acceptance;
  const satisfied = criteria.filter(({ id }) => met.has(id));
  const observed = satisfied.filter(({ accepted_evidence }) => accepted_evidence.includes("observed")).length;
  const isAccepted = met.has(criterionOf(FINAL_REVIEW, "accepted"));
  const signing = journal.say(isSigned ? "verdict.signed" : isAccepted ? "verdict.unsigned" : "verdict.not_accepted");
  return journal.say("verdict", { satisfied: satisfied.length, criteria: criteria.length, observed, signing });
}

function recordInMemory(runtime: Runtime, planId: number): JournalWriter | undefined {
  const plan = findPlan(runtime.board, planId);
  if (!plan) return undefined;
  const folder = findFolder(runtime.board, planId);
  if (!folder) {
    const start = startOf(runtime, plan);
    return start && recordFromStart(runtime, plan, planRef(planId), start, languageOf(runtime, plan));
  }
  const journal = new JournalWriter(folder.state, runtime.board.now(), false);
  recordNews(journal, runtime, plan);
  return journal;
}
