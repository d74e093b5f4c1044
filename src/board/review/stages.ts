import type { Board } from "../board.ts";
import { getChat } from "../chats.ts";
import { getRequest, type Request } from "../requests.ts";
import type { Round, Verdict } from "./rounds.ts";

// Who signs, and in what order. Read afresh each time, so that replacing a reviewer who has left frees their reviews.

/** A reviewer's place in a stage, and who holds it: they, or whoever they handed it to. */
export interface Seat {
  seat: string;
  holder: string;
}

/** Never empty. A stage with no seats is anyone's in the chat: the request came from a shell and names nobody. */
export function stagesOf(board: Board, request: Request): Seat[][] {
  const appointed = request.chatId ? getChat(board, request.chatId).stages : [];
  const own = request.reviewers.length > 0 ? request.reviewers : [request.requester ?? []].flat();
  // A request can choose within a stage, and cannot skip one.
  const narrowed = appointed.map((stage) => {
    const named = stage.filter((id) => request.reviewers.includes(id));
    return named.length > 0 ? named : stage;
  });
  const handed = board.store.all<Seat>("SELECT seat, holder FROM delegations WHERE request_id = ?", request.id);
  const stages = appointed.length > 0 ? narrowed : [own];
  return stages.map((stage) => {
    // A change of reviewers may since have given the holder a stage of their own.
    const isFree = (holder: string): boolean => stages.every((other) => other === stage || !other.includes(holder));
    return stage.map((seat) => handed.find((one) => one.seat === seat && isFree(one.holder)) ?? { seat, holder: seat });
  });
}

export function holdersOf(seats: Seat[]): string[] {
  return [...new Set(seats.map(({ holder }) => holder))];
}

/** The reviewers of every stage. */
export function reviewersOf(board: Board, request: Request): string[] {
  return holdersOf(stagesOf(board, request).flat());
}

/** Whom to ask about work that has not reached people yet. */
export function firstReviewersOf(board: Board, request: Request): string[] {
  return holdersOf(stagesOf(board, request)[0] ?? []);
}

export interface Signing {
  /** One approval for each stage that has signed. */
  signatures: Verdict[];
  due: Seat[];
  later: Seat[][];
}

/** Where an open round stands. Its last stage is always still to sign, so no change of reviewers approves anything. */
export function signingOf(board: Board, round: Round): Signing {
  const stages = stagesOf(board, getRequest(board, round.requestId));
  const signatures: Verdict[] = [];
  const approvals = stages.length > 1 ? approvalsOf(board, round.id) : [];
  for (const [at, stage] of stages.slice(0, -1).entries()) {
    // Nobody signs for two stages, short of an admin's recorded overruling.
    const later = holdersOf(stages.slice(at + 1).flat());
    const signature = approvals.find(
      (verdict) =>
        !signatures.includes(verdict) &&
        (verdict.isOverrule || !later.includes(verdict.author)) &&
        stage.some(({ seat }) => seat === verdict.seat),
    );
    if (!signature) break;
    signatures.push(signature);
  }
  return { signatures, due: stages[signatures.length] ?? [], later: stages.slice(signatures.length + 1) };
}

export function approvalsOf(board: Board, roundId: number): Verdict[] {
  return board.store.all("SELECT * FROM verdicts WHERE round_id = ? AND decision = 'approve' ORDER BY id", roundId);
}

export function peopleDue(board: Board, round: Round): string[] {
  return holdersOf(signingOf(board, round).due);
}

/** Records who is due to sign the round. Call it after anything that may change that. */
export function noteAwaited(board: Board, round: Round): void {
  board.store.run("DELETE FROM awaited WHERE round_id = ?", round.id);
  if (round.state !== "open" || round.chatId === null) return;
  const people = peopleDue(board, round);
  for (const person of people.length > 0 ? people : [""])
    board.store.insert("awaited", { person, chat_id: round.chatId, round_id: round.id });
}

/** The rounds that this person is due to sign, oldest first: in one chat, or in all. */
export function roundsAwaiting(board: Board, person: string, chatId: string | null, limit: number): Round[] {
  const pick = "SELECT round_id FROM awaited WHERE person = ?";
  const inChat = (id: string): number[] => board.store.values(`${pick} AND chat_id = ? LIMIT ?`, id, chatId, limit);
  const ids =
    chatId === null ? board.store.values(`${pick} LIMIT ?`, person, limit) : [...inChat(person), ...inChat("")];
  const sql = "SELECT * FROM rounds WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT ?";
  return board.store.all(sql, JSON.stringify(ids), limit);
}
