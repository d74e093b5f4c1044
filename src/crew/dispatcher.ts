import { PLANNER, SYSTEM } from "../board/board.ts";
import { CHAT_ROLES, seatOf } from "../board/chat-definitions.ts";
import { taskRef } from "../board/ids.ts";
import { spentBudget } from "../board/runs/budgets.ts";
import { expireLeases, recoverLocalRuns } from "../board/runs/failures.ts";
import { holdOn } from "../board/runs/holds.ts";
import { nextDeadline, startableHeads } from "../board/runs/queue.ts";
import { claimTask, extendLease, LOCAL_OWNER, liveLeases, type Run, roleNeeded } from "../board/runs/runs.ts";
import { releaseDueTasks } from "../board/tasks/postpone.ts";
import type { Task } from "../board/tasks/tasks.ts";
import { BARE_ROLE, forChat } from "../config/chat-crew.ts";
import type { Role } from "../config/roles.ts";
import { attempt, type CrewParts } from "./attempt.ts";
import type { Runner } from "./runners/runner.ts";
import { isRemote, type Staffing } from "./staffing.ts";
import { byUrgency, WaitingChats } from "./waiting-chats.ts";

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
  /** Whose slot it takes. */
  seat: string;
  runner: Runner;
}

interface Slots {
  role: Role;
  forWork: number;
  forPlanning: number;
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
  readonly #waiting: WaitingChats;
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(parts: CrewParts, staffing: Staffing) {
    this.#parts = parts;
    this.#staffing = staffing;
    this.#waiting = new WaitingChats(parts.board);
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

  /** Has the next wake look at every lane again, even those that were set aside. */
  lookAgain(): void {
    this.#waiting.reset();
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

  /** How many more runs each role may start. The chats' own roles count as one. */
  #slots(): Map<string, Slots> {
    const { board, roles, config, workers } = this.#parts;
    const active = [...this.#active.values()];
    const counted = [...roles.all, BARE_ROLE].map((role) => ({
      role,
      running: active.filter((other) => other.seat === role.id).length,
      isInTrouble: (holdOn(board, role.id)?.kind ?? "no_model") !== "no_model",
    }));
    // A run that only waits for its provider takes no slot from roles whose providers are well. Nor does a remote one.
    const working = counted.filter(({ role, isInTrouble }) => !isInTrouble && !isRemote(config, role));
    const free = working.reduce((left, { running }) => left - running, config.concurrency);
    return new Map(
      counted.map(({ role, running, isInTrouble }) => {
        const cap =
          Math.min(
            config.role_concurrency[role.id] ?? Number.POSITIVE_INFINITY,
            isInTrouble ? PROBES : Number.POSITIVE_INFINITY,
          ) - running;
        const remote = isRemote(config, role) ? (workers?.slotsFor(role) ?? 0) - running : undefined;
        const slots = {
          forWork: Math.min(cap, remote ?? free),
          forPlanning: Math.min(cap, remote ?? free + PLANNER_SLOTS),
        };
        return [role.id, { role, ...slots }];
      }),
    );
  }

  #startNext(): boolean {
    const { board, log } = this.#parts;
    // The first look takes no write lock, which an idle bot should never need.
    const first = this.#choose();
    if (!first) return false;
    const claimed = board.store.transaction(() => {
      const next = this.#nextIn(first.task.chatId, this.#slots());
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
    const done = attempt(forChat(this.#parts, task.chatId), run, role, runner, abort.signal)
      .catch((error: unknown) =>
        log.error({ err: error, task: taskRef(task.id), run: run.id }, "could not record a run's end; its lease will"),
      )
      .finally(() => {
        this.#active.delete(task.id);
        this.#wakeSafely();
      });
    this.#active.set(task.id, { ...claimed, abort, done });
    this.#waiting.noteServed(task.chatId, run.id);
    return true;
  }

  #choose(): Candidate | undefined {
    const slots = this.#slots();
    const open = new Set<string>();
    for (const [id, { forWork, forPlanning }] of slots) if ((id === PLANNER ? forPlanning : forWork) > 0) open.add(id);
    const loads = new Map<string | null, number>();
    for (const { task } of this.#active.values()) loads.set(task.chatId, (loads.get(task.chatId) ?? 0) + 1);
    for (const chatId of this.#waiting.inOrder((role) => open.has(role), loads)) {
      const next = this.#nextIn(chatId, slots);
      if (next) return next;
    }
    return undefined;
  }

  /** The chat's most urgent task that has a slot, a budget and a runner. */
  #nextIn(chatId: string | null, slots: Map<string, Slots>): Candidate | undefined {
    for (const task of this.#heads(chatId).sort(byUrgency)) {
      const needed = roleNeeded(task) ?? "";
      const seat = seatOf(this.#parts.board, chatId, needed);
      const free = slots.get(seat);
      if (!free || (task.kind === "planner" ? free.forPlanning : free.forWork) <= 0) continue;
      const role = seat === CHAT_ROLES ? forChat(this.#parts, chatId).roles.get(needed) : free.role;
      const runner = spentBudget(this.#parts.board, task) ? undefined : this.#staffing(task, role);
      if (runner) return { task, role, seat, runner };
      this.#waiting.setAside(chatId, needed);
    }
    return undefined;
  }

  /** The first task of each of the chat's lanes. A task that must wait lets those behind it by. */
  #heads(chatId: string | null): Task[] {
    const inUse = new Set([...this.#active.values()].flatMap(({ task }) => exclusiveOf(task) ?? []));
    const passedOver = [...this.#active.keys()];
    for (;;) {
      const heads = startableHeads(this.#parts.board, chatId, passedOver);
      const waiting = heads.filter((task) => inUse.has(exclusiveOf(task) ?? ""));
      if (waiting.length === 0) return heads;
      passedOver.push(...waiting.map(({ id }) => id));
    }
  }
}

/**
 * What a task cannot share with another run. Two runs in one folder could not tell their outputs apart, and the planner
 * must know what came of a person's last message before it reads their next.
 */
function exclusiveOf({ kind, chatId, createdBy, options: { site } }: Task): string | undefined {
  if (kind === "planner") return `${chatId} ${createdBy}`;
  return site?.kind === "dir" ? site.path : undefined;
}
