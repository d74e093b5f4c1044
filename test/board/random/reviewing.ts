import type { Actor } from "../../../src/board/board.ts";
import { changeReviewSettings } from "../../../src/board/permissions.ts";
import { delegateReview } from "../../../src/board/review/delegate.ts";
import type { Round } from "../../../src/board/review/rounds.ts";
import { replaceWork, restoreRound, tweakTask, tweakWork } from "../../../src/board/review/tweaks.ts";
import { approveRound } from "../../../src/board/review/verdicts.ts";
import { getVersion } from "../../../src/board/review/versions.ts";
import { getTask, isHandedIn } from "../../../src/board/tasks/tasks.ts";
import { CHAT, HOST, REQUESTER } from "../open-board.ts";
import { NoTarget } from "./dice.ts";
import { type Game, type Move, type Operation, owner } from "./game.ts";
import { holderOf, stageDue } from "./promises.ts";

// What people do at the gate beyond one yes or no.

const person = (id: string): Actor => ({ kind: "person", id });
const [BOSS, DEPUTY, LEGAL] = ["ou_boss", "ou_deputy", "ou_legal"];
export const PEOPLE = [REQUESTER, ...[BOSS, DEPUTY, LEGAL, "ou_stranger"].map(person)];
const STAGINGS = [[], [[REQUESTER.id], [BOSS]], [[BOSS], [REQUESTER.id]], [[REQUESTER.id, DEPUTY], [LEGAL], [BOSS]]];

export const REVIEW_OPERATIONS = {
  setStages: [
    2,
    (game, dice) => {
      const stages = dice.pick(STAGINGS);
      return {
        says: `set the stages ${JSON.stringify(stages)}`,
        act() {
          changeReviewSettings(
            game.board,
            HOST,
            CHAT,
            { stages, isReviewOff: game.ledger.isReviewOff },
            () => undefined,
          );
          game.ledger.stages = stages;
        },
      };
    },
  ],
  delegate: [
    1,
    (game, dice) => {
      if (!game.origin.chatId) throw new NoTarget();
      const { requestId } = dice.pick(game.rows.tasks);
      const to = dice.pick([DEPUTY, BOSS]);
      return {
        says: `the boss hands request ${requestId} to ${to}`,
        mustBeRefused: !game.ledger.stages.flat().includes(BOSS),
        act() {
          delegateReview(game.board, person(BOSS), requestId, to);
          game.ledger.delegations.set(`${requestId} ${BOSS}`, to);
        },
      };
    },
  ],
  tweak: [
    2,
    (game, dice) => {
      const round = dice.pick(game.rows.rounds);
      return {
        says: `tweak round ${round.id}`,
        act() {
          for (const id of tweakWork(game.board, owner(game), round.id, "shorter")) game.ledger.passed.delete(id);
        },
      };
    },
  ],
  tweakEarly: [
    1,
    (game, dice) => {
      const { id } = dice.aim(game.rows.tasks, isHandedIn);
      return {
        says: `tweak T${id}`,
        act() {
          tweakTask(game.board, owner(game), id, "shorter");
          game.ledger.passed.delete(id);
        },
      };
    },
  ],
  restore: [
    2,
    (game, dice) => {
      const round = dice.aim(game.rows.rounds, ({ state }) => state !== "open");
      return {
        says: `bring back round ${round.id}`,
        act() {
          restoreRound(game.board, owner(game), round.id);
          for (const { taskId, versionId } of game.rows.itemsOf(round.id)) {
            game.ledger.chosen.add(versionId);
            game.ledger.passed.set(taskId, getVersion(game.board, versionId));
          }
        },
      };
    },
  ],
  replace: [
    2,
    (game, dice) => {
      const { id } = dice.pick(game.rows.tasks);
      const work = game.freshWork(id);
      return {
        says: `a person's own version of T${id}`,
        act() {
          replaceWork(game.board, owner(game), id, work);
          const versionId = getTask(game.board, id).versionId as number;
          game.ledger.chosen.add(versionId);
          game.ledger.ownVersions.set(versionId, work);
          game.ledger.handedIn.set(id, work);
          game.ledger.passed.delete(id);
        },
      };
    },
  ],
} satisfies Record<string, Operation>;

/** By default, by someone whose turn it is. */
export function approve(game: Game, round: Round, who?: Actor): Move {
  const { ledger } = game;
  const stage = stageDue(ledger, round);
  const actor = who ?? person(holderOf(ledger, round, stage[0] as string));
  const seat = stage.find((one) => holderOf(ledger, round, one) === actor.id);
  return {
    says: `${actor.id} approves round ${round.id}`,
    mustBeRefused: round.state !== "open" || seat === undefined,
    act() {
      approveRound(game.board, actor, round.id);
      ledger.signatures.set(round.id, [...(ledger.signatures.get(round.id) ?? []), seat as string]);
      if (ledger.stages.length === 0 || stage === ledger.stages.at(-1)) ledger.approvedRounds.add(round.id);
    },
  };
}
