import type { Board } from "../board.ts";
import { getChat } from "../chats.ts";
import { headingOf } from "../requests.ts";
import { OPEN_STATUSES } from "./transitions.ts";

// A chat belongs to the app that last heard from it, and its work waits while any other app is served.

const REQUESTS_NAMED = 5;

/** The chat's app, if that is not the current one. */
export function otherAppOf(board: Board, chatId: string | null): string | undefined {
  const current = board.currentApp?.();
  const app = current && chatId !== null ? getChat(board, chatId).appId : current;
  return app === current ? undefined : app;
}

/** For each app but this one that has open requests: how many, and the ids of the oldest. */
export function workOfOtherApps(board: Board, appId: string): { app: string; count: number; refs: string[] }[] {
  const sql = `SELECT app_id AS app, json_group_array(DISTINCT request_id) AS ids_json
    FROM chats CROSS JOIN tasks INDEXED BY tasks_by_chat ON chat_id = chats.id
    WHERE app_id <> ? AND status IN (SELECT value FROM json_each(?)) GROUP BY app_id`;
  return board.store
    .all<{ app: string; ids: number[] }>(sql, appId, JSON.stringify(OPEN_STATUSES))
    .map(({ app, ids }) => {
      const oldest = ids.sort((a, b) => a - b).slice(0, REQUESTS_NAMED);
      return { app, count: ids.length, refs: oldest.map((id) => headingOf(board, id).ref) };
    });
}
