import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** The letter that `ps` shows. */
  state: string;
  /** Tells a process from a later one with the same pid. */
  started: string;
}

const HAS_PROC = process.platform === "linux";
const BOOT = readProc("sys/kernel/random/boot_id").trim();

/** Without zombies, which do nothing and which a container may never reap. */
export function livingProcesses(): ProcessInfo[] {
  const all = HAS_PROC
    ? readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? fromProc(Number(name)) : []))
    : fromPs();
  return all.filter(({ state }) => state !== "Z" && state !== "X");
}

export function startOf(pid: number): string | undefined {
  return (HAS_PROC ? fromProc(pid) : fromPs()).find((one) => one.pid === pid && one.state !== "Z")?.started;
}

/** Only Linux can tell. */
export function hasVariable(pid: number, entry: string): boolean {
  return readProc(`${pid}/environ`).split("\0").includes(entry);
}

export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // Already gone.
  }
}

function fromProc(pid: number): ProcessInfo[] {
  const stat = readProc(`${pid}/stat`);
  // The name before these may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state = "", parent, group] = fields;
  return stat ? [{ pid, parent: Number(parent), group: Number(group), state, started: `${BOOT} ${fields[19]}` }] : [];
}

function fromPs(): ProcessInfo[] {
  const { stdout } = spawnSync("ps", ["-axo", "pid=,ppid=,pgid=,stat=,lstart="], { encoding: "utf8" });
  return [...(stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S)\S* +(.+)$/gm)].map(
    ([, pid, parent, group, state = "", started = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      state,
      started,
    }),
  );
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}
