import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "bullmq";
import type { Role } from "../config/roles.ts";
import { BotClient } from "./bot-client.ts";
import { doJob, type WorkerParts } from "./job.ts";
import { ANNOUNCE_MS, type Job, type Presence, REST_MS } from "./protocol.ts";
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
  const id = randomUUID();
  const resting = new Set<Role>();
  const rest = async (role: Role, reason: string, until: () => Promise<unknown>): Promise<void> => {
    if (resting.has(role)) return;
    resting.add(role);
    log.warn({ role: role.id, reason }, "runs are left to other workers for now");
    const worker = workers[roles.indexOf(role)];
    await Promise.all([worker?.pause(true), announce()]);
    until()
      .then(() => {
        resting.delete(role);
        return stopping.aborted ? undefined : worker?.resume();
      })
      .catch(onError);
  };
  const bot = new BotClient(config, "");
  const untilBotAnswers = async (): Promise<void> => {
    while (!stopping.aborted && !(await bot.answers())) await sleep(ANNOUNCE_MS, undefined, { ref: false });
  };
  const begin = async (role: Role, job: Job): Promise<void> => {
    // A worker that cannot reach the bot would hold the job through every retry, while other workers stand idle.
    if (!(await bot.answers())) return rest(role, "the bot cannot be reached", untilBotAnswers);
    const restAWhile = (): Promise<void> =>
      rest(role, "the model cannot be used", () => sleep(REST_MS, undefined, { ref: false }));
    return doJob(parts, { worker: id, role, rest: restAWhile }, job);
  };
  const take = (role: Role, job: Job): Promise<void> => {
    // A job that is dropped unbegun is offered again by the bot.
    if (stopping.aborted || resting.has(role)) return Promise.resolve();
    const done: Promise<void> = begin(role, job)
      .catch((error: unknown) => log.warn({ role: role.id, err: error }, "a run was given up"))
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
  const workers: Worker<Job>[] = roles.map((role) =>
    new Worker<Job>(role.id, ({ data }) => take(role, data), options).on("error", onError),
  );

  const { presence, rollCall } = channelsOf(redis);
  const announce = async (): Promise<void> => {
    const taken = roles.filter((role) => !resting.has(role));
    const said: Presence = { id, roles: taken.map((role) => role.id), slots: stopping.aborted ? 0 : slots };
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
