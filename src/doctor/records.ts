import type { Home } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { explain, type Locale } from "../base/text/locale.ts";
import { oneLine } from "../base/text/shorten.ts";
import { formatTime } from "../base/time.ts";
import type { Board } from "../board/board.ts";
import { CHAT_APP } from "../board/chats.ts";
import { hasAdmin } from "../board/permissions.ts";
import { workOfOtherApps } from "../board/tasks/other-apps.ts";
import { type Arrival, firstArrival } from "../chat/inbound/arrivals.ts";
import { callsThisMonth, isNearQuota } from "../chat/outbound/api-quota.ts";
import { failedMessages } from "../chat/outbound/unsent.ts";
import type { Config } from "../config/schema.ts";
import { openHomeStore } from "../store/open.ts";
import { type Finding, fail, note, ok } from "./finding.ts";

export function checkDatabase(home: Home, locale: Locale): Finding {
  const path = home.database;
  try {
    const store = openHomeStore(home);
    try {
      const result = String(store.db.pragma("quick_check(1)", { simple: true }));
      if (result === "ok") return ok("database", "database", { path });
      return fail("database", "error", "database", { path, error: oneLine(result, 200) });
    } finally {
      store.close();
    }
  } catch (error) {
    const code = error instanceof Refusal ? error.code : undefined;
    const remedy = code === "database_newer" ? "upgrade" : code === "sqlite_unbuilt" ? "install" : "database";
    return fail("database", "error", remedy, { path, error: explain(error, locale) });
  }
}

/** What the database remembers of this app. Another app's history, or the playground's, proves nothing about it. */
export function checkRecords(board: Board, config: Config): Finding[] {
  const appId = config.feishu.app_id;
  const arrived = (kind: Arrival & ("message" | "click" | "bare"), otherwise: typeof fail): Finding => {
    const time = firstArrival(board, appId, kind);
    if (time === undefined) return otherwise(kind, "never", kind);
    return ok(kind, "arrived", { time: formatTime(time, config.timezone) });
  };
  return [
    arrived("message", fail),
    // Nobody may have had a button to press yet.
    arrived("click", note),
    arrived("bare", note),
    hasAdmin(board, appId) ? ok("admin", "admin") : note("admin", "no_admin", "admin"),
    checkOutbox(board, appId),
    ...workOfOtherApps(board, appId).map((work) => note("other_app", "other_app", "other_app", work)),
    checkCalls(board, appId, config.feishu.monthly_calls),
  ];
}

function checkOutbox(board: Board, appId: string): Finding {
  const count = failedMessages(board, appId).length;
  if (count > 0) return fail("outbox", "outbox_failed", "outbox", { count });
  const error = board.store.value<string>(
    `SELECT error FROM outbox WHERE state = 'pending' AND error NOT NULL AND ${CHAT_APP} = ? ORDER BY attempts DESC`,
    appId,
  );
  return error ? note("outbox", "outbox_held", "outbox_held", { error }) : ok("outbox", "outbox");
}

function checkCalls(board: Board, appId: string, quota: number): Finding {
  const params = { count: callsThisMonth(board, appId), quota };
  if (quota === 0) return ok("calls", "calls", params);
  if (params.count >= quota) return fail("calls", "calls_of", "quota", params);
  return isNearQuota(board, appId, quota)
    ? note("calls", "calls_near", "quota", params)
    : ok("calls", "calls_of", params);
}
