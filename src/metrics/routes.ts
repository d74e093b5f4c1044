import { Hono } from "hono";
import { secretsMatch } from "../base/secrets.ts";
import type { Board } from "../board/board.ts";
import { CHAT_APP } from "../board/chats.ts";
import { countTasks } from "../board/reports/listing.ts";
import { STATUSES } from "../board/tasks/tasks.ts";
import { callsThisMonth } from "../chat/outbound/api-quota.ts";
import { labels, type Samples, Totals } from "./totals.ts";

export interface MetricsOptions {
  board: Board;
  token: string;
  appId: string;
  isConnected: () => boolean;
}

type Metric = [name: string, help: string, value: number | Samples];

/** `GET /metrics`, in Prometheus's text format. Without a token there is no such route. */
export function metricsRoutes(options: MetricsOptions): Hono {
  const { board, token } = options;
  if (token === "") return new Hono();
  const totals = new Totals(board);
  const read = board.store.db.transaction(() => boardMetrics(options, totals));
  return new Hono().get("/metrics", (c) => {
    const given = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    if (!secretsMatch(given, token))
      return c.text("Send metrics.token as a Bearer token\n", 401, { "WWW-Authenticate": "Bearer" });
    const text = [...read(), ...processMetrics()].map(format).join("");
    return c.body(text, 200, { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" });
  });
}

function boardMetrics({ board, appId, isConnected }: MetricsOptions, totals: Totals): Metric[] {
  const { store } = board;
  totals.update();
  const queue = (since: string, rows: string): { depth: number; age: number } => {
    const sql = `SELECT count(*) AS depth, min(${since}) AS oldest FROM ${rows} = ?`;
    const { depth, oldest } = store.get(sql, appId) as { depth: number; oldest: number | null };
    return { depth, age: oldest === null ? 0 : Math.max(0, board.now() - oldest) / 1000 };
  };
  // Another app's messages, such as the playground's, are not this bot's to send.
  const outgoing = (condition: string): string => `outbox WHERE ${condition} AND ${CHAT_APP}`;
  const inbox = queue("received_at", "inbox WHERE state IN ('pending', 'waiting') AND app_id");
  const outbox = queue("created_at", outgoing("state = 'pending'"));
  const failed = queue("created_at", outgoing("state = 'failed' AND NOT is_dropped"));
  const tasks = STATUSES.map((status): [string, number] => [labels({ status }), countTasks(board, status)]);
  return [
    ["larkcrew_tasks", "Tasks by status.", new Map(tasks)],
    ["larkcrew_runs_live", "Runs under way.", totals.liveRuns],
    ["larkcrew_runs_total", "Runs that have ended.", totals.runs],
    ["larkcrew_tokens_total", "Tokens of the runs that have ended. Input includes cached.", totals.tokens],
    ["larkcrew_deliveries_total", "Deliveries that have entered each state.", totals.deliveries],
    ["larkcrew_inbox_depth", "Events not yet handled.", inbox.depth],
    ["larkcrew_inbox_oldest_seconds", "Age of the oldest event not yet handled.", inbox.age],
    ["larkcrew_outbox_depth", "Messages waiting to be sent.", outbox.depth],
    ["larkcrew_outbox_oldest_seconds", "Age of the oldest message waiting to be sent.", outbox.age],
    ["larkcrew_outbox_failed", "Refused messages that wait for a retry or a drop.", failed.depth],
    ["larkcrew_feishu_month_calls", "Metered Feishu calls this month.", callsThisMonth(board, appId)],
    ["larkcrew_feishu_connected", "1 while /healthz answers 200.", Number(isConnected())],
  ];
}

function processMetrics(): Metric[] {
  const { rss, heapUsed } = process.memoryUsage();
  const { user, system } = process.cpuUsage();
  return [
    ["process_resident_memory_bytes", "Resident memory.", rss],
    ["nodejs_heap_size_used_bytes", "JavaScript heap in use.", heapUsed],
    ["process_cpu_seconds_total", "User and system CPU time.", (user + system) / 1e6],
    ["process_start_time_seconds", "When the process started.", Math.round(performance.timeOrigin / 1000)],
  ];
}

function format([name, help, value]: Metric): string {
  const samples = typeof value === "number" ? [["", value]] : [...value];
  const head = `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith("_total") ? "counter" : "gauge"}\n`;
  return head + samples.map(([key, count]) => `${name}${key} ${count}\n`).join("");
}
