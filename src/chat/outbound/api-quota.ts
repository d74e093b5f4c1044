import { HOUR_MS } from "../../base/time.ts";
import type { Board } from "../../board/board.ts";

/** Progress edits stop here, which leaves the rest of the quota to reviews and deliveries. */
const NEAR_QUOTA = 0.8;
/** Feishu's month is China's. */
const QUOTA_ZONE_MS = 8 * HOUR_MS;

export function quotaMonth(board: Board): string {
  return new Date(board.now() + QUOTA_ZONE_MS).toISOString().slice(0, "2026-01".length);
}

/** The calls that Feishu meters: those that succeeded, except for tokens. */
export function callsThisMonth(board: Board, appId: string): number {
  return board.store.setting<number>(`calls:${appId}:${quotaMonth(board)}`) ?? 0;
}

export function countCalls(board: Board, appId: string, count: number): void {
  board.store.saveSetting(`calls:${appId}:${quotaMonth(board)}`, callsThisMonth(board, appId) + count);
}

export function isNearQuota(board: Board, appId: string, quota: number): boolean {
  return quota > 0 && callsThisMonth(board, appId) >= quota * NEAR_QUOTA;
}
