import type { Board } from "../../board/board.ts";
import type { ChatEvent } from "../message.ts";

// Feishu does not say how an app is configured, but what has arrived proves that part of it.

/** `bare` is a group message with no @, which takes a scope of its own. */
export type Arrival = ChatEvent["kind"] | "bare";

export function noteArrival(board: Board, appId: string, kind: Arrival): void {
  if (firstArrival(board, appId, kind) === undefined) board.store.saveSetting(`first:${appId}:${kind}`, board.now());
}

export function firstArrival(board: Board, appId: string, kind: Arrival): number | undefined {
  return board.store.setting(`first:${appId}:${kind}`);
}
