import { REVIEWER } from "../../../src/board/board.ts";
import { changeReviewSettings } from "../../../src/board/permissions.ts";
import { createPlan } from "../../../src/board/plans/plans.ts";
import { moveDelivery } from "../../../src/board/review/deliveries.ts";
import { versionsBehind } from "../../../src/board/review/lineage.ts";
import type { Round } from "../../../src/board/review/rounds.ts";
import { versionsIn } from "../../../src/board/review/rounds.ts";
import { rejectRound } from "../../../src/board/review/verdicts.ts";
import { approveRun, completeRun, requestChanges } from "../../../src/board/runs/complete.ts";
import { expireLeases, recoverLocalRuns, stopRun } from "../../../src/board/runs/failures.ts";
import { completeAsPerson, takeOver } from "../../../src/board/runs/manual-runs.ts";
import { laneHeads } from "../../../src/board/runs/queue.ts";
import { claimTask, heartbeat, LOCAL_OWNER, prepareDelivery, type Run } from "../../../src/board/runs/runs.ts";
import { saveStep } from "../../../src/board/runs/steps.ts";
import { acceptAsItIs, blockRun, blockTask, unblockTask } from "../../../src/board/tasks/blocks.ts";
import { archiveTask, cancelTasks, reviveTasks } from "../../../src/board/tasks/cancel.ts";
import { createTask } from "../../../src/board/tasks/create.ts";
import { assignTask, editTask, reclaimTask } from "../../../src/board/tasks/edit.ts";
import { linkTasks, unlinkTasks } from "../../../src/board/tasks/links.ts";
import { releaseDueTasks, scheduleTask } from "../../../src/board/tasks/postpone.ts";
import type { Task } from "../../../src/board/tasks/tasks.ts";
import { AGENT, CHAT, CLAIM, HOST, REQUESTER } from "../open-board.ts";
import { type Dice, NoTarget } from "./dice.ts";
import { type Game, isClosed, isDropped, type Move, type Operation, owner } from "./game.ts";
import { approve, PEOPLE, REVIEW_OPERATIONS } from "./reviewing.ts";

const ASSIGNEES = ["writer", "writer", "writer", "designer", "designer", REVIEWER, REVIEWER, null, `@${REQUESTER.id}`];
/** Few tasks and many moves, so that moves meet. */
const MOST_TASKS = 7;

/** To add an operation, add a row. The test fails unless every row sometimes takes effect. */
export const OPERATIONS = {
  create: [
    5,
    (game, dice) => {
      const draft = { ...drawTask(game, dice), parents: dice.upTo(2, game.rows.tasks).map(({ id }) => id) };
      const inert = dice.oneIn(8) ? ({ status: "triage" } as const) : undefined;
      return {
        says: `create T${game.rows.tasks.length + 1} ${JSON.stringify({ ...draft, inert })}`,
        act: () => createTask(game.board, owner(game), { title: "task", ...draft, inert }, game.origin),
      };
    },
  ],
  plan: [
    4,
    (game, dice) => {
      const keys = Array.from({ length: 2 + dice.below(3) }, (_, index) => `T${game.rows.tasks.length + index + 1}`);
      const shape = keys.map((key, index) => ({
        key,
        ...drawTask(game, dice),
        parents: dice.upTo(1 + Number(index > 2), keys.slice(0, index)),
      }));
      const steps = shape.map((step) => ({ title: "step", ...step }));
      return {
        says: `plan ${JSON.stringify(shape)}`,
        act: () => createPlan(game.board, owner(game), { goal: "goal", steps }, game.origin),
      };
    },
  ],
  link: [
    4,
    (game, dice) => {
      const child = dice.aim(game.rows.tasks, (task) => task.startedAt === null).id;
      const parent = dice.pick(game.rows.tasks).id;
      return {
        says: `link T${parent} → T${child}`,
        act: () => linkTasks(game.board, owner(game), parent, child),
        mustBeRefused: parent === child,
      };
    },
  ],
  unlink: [
    1,
    (game, dice) => {
      const { parentId, childId } = dice.pick(game.rows.links);
      return {
        says: `unlink T${parentId} → T${childId}`,
        act: () => unlinkTasks(game.board, owner(game), parentId, childId),
      };
    },
  ],
  claim: [
    22,
    (game, dice) => {
      const task = dice.pick(dice.oneIn(8) ? game.rows.tasks : laneHeads(game.board));
      return claim(game, task, dice.oneIn(2) ? LOCAL_OWNER : CLAIM.owner);
    },
  ],
  complete: [16, (game, dice) => complete(game, drawRun(game, dice, false), dice.oneIn(3))],
  agentApproves: [12, (game, dice) => agentApproves(game, drawRun(game, dice, true), dice.oneIn(2))],
  agentRejects: [
    7,
    (game, dice) => {
      const run = drawRun(game, dice, true);
      const taskId = dice.oneIn(4) ? dice.pick(game.rows.tasks).id : undefined;
      const own = game.ledger.ownVersion(game.rows.task(run.taskId));
      const work = game.freshWork(run.taskId);
      // Given no one's work, a reviewer task judges a person's own material, and its opinion is the result.
      const isOpinion = game.rows.task(run.taskId).assignee === REVIEWER && run.inputs.parents.length === 0;
      return {
        says: `the agent rejects T${run.taskId}${taskId ? `, naming T${taskId}` : ""}`,
        mustBeRefused: !run.isReview,
        act() {
          requestChanges(game.board, AGENT, run.id, { reason: "wrong", taskId }, work);
          game.ledger.handedIn.set(run.taskId, own ?? work);
          if (isOpinion || own) game.ledger.passed.set(run.taskId, own ?? work);
          else game.ledger.passed.delete(run.taskId);
        },
      };
    },
  ],
  approve: [
    7,
    (game, dice) => approve(game, drawRound(game, dice, "open"), dice.oneIn(4) ? dice.pick(PEOPLE) : undefined),
  ],
  ...REVIEW_OPERATIONS,
  reject: [4, (game, dice) => reject(game, dice, drawRound(game, dice, "open"), false)],
  rejectDelivered: [2, (game, dice) => reject(game, dice, drawRound(game, dice, "approved"), true)],
  send: [
    2,
    (game, dice) => {
      const { id } = dice.pick(game.rows.deliveries);
      const state = dice.pick(["sent", "partial", "failed"] as const);
      return { says: `delivery ${id} is ${state}`, act: () => moveDelivery(game.board, id, state) };
    },
  ],
  staleWrite: [
    4,
    (game, dice) => {
      const { board } = game;
      const { id, taskId, isReview } = dice.pick(game.rows.runs.filter((run) => run.endedAt !== null));
      const work = game.freshWork(taskId);
      const [name, act] = dice.pick(
        Object.entries({
          "hands in": () =>
            isReview ? approveRun(board, AGENT, id, "good", work) : completeRun(board, AGENT, id, work),
          rejects: () => requestChanges(board, AGENT, id, { reason: "wrong" }, work),
          asks: () => blockRun(board, AGENT, id, "which?"),
          fails: () => stopRun(board, id, "failed", "late"),
          beats: () => heartbeat(board, AGENT, id),
          stages: () => prepareDelivery(board, id, { text: "late", files: null }),
          "saves a step": () => saveStep(board, id, { messages: [], state: {} }),
        }),
      );
      return { says: `ended run ${id} of T${taskId} ${name}`, act, mustBeRefused: true };
    },
  ],
  fail: [
    3,
    (game, dice) => {
      const run = dice.pick(liveRuns(game));
      const outcome = dice.pick(["failed", "timed_out", "outage", "interrupted"] as const);
      return { says: `T${run.taskId}'s run: ${outcome}`, act: () => stopRun(game.board, run.id, outcome, "trouble") };
    },
  ],
  ask: [
    1,
    (game, dice) => {
      const run = dice.pick(liveRuns(game));
      return { says: `T${run.taskId} asks`, act: () => blockRun(game.board, AGENT, run.id, "which?") };
    },
  ],
  restart: [1, (game) => ({ says: "restart", act: () => recoverLocalRuns(game.board, "crashed") })],
  wait: [4, (game, dice) => wait(game, dice.pick([5000, 5000, CLAIM.leaseMs]))],
  block: [1, onTask("block", isOpen, (game, id) => blockTask(game.board, owner(game), id, "hold on"))],
  unblock: [4, (game, dice) => unblock(game, dice.aim(game.rows.tasks, isParked))],
  accept: [3, (game, dice) => accept(game, dice.aim(game.rows.tasks, isAtCap))],
  schedule: [
    1,
    onTask("schedule", isOpen, (game, id, isTimed) =>
      scheduleTask(game.board, owner(game), id, isTimed ? game.time + 5000 : null),
    ),
  ],
  cancel: [
    2,
    (game, dice) => {
      const ids = Array.from({ length: dice.oneIn(4) ? 2 : 1 }, () => dice.aim(game.rows.tasks, isOpen).id);
      return {
        says: `cancel T${ids.join(", T")}`,
        act() {
          for (const round of cancelTasks(game.board, owner(game), ids)) {
            const own = versionsIn(game.board, round.id);
            for (const version of [...own, ...versionsBehind(game.board, own)]) {
              game.ledger.chosen.add(version.id);
              game.ledger.passed.set(version.taskId, version);
            }
          }
        },
      };
    },
  ],
  archive: [1, onTask("archive", Boolean, (game, id) => archiveTask(game.board, owner(game), id))],
  revive: [2, (game, dice) => revive(game, dice.aim(game.rows.tasks, isDropped))],
  assign: [2, (game, dice) => assign(game, dice.aim(game.rows.tasks, isOpen), dice.pick(ASSIGNEES), dice.oneIn(2))],
  reclaim: [1, onTask("reclaim", isTaken, (game, id) => reclaimTask(game.board, owner(game), id))],
  edit: [
    1,
    onTask("edit", Boolean, (game, id, isHandoff) =>
      editTask(
        game.board,
        owner(game),
        id,
        isHandoff ? { handoff: { summary: "fix" } } : { body: "new", priority: 80 },
      ),
    ),
  ],
  takeOver: [
    3,
    onTask("takeOver", isOpen, (game, id, asReviewer) =>
      takeOver(game.board, HOST, id, asReviewer ? "reviewer" : "author"),
    ),
  ],
  completeAsPerson: [
    2,
    (game, dice) => {
      const { id } = dice.aim(game.rows.tasks, (task) => task.assignee === `@${REQUESTER.id}`);
      const work = game.freshWork(id);
      return {
        says: `a person completes T${id}`,
        act() {
          completeAsPerson(game.board, REQUESTER, id, work);
          game.ledger.handedIn.set(id, work);
          game.ledger.passed.delete(id);
        },
      };
    },
  ],
  switchReview: [1, (game, dice) => switchReview(game, dice.oneIn(3))],
} satisfies Record<string, Operation>;

export function claim(game: Game, task: Task, claimant = CLAIM.owner): Move {
  return {
    says: `claim T${task.id} as ${claimant}`,
    act: () => claimTask(game.board, AGENT, task.id, { ...CLAIM, owner: claimant }),
    mustBeRefused: isTaken(task),
  };
}

export function complete(game: Game, run: Run, isNarrowed = false): Move {
  const work = game.freshWork(run.taskId, isNarrowed);
  return {
    says: `complete T${run.taskId}`,
    mustBeRefused: run.isReview,
    act() {
      completeRun(game.board, AGENT, run.id, work);
      game.ledger.handedIn.set(run.taskId, work);
      game.ledger.passed.delete(run.taskId);
    },
  };
}

export function agentApproves(game: Game, run: Run, mends = false): Move {
  const work = (mends ? undefined : game.ledger.handedIn.get(run.taskId)) ?? game.freshWork(run.taskId);
  return {
    says: `the agent ${mends ? "mends and " : ""}approves T${run.taskId}`,
    mustBeRefused: !run.isReview,
    act() {
      approveRun(game.board, AGENT, run.id, "good", work);
      // Whatever the agent does to a person's own version, that version stands.
      const kept = game.ledger.ownVersion(game.rows.task(run.taskId)) ?? work;
      game.ledger.handedIn.set(run.taskId, kept);
      game.ledger.passed.set(run.taskId, kept);
    },
  };
}

function reject(game: Game, dice: Dice, round: Round, isAfterDelivery: boolean): Move {
  const taskIds = dice.upTo(1, game.rows.tasks).map(({ id }) => id);
  return {
    says: `reject round ${round.id} ${JSON.stringify({ taskIds, isAfterDelivery })}`,
    mustBeRefused: round.state !== "open" && !(isAfterDelivery && round.state === "approved"),
    act() {
      const redone = rejectRound(game.board, owner(game), round.id, { reason: "wrong", taskIds, isAfterDelivery });
      for (const id of redone) game.ledger.passed.delete(id);
    },
  };
}

export function accept(game: Game, task: Task): Move {
  return {
    says: `accept T${task.id} as it is`,
    mustBeRefused: !isAtCap(task),
    act() {
      acceptAsItIs(game.board, owner(game), task.id);
      const work = game.ledger.handedIn.get(task.id);
      if (work) game.ledger.passed.set(task.id, work);
    },
  };
}

export function unblock(game: Game, { id }: Task): Move {
  return { says: `unblock T${id}`, act: () => unblockTask(game.board, owner(game), id) };
}

export function revive(game: Game, task: Task): Move {
  return {
    says: `revive T${task.id}`,
    act: () => reviveTasks(game.board, owner(game), [task.id]),
    mustBeRefused: !isDropped(task),
  };
}

export function assign(game: Game, { id }: Task, assignee: string | null, reclaim = false): Move {
  return {
    says: `assign T${id} to ${assignee}${reclaim ? ", reclaiming" : ""}`,
    act: () => assignTask(game.board, owner(game), id, assignee, reclaim),
  };
}

export function wait(game: Game, ms: number): Move {
  return {
    says: `wait ${ms} ms`,
    act() {
      game.time += ms;
      expireLeases(game.board, "lease ended");
      releaseDueTasks(game.board);
    },
  };
}

export function switchReview(game: Game, isReviewOff: boolean): Move {
  return {
    says: `switch review ${isReviewOff ? "off" : "on"}`,
    act() {
      changeReviewSettings(game.board, HOST, CHAT, { isReviewOff }, () => undefined);
      game.ledger.isReviewOff = isReviewOff;
    },
  };
}

/** An operation on one task, with a coin for whatever else it has to choose. */
function onTask(name: string, suits: (task: Task) => boolean, act: (game: Game, id: number, coin: boolean) => unknown) {
  return (game: Game, dice: Dice): Move => {
    const { id } = dice.aim(game.rows.tasks, suits);
    const coin = dice.oneIn(2);
    return { says: `${name} T${id} (${coin})`, act: () => act(game, id, coin) };
  };
}

function drawTask(game: Game, dice: Dice) {
  if (game.rows.tasks.length >= MOST_TASKS) throw new NoTarget();
  return { assignee: dice.pick(ASSIGNEES), isCheckpoint: dice.oneIn(4) || undefined };
}

function drawRun(game: Game, dice: Dice, isReview: boolean): Run {
  return dice.aim(liveRuns(game), (run) => run.isReview === isReview);
}

function drawRound(game: Game, dice: Dice, state: Round["state"]): Round {
  return dice.aim(game.rows.rounds, (round) => round.state === state);
}

export function liveRuns(game: Game): Run[] {
  return game.rows.runs.filter((run) => run.endedAt === null);
}

function isOpen(task: Task): boolean {
  return !isClosed(task);
}

function isTaken(task: Task): boolean {
  return task.runId !== null;
}

function isParked({ status }: Task): boolean {
  return ["blocked", "scheduled", "triage"].includes(status);
}

function isAtCap(task: Task): boolean {
  return task.block?.kind === "rejections";
}
