import { Worker } from "node:worker_threads";

// A busy job can neither watch its own memory nor notice that the bot has died, so a second thread does both.

interface Watch {
  megabytes?: number;
  /** A file to leave behind, which tells the bot why the process died. */
  marker?: string;
  /** The process group of a converter that is running, or 0. Its memory counts too, and it dies with the job. */
  group?: number;
}

/** Plain JavaScript, so that the thread needs neither a loader nor a file in the build. */
const WATCHDOG = String.raw`
const { readdirSync, readFileSync, writeFileSync } = require("node:fs");
const { parentPort, workerData: bot } = require("node:worker_threads");
const watch = { megabytes: Infinity, group: 0 };
parentPort.on("message", (change) => Object.assign(watch, change));

const attempt = (act) => { try { return act(); } catch {} };
const die = () => {
  if (watch.group) attempt(() => process.kill(-watch.group, "SIGKILL"));
  process.kill(process.pid, "SIGKILL");
};
const bytesOf = (pid) => {
  const stat = readFileSync("/proc/" + pid + "/stat", "latin1");
  if (Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[2]) !== watch.group) return 0;
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync("/proc/" + pid + "/status", "latin1"))[1]) * 1024;
};
const converterBytes = () =>
  readdirSync("/proc").filter(Number).reduce((sum, pid) => sum + (attempt(() => bytesOf(pid)) ?? 0), 0);

let ticks = 0;
setInterval(() => {
  if (!attempt(() => process.kill(bot, 0))) die();
  const outside = watch.group && ticks++ % 5 === 0 ? (attempt(converterBytes) ?? 0) : 0;
  if (process.memoryUsage.rss() + outside <= watch.megabytes * 2 ** 20) return;
  attempt(() => writeFileSync(watch.marker, ""));
  die();
}, 50);`;

let thread: Worker | undefined;

/** Changes what the watchdog of this pool process looks at. */
export function watch(change: Watch): void {
  thread ??= new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: process.ppid });
  thread.unref();
  thread.postMessage(change);
}
