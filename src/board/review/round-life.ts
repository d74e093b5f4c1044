import { posix } from "node:path";
import { freeName, safeName, withSuffix } from "../../base/file-names.ts";
import type { Actor, Board } from "../board.ts";
import type { EventPayloads } from "../event-payloads.ts";
import { taskRef } from "../ids.ts";
import type { Task } from "../tasks/tasks.ts";
import { withForms } from "./forms.ts";
import { getRound, logRoundEvent, type Round, type RoundFile, seriesOf } from "./rounds.ts";
import { noteAwaited } from "./stages.ts";
import { currentVersion, deliverables, type Version } from "./versions.ts";

/** Freezes the tasks' current versions, superseding the open round of the same series. */
export function insertRound(board: Board, actor: Actor, tasks: [Task, ...Task[]], ownerId: number | null): Round {
  const { requestId, chatId } = tasks[0];
  const earlier = seriesOf(board, { requestId, taskId: ownerId });
  for (const round of earlier) if (round.state === "open") closeRound(board, actor, round, "superseded");
  const versions = tasks.map((task) => currentVersion(board, task) as Version);
  const id = board.store.insert("rounds", {
    request_id: requestId,
    chat_id: chatId,
    task_id: ownerId,
    number: earlier.length + 1,
    state: "open",
    text: versions.map((version) => version.message ?? version.summary).join("\n\n"),
    files_json: withForms(board, requestId, nameForDelivery(versions)),
    opened_at: board.now(),
  });
  for (const version of versions) {
    board.store.insert("round_items", { round_id: id, task_id: version.taskId, version_id: version.id });
  }
  const round = getRound(board, id);
  noteAwaited(board, round);
  logRoundEvent(board, actor, round, "round_opened");
  return round;
}

function nameForDelivery(versions: Version[]): RoundFile[] {
  const named = new Map<string, RoundFile>();
  // A project may hold thousands of files of one name, and each would try the numbers of all before it.
  const copies = new Map<string, number>();
  for (const version of versions) {
    for (const file of deliverables(version)) {
      const plain = safeName(posix.basename(file.name));
      const twin = named.get(plain);
      if (twin?.hash === file.hash && twin.path === file.name) continue;
      const name = freeName(plain, (candidate) => named.has(candidate), taskRef(version.taskId), copies.get(plain));
      if (name === withSuffix(plain, ` (${copies.get(plain) ?? 2})`)) copies.set(plain, (copies.get(plain) ?? 2) + 1);
      named.set(name, { ...file, name, path: file.name, taskId: version.taskId });
    }
  }
  return [...named.values()];
}

export type Closing = Pick<EventPayloads["round_closed"], "overrule" | "tweak">;

export function closeRound(board: Board, actor: Actor, round: Round, state: Round["state"], extra?: Closing): void {
  board.store.update("rounds", round.id, { state, closed_at: round.closedAt ?? board.now() });
  noteAwaited(board, { ...round, state });
  logRoundEvent(board, actor, round, "round_closed", { state, ...extra });
}
