import { SYSTEM } from "../board/board.ts";
import { taskRef } from "../board/ids.ts";
import { spentBudget } from "../board/runs/budgets.ts";
import { expireLeases, recoverLocalRuns } from "../board/runs/failures.ts";
import { holdOn } from "../board/runs/holds.ts";
import { laneHeads, nextDeadline } from "../board/runs/queue.ts";
import { claimTask, extendLease, LOCAL_OWNER, liveLeases, type Run, roleNeeded } from "../board/runs/runs.ts";
import { releaseDueTasks } from "../board/tasks/postpone.ts";
import type { Task } from "../board/tasks/tasks.ts";
import type { Role } from "../config/roles.ts";
import { attempt, type CrewParts } from "./attempt.ts";
import type { Runner } from "./runners/runner.ts";
import { isRemote, type Staffing } from "./staffing.ts";

/** Beyond `concurrency`, so that a question gets its answer however busy the crew is. */
const PLANNER_SLOTS = 2;
/** Runs of a role that may wait on a provider in trouble. The second finds out whether the trouble is only the first's. */
const PROBES = 2;
/** Starting a run takes milliseconds, and events must be acknowledged in between. */
const STARTS_AT_ONCE = 4;
const LEASE_MS = 60_000;
const RENEW_BEFORE_MS = 40_000;
const LONGEST_SLEEP_MS = 60 * 60_000;

interface Candidate {
  task: Task;
  role: Role;
  runner: Runner;
}

interface Active extends Candidate {
  run: Run;
  abort: AbortController;
  done: Promise<void>;
}

/** Starts runs while there are slots and tasks. Only the holder of the home's lock may make one. */
export class Dispatcher {
  readonly #parts: CrewParts;
  readonly #staffing: Staffing;
  /** By task. A superseded run stays here until it has let go of the task's folder. */
  readonly #active = new Map<number, Active>();
  /** Each chat's latest run, which tells the chat that has waited longest. */
  readonly #lastServed = new Map<string | null, number>();
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(parts: CrewParts, staffing: Staffing) {
    this.#parts = parts;
    this.#staffing = staffing;
    recoverLocalRuns(parts.board, parts.locales.get().text("run.crashed"));
  }

  wake(): void {
    clearTimeout(this.#timer);
    if (this.#isStopped) return;
    const { board, locales } = this.#parts;
    this.#tendActive();
    expireLeases(board, locales.get().text("run.lease_ended"));
    releaseDueTasks(board);
    // Each claim is a commit, which wakes this again for the rest.
    for (let started = 0; started < STARTS_AT_ONCE && this.#startNext(); ) started++;
    const renewal = this.#active.size > 0 ? LEASE_MS - RENEW_BEFORE_MS : LONGEST_SLEEP_MS;
    const deadline = (nextDeadline(board) ?? Number.POSITIVE_INFINITY) - board.now();
    this.#timer = setTimeout(() => this.#wakeSafely(), Math.min(renewal, deadline));
  }

  /** Nothing is running here, and nothing could start. */
  get isIdle(): boolean {
    return this.#active.size === 0 && !this.#choose();
  }

  /** Interrupts every run. They count as no failure, and go on after the next start. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    for (const { abort } of this.#active.values()) abort.abort();
    await Promise.all([...this.#active.values()].map(({ done }) => done));
  }

  #wakeSafely(): void {
    try {
      this.wake();
    } catch (error) {
      this.#parts.log.error({ err: error }, "the dispatcher could not read the board; the next sweep tries again");
    }
  }

  #tendActive(): void {
    const { board } = this.#parts;
    const leases = liveLeases(board);
    for (const { run, abort } of this.#active.values()) {
      const leaseUntil = leases.get(run.id);
      if (leaseUntil === undefined) abort.abort();
      else if (leaseUntil - board.now() <= RENEW_BEFORE_MS) extendLease(board, run.id);
    }
  }

  /** A run that only waits for its provider takes no slot from roles whose providers are well. Nor does a remote one. */
  #working(): Active[] {
    const held = new Set(
      this.#parts.roles.all.filter((role) => this.#isInTrouble(role.id) || isRemote(this.#parts.config, role)),
    );
    return [...this.#active.values()].filter(({ role }) => !held.has(role));
  }

  #isInTrouble(role: string): boolean {
    return (holdOn(this.#parts.board, role)?.kind ?? "no_model") !== "no_model";
  }

  #startNext(): boolean {
    const { board, log } = this.#parts;
    // The first look takes no write lock, which an idle bot should never need.
    if (!this.#choose()) return false;
    const claimed = board.store.transaction(() => {
      const next = this.#choose();
      return (
        next && {
          ...next,
          run: claimTask(board, SYSTEM, next.task.id, { owner: LOCAL_OWNER, pid: process.pid, leaseMs: LEASE_MS }),
        }
      );
    });
    if (!claimed) return false;
    const { task, role, runner, run } = claimed;
    const abort = new AbortController();
    const done = attempt(this.#parts, run, role, runner, abort.signal)
      .catch((error: unknown) =>
        log.error({ err: error, task: taskRef(task.id), run: run.id }, "could not record a run's end; its lease will"),
      )
      .finally(() => {
        this.#active.delete(task.id);
        this.#wakeSafely();
      });
    this.#active.set(task.id, { ...claimed, abort, done });
    this.#lastServed.set(task.chatId, run.id);
    return true;
  }

  /** The first of each line that could start. One that must wait lets the others by. */
  #heads(): Task[] {
    const { board } = this.#parts;
    // Two runs in one shared folder could not tell their outputs apart.
    const folderOf = ({ options: { site } }: Task): string | undefined =>
      site?.kind === "dir" ? site.path : undefined;
    const inUse = new Set([...this.#active.values()].flatMap(({ task }) => folderOf(task) ?? []));
    const passedOver = [...this.#active.keys()];
    for (;;) {
      const heads = laneHeads(board, passedOver).map((task) => ({ task, spent: spentBudget(board, task)?.kind }));
      const waiting = heads.filter(({ task, spent }) => spent === "request" || inUse.has(folderOf(task) ?? ""));
      if (waiting.length === 0) return heads.flatMap(({ task, spent }) => (spent ? [] : task));
      passedOver.push(...waiting.map(({ task }) => task.id));
    }
  }

  /** The least busy chat goes first, then the one served longest ago; within a chat it is priority, then age. */
  #choose(): Candidate | undefined {
    const { roles, config, workers } = this.#parts;
    const active = [...this.#active.values()];
    const free = config.concurrency - this.#working().length;
    if (free + PLANNER_SLOTS <= 0 && !workers) return undefined;
    const candidates = this.#heads().flatMap((task) => {
      const role = roles.all.find(({ id }) => id === roleNeeded(task));
      const runner = role && this.#staffing(task, role);
      if (!role || !runner) return [];
      const inRole = active.filter((other) => other.role === role).length;
      const slots = isRemote(config, role)
        ? (workers?.slotsFor(role) ?? 0) - inRole
        : free + (task.options.isPlanning ? PLANNER_SLOTS : 0);
      if (slots <= 0) return [];
      if (inRole >= (config.role_concurrency[role.id] ?? Number.POSITIVE_INFINITY)) return [];
      if (inRole >= PROBES && this.#isInTrouble(role.id)) return [];
      const load = active.filter((other) => other.task.chatId === task.chatId).length;
      return { task, role, runner, load, lastServed: this.#lastServed.get(task.chatId) ?? 0 };
    });
    return candidates.sort(
      (a, b) =>
        a.load - b.load || a.lastServed - b.lastServed || b.task.priority - a.task.priority || a.task.id - b.task.id,
    )[0];
  }
}
