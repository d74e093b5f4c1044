import { Refusal } from "../../base/refusal.ts";
import type { Actor, Board } from "../board.ts";
import { logEvent } from "../events.ts";
import { getRequest, headingOf } from "../requests.ts";
import { isOpen, tasksOf } from "../tasks/tasks.ts";
import { roundsOf } from "./rounds.ts";
import { noteAwaited, reviewersOf, type Seat, signingOf, stagesOf } from "./stages.ts";

/** Hands the actor's seat on this request to someone else, for its later versions too. Naming oneself takes it back. */
export function delegateReview(board: Board, actor: Actor, requestId: number, to: string): void {
  board.store.transaction(() => {
    const request = getRequest(board, requestId);
    const { ref } = headingOf(board, requestId);
    const stages = stagesOf(board, request);
    const seats = stages.flat().filter((seat) => involves(seat, actor.id));
    if (seats.length === 0) throw new Refusal("no_turn_to_hand_on", { ref, people: reviewersOf(board, request) });
    const task = tasksOf(board, requestId).findLast(isOpen);
    if (!task) throw new Refusal("not_up_for_review", { ref });
    if (seats.every(({ holder }) => holder === to)) throw new Refusal("already_their_turn", { ref, people: [to] });
    const others = stages.filter((stage) => !stage.some((seat) => seats.includes(seat))).flat();
    const open = roundsOf(board, requestId).filter(({ state }) => state === "open");
    const hasSignedAnother = open
      .flatMap((round) => signingOf(board, round).signatures)
      .some(({ author, seat }) => author === to && others.some((other) => other.seat === seat));
    if (hasSignedAnother || others.some((seat) => involves(seat, to)))
      throw new Refusal("signs_another_stage", { ref, people: [to] });
    for (const { seat } of seats)
      board.store.run("INSERT OR REPLACE INTO delegations VALUES (?, ?, ?)", requestId, seat, to);
    for (const round of roundsOf(board, requestId)) noteAwaited(board, round);
    logEvent(board, actor, "delegated", { requestId, taskId: task.id }, { to });
  });
}

function involves({ seat, holder }: Seat, person: string): boolean {
  return seat === person || holder === person;
}
