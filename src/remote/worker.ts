import { randomUUID } from "node:crypto";
import { Worker } from "bullmq";
import type { Role } from "../crew/roles.ts";
import { errorText } from "../text/shorten.ts";
import { doJob, type WorkerParts } from "./job.ts";
import { ANNOUNCE_MS, type Job, type Presence } from "./protocol.ts";
import { channelsOf, connect, PREFIX } from "./redis.ts";

/** A job that was taken and never begun is freed after this long. One that was begun is watched by the bot. */
const LOCK_MS = 10_000;

/** Takes these roles' runs from the queue, `slots` at once for each. Returns how to stop, once `stopping` has fired. */
export function startWorker(parts: WorkerParts, roles: Role[], slots: number): () => Promise<void> {
  const { config, log, stopping } = parts;
  let problem = "";
  const onError = ({ message }: Error): void => {
    if (message !== problem && !stopping.aborted) log.warn({ reason: message }, "the queue cannot be reached");
    problem = message;
  };
  const redis = connect(config.queue.url, onError);
  const jobs = new Set<Promise<void>>();
  const take = (role: Role, job: Job): Promise<void> => {
    const done: Promise<void> = (stopping.aborted ? Promise.resolve() : doJob(parts, role, job))
      .catch((error: unknown) => log.warn({ role: role.id, reason: errorText(error) }, "a run was given up"))
      .finally(() => jobs.delete(done));
    jobs.add(done);
    return done;
  };
  const options = {
    connection: redis,
    prefix: PREFIX,
    concurrency: slots,
    lockDuration: LOCK_MS,
    stalledInterval: LOCK_MS / 2,
    runRetryDelay: 1000,
    drainDelay: 1,
  };
  const workers = roles.map((role) =>
    new Worker<Job>(role.id, ({ data }) => take(role, data), options).on("error", onError),
  );

  const id = randomUUID();
  const { presence, rollCall } = channelsOf(redis);
  const announce = async (): Promise<void> => {
    const said: Presence = { id, roles: roles.map((role) => role.id), slots: stopping.aborted ? 0 : slots };
    if (redis.status === "ready") await redis.publish(presence, JSON.stringify(said)).catch(onError);
  };
  const listener = connect(config.queue.url, onError).on("message", () => void announce());
  listener.subscribe(rollCall).catch(onError);
  redis.on("ready", () => void announce());
  const timer = setInterval(() => void announce(), ANNOUNCE_MS);

  return async () => {
    clearInterval(timer);
    await Promise.all([announce(), ...workers.map((worker) => worker.close(true)), ...jobs]);
    redis.disconnect();
    listener.disconnect();
  };
}
