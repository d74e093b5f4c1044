import assert from "node:assert/strict";
import { tally } from "../../../src/board/reports/listing.ts";
import { planOf } from "../../../src/board/requests.ts";
import type { Round } from "../../../src/board/review/rounds.ts";
import type { Task } from "../../../src/board/tasks/tasks.ts";
import { waitingFor } from "../../../src/board/tasks/waiting.ts";
import { REQUESTER } from "../open-board.ts";
import { type Game, isClosed, isDone, isDropped } from "./game.ts";

const PROMISES = [
  childrenFollowParents,
  oneLiveRun,
  finalityIsDecidedOnce,
  roundsFreezePassedWork,
  deliveriesWereApproved,
  openTasksSayWhy,
  talliesAreTrue,
  turnsFollowSignatures,
  plansCloseWithTheirTasks,
];

export function checkPromises(game: Game): void {
  for (const check of PROMISES) check(game);
}

function childrenFollowParents({ rows, ledger }: Game): void {
  for (const task of rows.tasks) {
    if (!isDone(task) && !["ready", "running", "review"].includes(task.status)) continue;
    const lastRun = rows.runs.findLast((run) => run.taskId === task.id);
    for (const parent of rows.parents(task.id)) {
      assert(isDone(parent), `T${task.id} is ${task.status} while its parent T${parent.id} is ${parent.status}`);
      // A person's own version, or one brought back, is what they chose, whatever it was built on.
      if (
        task.status === "ready" ||
        (ledger.chosen.has(task.versionId ?? 0) && (task.phase !== "author" || isDone(task)))
      )
        continue;
      const isCurrent = lastRun?.inputs.parents.includes(parent.versionId as number);
      assert(isCurrent, `T${task.id} stands on an old version of T${parent.id}`);
    }
  }
}

function oneLiveRun({ rows, reached }: Game): void {
  for (const task of rows.tasks) {
    const live = rows.runs.filter((run) => run.taskId === task.id && run.endedAt === null).map(({ id }) => id);
    assert.deepEqual(live, task.runId === null ? [] : [task.runId], `T${task.id} has the live runs [${live}]`);
    const mayRun = task.status === "review" && task.phase === "agent_review";
    assert(mayRun || (task.status === "running") === live.length > 0, `T${task.id} is ${task.status} with [${live}]`);
  }
  for (const { outcome } of rows.runs) reached.add(`run ${outcome}`);
}

function finalityIsDecidedOnce({ rows, ledger }: Game): void {
  for (const task of rows.tasks) {
    if (task.isFinal === null && !isDone(task) && !ledger.finality.has(task.id)) continue;
    const hasChild = rows.links.some((link) => link.parentId === task.id && !isDropped(rows.task(link.childId)));
    if (!ledger.finality.has(task.id)) ledger.finality.set(task.id, !hasChild);
    assert.equal(task.isFinal, ledger.finality.get(task.id), `T${task.id} has the wrong finality`);
  }
}

function roundsFreezePassedWork({ rows, ledger, reached }: Game): void {
  for (const round of rows.rounds) {
    reached.add(`round ${round.state}`);
    const items = rows.itemsOf(round.id);
    const frozen = ledger.rounds.get(round.id);
    if (frozen) assert.deepEqual([round.text, round.files], [frozen.text, frozen.files], "a round has changed");
    else {
      const passed = items.flatMap(({ taskId }) => {
        const work = ledger.passed.get(taskId);
        assert(work, `round ${round.id} holds T${taskId}, which the reviewer agent has not passed`);
        return work.files.filter(({ name }) => work.artifacts?.includes(name) ?? true);
      });
      assert.deepEqual(hashes(round.files), hashes(passed), `round ${round.id} holds other files than were passed`);
      ledger.rounds.set(round.id, round);
      if (round.chatId === null || ledger.isReviewOff) ledger.approvedRounds.add(round.id);
      if (items.length > 1) reached.add("round of several tasks");
      if (round.taskId !== null) reached.add("checkpoint's round");
    }
    if (round.state !== "open") continue;
    const rivals = rows.rounds.filter((other) => other.state === "open" && isSameSeries(other, round));
    assert.equal(rivals.length, 1, `round ${round.id} is not its request's only open one`);
    for (const { taskId, versionId } of items) {
      const task = rows.task(taskId);
      const stands = isDone(task) || (task.status === "review" && task.phase === "human_review");
      assert(stands && task.versionId === versionId, `round ${round.id} is open on withdrawn work of T${taskId}`);
    }
  }
}

function deliveriesWereApproved({ rows, ledger, reached }: Game): void {
  for (const { id, state } of rows.deliveries) {
    reached.add(`delivery ${state}`);
    assert(ledger.approvedRounds.has(id), `delivery ${id} was not approved`);
    assert.equal(ledger.rounds.get(id)?.taskId, null, `checkpoint round ${id} was delivered`);
    const mayStillGoOut = state !== "void" && (state !== "sent" || !ledger.deliveries.has(id));
    ledger.deliveries.add(id);
    if (!mayStillGoOut) continue;
    for (const { taskId, versionId } of rows.itemsOf(id)) {
      const task = rows.task(taskId);
      assert(isDone(task) && task.versionId === versionId, `delivery ${id} would send withdrawn work of T${taskId}`);
    }
  }
  for (const task of rows.tasks.filter((task) => isDone(task) && (task.isFinal || task.isCheckpoint))) {
    const isApproved = [...ledger.approvedRounds].some((id) => holds(rows, id, task));
    assert(isApproved, `T${task.id} is done without an approved round`);
  }
}

function openTasksSayWhy({ board, rows, reached }: Game): void {
  for (const task of rows.tasks) {
    const wait = waitingFor(board, task);
    assert.equal(wait === undefined, isClosed(task), `T${task.id} is ${task.status} and waits for ${wait?.kind}`);
    assert.equal(task.block !== null, task.status === "blocked", `T${task.id}'s block and status disagree`);
    if (!wait) continue;
    reached.add(wait.kind === "blocked" ? `blocked by ${wait.block.kind}` : `waits for ${wait.kind}`);
    if (!("taskIds" in wait)) continue;
    assert(wait.taskIds.length > 0, `T${task.id} waits for ${wait.kind}, but names none`);
    const isTrue = wait.kind === "abandoned_parents" ? isDropped : (other: Task) => !isClosed(other);
    assert(wait.taskIds.map(rows.task).every(isTrue), `T${task.id} names the wrong ${wait.kind}`);
  }
}

function turnsFollowSignatures({ board, rows, ledger, reached }: Game): void {
  const awaited = board.store.all<{ roundId: number; person: string }>("SELECT * FROM awaited");
  for (const round of rows.rounds) {
    const people = awaited.filter(({ roundId }) => roundId === round.id).map(({ person }) => person);
    const isOpen = round.state === "open";
    assert.deepEqual(
      people.sort(),
      isOpen ? dueOn(ledger, round).sort() : [],
      `round ${round.id} waits for the wrong people`,
    );
    assert(!(isOpen && ledger.approvedRounds.has(round.id)), `round ${round.id} is signed and still open`);
    if (isOpen && ledger.signatures.has(round.id)) reached.add("round signed in part");
  }
}

/** The first stage that nobody has signed for; the last one has always still to sign. */
export function stageDue({ stages, signatures }: Game["ledger"], round: Round): string[] {
  const signed = (stage: string[]) => stage.some((seat) => signatures.get(round.id)?.includes(seat));
  return stages.find((stage, at) => at === stages.length - 1 || !signed(stage)) ?? [REQUESTER.id];
}

export function holderOf({ delegations, stages }: Game["ledger"], round: Round, seat: string): string {
  const holder = delegations.get(`${round.requestId} ${seat}`) ?? seat;
  return stages.some((stage) => stage.includes(holder) && !stage.includes(seat)) ? seat : holder;
}

function dueOn(ledger: Game["ledger"], round: Round): string[] {
  return [...new Set(stageDue(ledger, round).map((seat) => holderOf(ledger, round, seat)))];
}

function talliesAreTrue({ board }: Game): void {
  const counted = "SELECT assignee, status, count(*) AS count FROM tasks WHERE status <> 'archived' GROUP BY 1, 2";
  assert.deepEqual(tally(board), board.store.all(counted));
}

function plansCloseWithTheirTasks({ board, rows }: Game): void {
  for (const requestId of new Set(rows.tasks.map((task) => task.requestId))) {
    const plan = planOf(board, requestId);
    const hasOpen = rows.tasks.some((task) => task.requestId === requestId && !isClosed(task));
    if (plan) assert.equal(plan.status === "active", hasOpen, `P${plan.id} is ${plan.status}`);
  }
}

/** Whether the round froze the task's current version. */
export function holds(rows: Game["rows"], roundId: number, task: Task): boolean {
  return rows.itemsOf(roundId).some(({ versionId }) => versionId === task.versionId);
}

function isSameSeries(a: Round, b: Round): boolean {
  return a.requestId === b.requestId && a.taskId === b.taskId;
}

function hashes(files: { hash: string }[]): string[] {
  return files.map(({ hash }) => hash).sort();
}
