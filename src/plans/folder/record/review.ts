import { oneLine } from "../../../base/text/shorten.ts";
import { type Actor, type Board, SYSTEM } from "../../../board/board.ts";
import type { BoardEvent } from "../../../board/events.ts";
import { getRound, type Round, type Verdict, versionsIn } from "../../../board/review/rounds.ts";
import { approvalsOf } from "../../../board/review/stages.ts";
import { SIGNOFF_COMMAND, timestamp } from "../dwp/format.ts";
import type { Say } from "../words.ts";
import { criterionOf, FINAL_REVIEW, taskKey } from "./contract.ts";
import type { JournalWriter } from "./journal-writer.ts";

// The gate, told as DWP's Final Review.

interface Opinion extends Verdict {
  taskId: number;
  versionId: number;
}

export function recordRoundOpened(journal: JournalWriter, board: Board, event: BoardEvent): void {
  const round = roundOf(board, event);
  if (round.taskId !== null) return;
  withdrawFinalReview(journal, SYSTEM);
  journal.begin(SYSTEM, FINAL_REVIEW);
  const opinions = opinionsUpTo(board, event);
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

export function recordRoundSigned(journal: JournalWriter, board: Board, actor: Actor, event: BoardEvent): void {
  const { taskId, number } = roundOf(board, event);
  const task = taskId === null ? FINAL_REVIEW : taskKey(taskId);
  journal.observe(
    actor,
    `SIGNED ${task} v${number}`,
    `stage ${event.payload?.stage}`,
    event.payload?.overrule && "overruling",
  );
}

export function recordRoundClosed(journal: JournalWriter, board: Board, actor: Actor, event: BoardEvent): void {
  const round = roundOf(board, event);
  const task = round.taskId === null ? FINAL_REVIEW : taskKey(round.taskId);
  const isApproved = event.payload?.state === "approved";
  const sql = "SELECT reason FROM verdicts WHERE round_id = ? AND decision = ? ORDER BY id DESC";
  const reason = board.store.value<string>(sql, round.id, isApproved ? "approve" : "reject");
  if (!isApproved) {
    const sentBack = event.payload?.tweak ? "TWEAKED" : "REJECTED";
    journal.observe(actor, `${reason ? sentBack : "WITHDRAWN"} ${task} v${round.number}`, reason);
    if (task === FINAL_REVIEW) withdrawFinalReview(journal, actor);
    return;
  }
  const isSigned = actor.kind === "person";
  const unattended = round.chatId === null ? "accepted.no_chat" : "accepted.review_off";
  const how = isSigned ? "accepted.signed" : actor.kind === "host" ? "accepted.shell" : unattended;
  const earlierStages = approvalsOf(board, round.id)
    .slice(0, -1)
    .flatMap(({ author, createdAt, isOverrule }) => [
      journal.say("accepted.signed", { who: author, version: round.number, time: timestamp(createdAt) }),
      isOverrule && journal.say("accepted.overrule"),
    ]);
  const note = [
    ...earlierStages,
    journal.say(how, { who: actor.id, version: round.number, time: timestamp(event.createdAt) }),
    event.payload?.overrule && journal.say("accepted.overrule"),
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

function roundOf(board: Board, event: BoardEvent): Round {
  return getRound(board, Number(event.payload?.round_id));
}

function opinionsUpTo(board: Board, { requestId, createdAt }: BoardEvent): Opinion[] {
  return board.store.all(
    `SELECT verdicts.*, task_id FROM tasks
     JOIN versions ON task_id = tasks.id JOIN verdicts ON verdicts.version_id = versions.id
     WHERE request_id = ? AND verdicts.created_at <= ? ORDER BY verdicts.id`,
    requestId,
    createdAt,
  );
}

function renderReport(
  journal: JournalWriter,
  board: Board,
  event: BoardEvent,
  opinions: Opinion[],
  finding: string,
): string {
  const { say } = journal;
  const round = roundOf(board, event);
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
    section(say, say("review.edits"), editsUpTo(board, event)),
    section(say, say("review.commands"), commandsUpTo(say, board, event)),
    section(say, say("review.unjudged"), unjudged),
  ];
  return `${sections.join("\n\n")}\n`;
}

function section(say: Say, title: string, items: string[]): string {
  return `## ${title}\n\n${items.map((item) => `- ${item}`).join("\n") || say("review.none")}`;
}

function editsUpTo(board: Board, { requestId, createdAt }: BoardEvent): string[] {
  const runs = board.store.all<{ taskId: number; metadata: { edited_files?: string[] } | null }>(
    `SELECT task_id, metadata_json FROM tasks JOIN runs ON task_id = tasks.id
     WHERE request_id = ? AND is_review AND ended_at <= ? ORDER BY runs.id`,
    requestId,
    createdAt,
  );
  return runs.flatMap(
    ({ taskId, metadata }) => metadata?.edited_files?.map((name) => `${taskKey(taskId)} ${name}`) ?? [],
  );
}

function commandsUpTo(say: Say, board: Board, { requestId, id }: BoardEvent): string[] {
  const sql = "SELECT * FROM events WHERE request_id = ? AND id < ? AND kind = 'verified' ORDER BY id";
  return board.store.all<BoardEvent>(sql, requestId, id).map(({ taskId, payload }) =>
    say(payload?.exit_code === 0 ? "review.command_passed" : "review.command_failed", {
      task: taskKey(taskId as number),
      command: String(payload?.command),
    }),
  );
}
