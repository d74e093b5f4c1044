import { type Actor, SYSTEM } from "../../../board/board.ts";
import type { BoardEvent } from "../../../board/events.ts";
import { requestEvents } from "../../../board/events.ts";
import { versionsBehind } from "../../../board/review/lineage.ts";
import { seriesOf, versionsIn } from "../../../board/review/rounds.ts";
import { getVersion } from "../../../board/review/versions.ts";
import { getRun } from "../../../board/runs/runs.ts";
import { getTask } from "../../../board/tasks/tasks.ts";
import { outcomeStatement } from "../../../memory/outcome.ts";
import type { Runtime } from "../../../runtime.ts";
import { addWait, endWait, WHOLE_PLAN } from "./blockers.ts";
import { criterionOf, taskKey } from "./contract.ts";
import type { JournalWriter } from "./journal-writer.ts";
import { recordRoundClosed, recordRoundOpened, recordRoundSigned } from "./review.ts";

/** DWP's exit code for a command that was stopped before it ended. */
const TIMED_OUT = 124;

export function actorOf(event: BoardEvent): Actor {
  return { kind: event.actorKind, id: event.actor };
}

/** Says in the journal what one event of the board means there, if anything. */
export function translate(journal: JournalWriter, runtime: Runtime, event: BoardEvent): void {
  const actor = actorOf(event);
  if (event.kind === "plan_paused") journal.observe(actor, "PAUSED");
  else if (event.kind === "plan_resumed") journal.observe(actor, "RESUMED");
  else if (event.kind === "plan_blocked") addWait(journal, actor, WHOLE_PLAN, event.payload.kind, event.payload.text);
  else if (event.kind === "plan_unblocked") endWait(journal, actor, WHOLE_PLAN, event.payload.answer);
  else if (event.taskId !== null && journal.criteriaOf(taskKey(event.taskId)).length > 0) {
    translateTaskEvent(journal, runtime, event, event.taskId);
  }
}

function translateTaskEvent(journal: JournalWriter, runtime: Runtime, event: BoardEvent, taskId: number): void {
  const { board } = runtime;
  const [actor, task] = [actorOf(event), taskKey(taskId)];
  const isHandedIn = journal.state.passes[task]?.includes(criterionOf(task, "handoff"));
  switch (event.kind) {
    case "created":
      if (event.payload.status === "blocked")
        addWait(journal, actor, task, "manual", getTask(board, taskId).block?.text ?? "");
      break;
    case "claimed":
      journal.begin(actor, task);
      break;
    case "verified":
      recordCommand(journal, runtime, event, task);
      break;
    case "handed_over":
      if (event.runId !== null && getRun(board, event.runId).isReview) break;
      recordHandoff(journal, actor, task, getVersion(board, event.payload.version_id).summary);
      break;
    case "review_passed":
      // A task assigned to the reviewer has no hand-off but its verdict.
      if (!isHandedIn) recordHandoff(journal, actor, task, (event.runId && getRun(board, event.runId).summary) || "");
      break;
    case "changes_requested":
      journal.observe(actor, `CHANGES REQUESTED ${task}`, event.payload.reason);
      break;
    case "run_stopped":
      journal.observe(actor, `STOPPED ${task}`, event.payload.outcome, event.payload.error || event.payload.reason);
      break;
    case "blocked":
      addWait(journal, actor, task, event.payload.kind, event.payload.reason);
      break;
    case "unblocked":
      endWait(journal, actor, task, event.payload?.accepted ? journal.say("accepted.over_objections") : undefined);
      break;
    case "reopened":
      endWait(journal, actor, task);
      if (journal.state.passes[task]) journal.restart(actor, task, "reopened");
      else if (journal.state.closed.includes(task)) journal.observe(actor, `REOPENED ${task}`);
      journal.state.closed = journal.state.closed.filter((id) => id !== task);
      break;
    case "completed":
      if (event.payload.adopted)
        recordHandoff(journal, SYSTEM, task, journal.say("adopted", { summary: event.payload.summary ?? "" }));
      recordOutcome(journal, runtime, taskId);
      break;
    case "cancelled":
    case "archived":
      if (journal.state.closed.includes(task)) break;
      endWait(journal, actor, task);
      journal.observe(actor, `CANCELLED ${task}`, event.payload?.reason);
      // Without a restart, work that was handed in and then cancelled would count as done in the receipt.
      if (isHandedIn) journal.restart(actor, task, "cancelled: its hand-off no longer counts");
      recordOutcome(journal, runtime, taskId);
      break;
    case "restored":
      journal.observe(actor, `RESTORED ${task} v${event.payload.version}`);
      if (!isHandedIn) recordRestored(journal, runtime, event, taskId);
      break;
    case "delegated":
      journal.observe(actor, "DELEGATED", event.payload.to);
      break;
    case "round_signed":
      recordRoundSigned(journal, board, actor, event);
      break;
    case "round_opened":
      recordRoundOpened(journal, board, event);
      break;
    case "round_closed":
      recordRoundClosed(journal, board, actor, event);
      break;
  }
}

function recordHandoff(journal: JournalWriter, actor: Actor, task: string, summary: string): void {
  const gate = { task, criterion: criterionOf(task, "handoff"), command: "handoff (asserted, not executed)" };
  journal.gate(actor, gate, summary);
}

/** A restored version has the same files as before, so its hand-off and its passed check count again. */
function recordRestored(journal: JournalWriter, runtime: Runtime, event: BoardEvent<"restored">, taskId: number): void {
  const { board } = runtime;
  const round = seriesOf(board, { requestId: event.requestId ?? 0, taskId: null })[event.payload.version - 1];
  const own = round ? versionsIn(board, round.id) : [];
  const version = [...own, ...versionsBehind(board, own)].find((one) => one.taskId === taskId);
  if (!round || !version) return;
  const checks = requestEvents(board, round.requestId, "verified");
  const check = checks.findLast(({ runId }) => runId !== null && runId === version.runId);
  if (check) recordCommand(journal, runtime, check, taskKey(taskId));
  recordHandoff(journal, actorOf(event), taskKey(taskId), version.summary);
}

function recordCommand(
  journal: JournalWriter,
  { config }: Runtime,
  { payload }: BoardEvent<"verified">,
  task: string,
): void {
  const { command, output } = payload;
  const exit_code = payload.exit_code ?? TIMED_OUT;
  const criterion = criterionOf(task, "verify");
  if (!journal.criteriaOf(task).includes(criterion)) {
    journal.observe(SYSTEM, `RAN ${task}`, command, `exit ${exit_code}`);
    return;
  }
  const { timeout_seconds } = config.sandbox;
  const log = `$ ${command}\n\n--- output ---\n${output}\n\n--- exit ${exit_code} ---`;
  journal.gate(SYSTEM, { task, criterion, command, exit_code, timeout_seconds, trust: "observed" }, log);
}

function recordOutcome(journal: JournalWriter, { board }: Runtime, taskId: number): void {
  journal.state.closed.push(taskKey(taskId));
  journal.observe(SYSTEM, `OUTCOME ${taskKey(taskId)}`, outcomeStatement(board, taskId));
}
