import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readOwnJson } from "../../../base/json.ts";
import type { Home } from "../../../base/paths.ts";
import { hasVariable, livingProcesses, type ProcessInfo, signalProcess, startOf } from "./processes.ts";

/** Inherited by all that a program starts, so that one that leaves the group is still found. */
export const MARK = "LARKCREW_RUN_MARK";
const GRACE_MS = 2000;
const POLL_MS = 25;

interface Identity {
  pid: number;
  started: string | undefined;
}

interface GroupRecord {
  mark: string;
  leader: Identity;
  owner: Identity;
}

/** A program and all that it starts. It is on record in the home until the last of them is dead. */
export class ProcessGroup {
  readonly #path: string;
  readonly #record: GroupRecord;
  /** Everyone seen in it, because a member's parent may die first. */
  readonly #known = new Map<number, string | undefined>();
  /** Pids are reused, so the group's id identifies it only while this process has watched it without a gap. */
  #isNumberOurs: boolean;
  #pauses = 0;

  private constructor(path: string, record: GroupRecord, isNumberOurs: boolean) {
    this.#path = path;
    this.#record = record;
    this.#isNumberOurs = isNumberOurs;
  }

  static record(home: Home, mark: string, pid: number): ProcessGroup {
    const record = {
      mark,
      leader: { pid, started: startOf(pid) },
      owner: { pid: process.pid, started: startOf(process.pid) },
    };
    const path = join(home.programs, `${mark}.json`);
    mkdirSync(home.programs, { recursive: true });
    writeFileSync(path, JSON.stringify(record));
    return new ProcessGroup(path, record, true);
  }

  /** Resolves when nothing is left of the programs that a dead bot or worker started from this home. */
  static async stopLeftovers(home: Home): Promise<void> {
    for (const name of existsSync(home.programs) ? readdirSync(home.programs) : []) {
      const path = join(home.programs, name);
      const record = readOwnJson<GroupRecord>(path);
      if (record && !isAlive(record.owner)) await new ProcessGroup(path, record, isAlive(record.leader)).stop();
    }
  }

  /** Asks, then kills, and resolves when all are dead. Bubblewrap is not asked: it would take the rest with it at once. */
  async stop(isLeaderSpared: boolean = false): Promise<void> {
    for (const { pid } of this.#members()) {
      if (!isLeaderSpared || pid !== this.#record.leader.pid) signalProcess(pid, "SIGTERM");
      signalProcess(pid, "SIGCONT");
    }
    const killAt = performance.now() + GRACE_MS;
    for (let left = this.#members(); left.length > 0; left = this.#members()) {
      if (performance.now() >= killAt) for (const { pid } of left) signalProcess(pid, "SIGKILL");
      await sleep(POLL_MS);
    }
    rmSync(this.#path, { force: true });
  }

  /** Holds every member still, so that none can swap a file for a link between the bot's checking and opening it. */
  async whilePaused<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#pauses++;
    try {
      const told = new Set<number>();
      for (;;) {
        // A process in state D is waiting in the kernel, and stops as soon as it returns.
        const moving = this.#members().filter(({ pid, state }) => !told.has(pid) || !"TtD".includes(state));
        if (moving.length === 0) return await work();
        for (const { pid } of moving) {
          signalProcess(pid, "SIGSTOP");
          told.add(pid);
        }
        await sleep(1);
      }
    } finally {
      if (--this.#pauses === 0) for (const { pid } of this.#members()) signalProcess(pid, "SIGCONT");
    }
  }

  #members(): ProcessInfo[] {
    const { mark, leader } = this.#record;
    const all = livingProcesses();
    this.#isNumberOurs &&= all.some(({ group }) => group === leader.pid);
    const members = new Set(
      all.filter(
        ({ pid, group, started }) =>
          (this.#isNumberOurs && group === leader.pid) ||
          this.#known.get(pid) === started ||
          hasVariable(pid, `${MARK}=${mark}`),
      ),
    );
    for (const member of members) {
      this.#known.set(member.pid, member.started);
      for (const other of all) if (other.parent === member.pid) members.add(other);
    }
    return [...members];
  }
}

function isAlive({ pid, started }: Identity): boolean {
  return started !== undefined && startOf(pid) === started;
}
