import { oneLine } from "../../../base/text/shorten.ts";
import { type Actor, type Board, SYSTEM } from "../../../board/board.ts";
import type { BoardEvent } from "../../../board/events.ts";
import { requestEvents } from "../../../board/events.ts";
import type { AgentVerdict } from "../../../board/review/rounds.ts";
import { agentVerdictsUpTo, getRound, lastVerdictOnRound, versionsIn } from "../../../board/review/rounds.ts";
import { approvalsOf } from "../../../board/review/stages.ts";
import { reviewRunsUpTo } from "../../../board/runs/runs.ts";
import { SIGNOFF_COMMAND, timestamp } from "../dwp/format.ts";
import type { Say } from "../words.ts";
import { criterionOf, FINAL_REVIEW, taskKey } from "./contract.ts";
import type { JournalWriter } from "./journal-writer.ts";

// The gate, told as DWP's Final Review.

export function recordRoundOpened(journal: JournalWriter, board: Board, event: BoardEvent<"round_opened">): void {
  const round = getRound(board, event.payload.round_id);
  if (round.taskId !== null) return;
  withdrawFinalReview(journal, SYSTEM);
  journal.begin(SYSTEM, FINAL_REVIEW);
  const opinions = agentVerdictsUpTo(board, round.requestId, event.createdAt);
  const standing = versionsIn(board, round.id).map(({ id }) => opinions.findLast(({ versionId }) => versionId === id));
  const isPassed = standing.every((opinion) => opinion?.decision === "approve");
  const last = standing.at(-1);
  const reviewer = last ? { kind: last.authorKind, id: last.author } : SYSTEM;
  const said = oneLine(standing.flatMap((opinion) => opinion?.reason ?? []).join(" / "), 500);
  const finding = journal.say(isPassed ? "review.finding_passed" : "review.finding_not_passed", { opinion: said });
  journal.observe(reviewer, "REVIEW", isPassed ? "clean" : "incomplete", finding);
  const gate = {
    task: FINAL_REVIEW,
    criterion: criterionOf(FINAL_REVIEW, "passed"),
    command: "review (asserted, not executed)",
    exit_code: isPassed ? 0 : 1,
    evidence_path: `analysis_results/review-${round.number}.md`,
  };
  const report = renderReport(journal, board, event, opinions, finding);
  journal.file("analysis_results/SECURITY_REVIEW.md", report);
  journal.gate(reviewer, gate, report);
}

export function recordRoundSigned(
  journal: JournalWriter,
  board: Board,
  actor: Actor,
  event: BoardEvent<"round_signed">,
): void {
  const { taskId, number } = getRound(board, event.payload.round_id);
  const task = taskId === null ? FINAL_REVIEW : taskKey(taskId);
  journal.observe(
    actor,
    `SIGNED ${task} v${number}`,
    `stage ${event.payload.stage}`,
    event.payload.overrule && "overruling",
  );
}

export function recordRoundClosed(
  journal: JournalWriter,
  board: Board,
  actor: Actor,
  event: BoardEvent<"round_closed">,
): void {
  const round = getRound(board, event.payload.round_id);
  const task = round.taskId === null ? FINAL_REVIEW : taskKey(round.taskId);
  const isApproved = event.payload.state === "approved";
  const verdict = lastVerdictOnRound(board, round.id, isApproved ? "approve" : "reject");
  const reason = verdict?.reason;
  if (!isApproved) {
    const sentBack = event.payload.tweak ? "TWEAKED" : "REJECTED";
    journal.observe(actor, `${reason ? sentBack : "WITHDRAWN"} ${task} v${round.number}`, reason);
    if (task === FINAL_REVIEW) withdrawFinalReview(journal, actor);
    return;
  }
  // Whoever cancels a change brings the approval back, and is not its signer.
  const isSigned = verdict?.authorKind === "person";
  const unattended = round.chatId === null ? "accepted.no_chat" : "accepted.review_off";
  const how = isSigned ? "accepted.signed" : verdict?.authorKind === "host" ? "accepted.shell" : unattended;
  const earlierStages = approvalsOf(board, round.id)
    .slice(0, -1)
    .flatMap(({ author, createdAt, isOverrule }) => [
      journal.say("accepted.signed", { who: author, version: round.number, time: timestamp(createdAt) }),
      isOverrule && journal.say("accepted.overrule"),
    ]);
  const note = [
    ...earlierStages,
    journal.say(how, {
      who: verdict?.author ?? actor.id,
      version: round.number,
      time: timestamp(verdict?.createdAt ?? event.createdAt),
    }),
    verdict?.isOverrule && journal.say("accepted.overrule"),
    reason,
    round.files.map(({ hash, name }) => `sha256:${hash} ${name}`).join("\n"),
  ];
  const gate = {
    command: isSigned ? SIGNOFF_COMMAND : "accepted, signed by no person (asserted, not executed)",
    evidence_path: `analysis_results/${isSigned ? "signoff" : "unsigned"}-${task}-${round.number}.txt`,
  };
  // A checkpoint that turned out to be final has no round but the plan's.
  for (const accepted of new Set([...versionsIn(board, round.id).map(({ taskId }) => taskKey(taskId)), task])) {
    const criterion = criterionOf(accepted, "accepted");
    if (!journal.criteriaOf(accepted).includes(criterion)) continue;
    journal.gate(actor, { ...gate, task: accepted, criterion }, note.filter(Boolean).join("\n\n"));
  }
  if (task === FINAL_REVIEW) journal.state.isSigned = isSigned;
}

function withdrawFinalReview(journal: JournalWriter, actor: Actor): void {
  if (journal.state.passes[FINAL_REVIEW]?.length) journal.restart(actor, FINAL_REVIEW);
  journal.state.isSigned = false;
}

function renderReport(
  journal: JournalWriter,
  board: Board,
  event: BoardEvent<"round_opened">,
  opinions: AgentVerdict[],
  finding: string,
): string {
  const { say } = journal;
  const round = getRound(board, event.payload.round_id);
  const verdicts = opinions.map(({ taskId, author, decision, reason }) => {
    const heading = say(`review.${decision}`, { task: taskKey(taskId), who: author });
    return `${heading}\n  > ${reason.trim().replaceAll("\n", "\n  > ")}`;
  });
  const judged = new Set([FINAL_REVIEW, ...opinions.map(({ taskId }) => taskKey(taskId))]);
  const unjudged = journal.state.contract.tasks.flatMap(({ id, title }) => (judged.has(id) ? [] : `${id} ${title}`));
  const files = round.files.map(({ name, hash }) => `${name} (sha256:${hash})`);
  const sections = [
    say("review.head", { version: round.number }),
    finding,
    section(say, say("review.files"), files),
    section(say, say("review.opinions"), verdicts),
    section(say, say("review.edits"), editsUpTo(board, round.requestId, event.createdAt)),
    section(say, say("review.commands"), commandsUpTo(say, board, round.requestId, event.id)),
    section(say, say("review.unjudged"), unjudged),
  ];
  return `${sections.join("\n\n")}\n`;
}

function section(say: Say, title: string, items: string[]): string {
  return `## ${title}\n\n${items.map((item) => `- ${item}`).join("\n") || say("review.none")}`;
}

function editsUpTo(board: Board, requestId: number, time: number): string[] {
  return reviewRunsUpTo(board, requestId, time).flatMap(({ taskId, metadata }) =>
    ((metadata?.edited_files ?? []) as string[]).map((name) => `${taskKey(taskId)} ${name}`),
  );
}

function commandsUpTo(say: Say, board: Board, requestId: number, eventId: number): string[] {
  const checks = requestEvents(board, requestId, "verified").filter(({ id }) => id < eventId);
  return checks.map(({ taskId, payload: { exit_code, command } }) =>
    say(exit_code === 0 ? "review.command_passed" : "review.command_failed", {
      task: taskKey(taskId as number),
      command,
    }),
  );
}
