import { Queue } from "bullmq";
import type { Hono } from "hono";
import type { Redis } from "ioredis";
import { parseJson } from "../base/json.ts";
import type { Log } from "../base/log.ts";
import { type Hold, setHold } from "../board/runs/holds.ts";
import type { Role } from "../config/roles.ts";
import { RunTokens } from "../crew/mcp/run-tokens.ts";
import type { Runner } from "../crew/runners/runner.ts";
import { isRemote, type Workers } from "../crew/staffing.ts";
import type { Runtime } from "../runtime.ts";
import { ANNOUNCE_MS, type Job, type Presence, presenceSchema, REST_MS } from "./protocol.ts";
import { channelsOf, connect, PREFIX } from "./redis.ts";
import { RemoteRun } from "./remote-run.ts";
import { workerRoutes } from "./routes.ts";

const TEND_MS = 1000;
const FORGET_MS = 3 * ANNOUNCE_MS;
/** A restart of the queue or of a worker is over before cards and admins hear of it. */
const GRACE_MS = 2000;

/**
 * The bot's side of the queue. A run is claimed on the board only when a worker has a slot for it, and Redis holds
 * nothing but the jobs of claimed runs that no worker has begun, which are put back whenever they are missing.
 */
export class WorkerPool implements Workers {
  readonly routes: Hono;
  onChange: () => void = () => {};
  readonly #runtime: Runtime;
  readonly #redis: Redis;
  readonly #listener: Redis;
  readonly #queues: Map<Role, Queue<Job>>;
  readonly #tokens = new RunTokens<RemoteRun>();
  readonly #runs = new Map<RemoteRun, Job>();
  readonly #workers = new Map<string, Presence & { heardAt: number }>();
  readonly #staffedAt = new Map<Role, number>();
  /** When a worker last said that its model for a role was in trouble. */
  readonly #troubledAt = new Map<string, number>();
  readonly #timer: NodeJS.Timeout;
  #problem = "";

  constructor(runtime: Runtime, log: Log) {
    const { config, roles } = runtime;
    this.#runtime = runtime;
    const onError = ({ message }: Error): void => {
      if (message !== this.#problem) log.warn({ reason: message }, "the queue cannot be reached");
      this.#problem = message;
    };
    this.#redis = connect(config.queue.url, onError).on("ready", () => {
      this.#problem = "";
      this.onChange();
    });
    const remote = roles.all.filter((role) => isRemote(config, role));
    const options = { connection: this.#redis, prefix: PREFIX };
    this.#queues = new Map(remote.map((role) => [role, new Queue<Job>(role.id, options).on("error", onError)]));
    for (const role of remote) this.#staffedAt.set(role, performance.now());
    const { presence, rollCall } = channelsOf(this.#redis);
    this.#listener = connect(config.queue.url, onError).on("message", (_channel, text) => {
      if (!this.#hear(text)) return;
      // At once, or a task that comes in the next second would be told that no worker is online.
      tend();
      this.onChange();
    });
    this.#listener.on("ready", () => {
      this.#listener
        .subscribe(presence)
        .then(() => this.#redis.publish(rollCall, ""))
        .catch(onError);
    });
    const tend = (): void => {
      try {
        this.#tend();
      } catch (err) {
        log.error({ err }, "could not tend the workers; it will be tried again");
      }
    };
    this.routes = workerRoutes(runtime, this.#tokens, (run, worker) => {
      tend();
      return { isRelieved: this.#relieves(run, worker) };
    });
    this.#timer = setInterval(tend, TEND_MS);
  }

  slotsFor(role: Role): number {
    const online = this.#redis.status === "ready" ? [...this.#workers.values()] : [];
    return online.reduce((sum, { roles, slots }) => sum + (roles.includes(role.id) ? slots : 0), 0);
  }

  runnerFor(role: Role): Runner {
    return async (assignment) => {
      assignment.context.signal.throwIfAborted();
      const run = new RemoteRun(assignment, role);
      const { token, revoke } = this.#tokens.issue(run);
      this.#runs.set(run, { token });
      this.#offer(run);
      return run.outcome.finally(() => {
        revoke();
        this.#runs.delete(run);
      });
    };
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#redis.disconnect();
    this.#listener.disconnect();
  }

  /** A job's id is taken once, so offering it again changes nothing unless Redis has lost it. */
  #offer(run: RemoteRun): void {
    if (this.#redis.status !== "ready") return;
    const options = { jobId: `run-${run.assignment.context.run.id}`, removeOnComplete: true, removeOnFail: true };
    // One that fails is offered again within a second.
    this.#queues
      .get(run.role)
      ?.add("run", this.#runs.get(run) as Job, options)
      .catch(() => {});
  }

  /** If every worker is in trouble, the run waits where it is and the card says why. */
  #relieves({ hold, role }: RemoteRun, worker: string): boolean {
    if (!hold) return false;
    const now = performance.now();
    for (const [key, at] of this.#troubledAt) if (now - at > 2 * REST_MS) this.#troubledAt.delete(key);
    this.#troubledAt.set(`${worker} ${role.id}`, now);
    const isWell = ({ id, roles, slots }: Presence): boolean =>
      slots > 0 && roles.includes(role.id) && !this.#troubledAt.has(`${id} ${role.id}`);
    return this.#redis.status === "ready" && [...this.#workers.values()].some(isWell);
  }

  /** Returns whether the slots may have changed. */
  #hear(text: string): boolean {
    const presence = presenceSchema.safeParse(parseJson(text)).data;
    if (!presence) return false;
    const before = this.#workers.get(presence.id);
    this.#workers.set(presence.id, { ...presence, heardAt: performance.now() });
    return before?.slots !== presence.slots || before.roles.length !== presence.roles.length;
  }

  #tend(): void {
    const { board, locales } = this.#runtime;
    const now = performance.now();
    for (const [id, { heardAt }] of this.#workers) if (now - heardAt > FORGET_MS) this.#workers.delete(id);
    for (const role of this.#queues.keys()) {
      if (this.slotsFor(role) > 0) this.#staffedAt.set(role, now);
      const isUnstaffed = now - (this.#staffedAt.get(role) ?? 0) > GRACE_MS;
      const runs = [...this.#runs.keys()].filter((run) => run.role === role);
      for (const run of runs.filter(({ isStarted }) => !isStarted)) {
        if (isUnstaffed) run.stop("interrupted", locales.get().text("run.no_worker"));
        else this.#offer(run);
      }
      setHold(board, role.id, isUnstaffed ? this.#absence(role) : runs.find(({ hold }) => hold)?.hold);
    }
  }

  #absence(role: Role): Hold {
    const kind = this.#redis.status === "ready" ? "no_worker" : "no_queue";
    return { kind, detail: role.id, model: "", variable: "LARKCREW_QUEUE_URL" };
  }
}
