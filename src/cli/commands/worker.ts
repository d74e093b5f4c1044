import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Arguments } from "../../base/arguments.ts";
import { createLog } from "../../base/log.ts";
import { Refusal } from "../../base/refusal.ts";
import { errorText } from "../../base/text/shorten.ts";
import { DAY_MS } from "../../base/time.ts";
import { RunEndpoint } from "../../crew/mcp/run-endpoint.ts";
import { endpointsFor } from "../../models/endpoints.ts";
import { BotClient } from "../../remote/bot-client.ts";
import { refusalAt } from "../../remote/redis.ts";
import { startWorker } from "../../remote/worker.ts";
import { secretsOf } from "../../runtime.ts";
import { exitSoonAfter, type Main, print, stopRequested } from "../command.ts";
import { SYNTAX } from "../syntax.ts";

const DEFAULT_SLOTS = 4;

export const main: Main = async ({ runtime, locale }, argv) => {
  const args = new Arguments(SYNTAX.worker, argv);
  const roles = [
    ...new Set(
      args
        .required("roles")
        .split(/[\s,，、]+/)
        .filter(Boolean)
        .map((name) => runtime.roles.get(name)),
    ),
  ];
  const slots = args.integer("concurrency", 1) ?? DEFAULT_SLOTS;
  const server = args.text("server") ?? runtime.config.queue.server_url;
  const config = { ...runtime.config, queue: { ...runtime.config.queue, server_url: server } };
  if (roles.length === 0) throw new Refusal("usage_flag_required", { flag: "--roles" });
  if (config.queue.url === "") throw new Refusal("worker_needs_queue");
  if (!/^https?:\/\//.test(server) || !URL.canParse(server)) throw new Refusal("worker_needs_server");
  const modelless = roles.find((role) => role.runner === "builtin" && endpointsFor(config, role).length === 0);
  if (modelless) throw new Refusal("worker_needs_model", { role: modelless.id });
  const error = await refusalAt(config.queue.url);
  if (error) throw new Refusal("worker_queue_refuses", { error });
  // A worker that cannot reach the bot would take jobs that it cannot begin, and keep them from other workers.
  await new BotClient(config, "").json("GET", "").catch((error: unknown) => {
    throw new Refusal("worker_cannot_reach_bot", { server, error: errorText(error) });
  });

  const scratch = join(runtime.home.workspace, "remote");
  removeLeftovers(scratch);
  const stopping = new AbortController();
  const stopped = exitSoonAfter(stopRequested());
  const runEndpoint = new RunEndpoint();
  const log = createLog(config.log_level, secretsOf(config));
  const stop = startWorker({ ...runtime, config, log, runEndpoint, scratch, stopping: stopping.signal }, roles, slots);
  print(locale.text("worker.ready", { roles: roles.map(({ id }) => id), slots, server }));
  await stopped;
  stopping.abort();
  await stop();
  await runEndpoint.close();
  return 0;
};

/** Removes the task folders of workers that were killed. A recent folder may belong to a live worker, and stays. */
function removeLeftovers(scratch: string): void {
  for (const path of existsSync(scratch) ? readdirSync(scratch).map((name) => join(scratch, name)) : [])
    if (Date.now() - statSync(path).mtimeMs > DAY_MS) rmSync(path, { recursive: true, force: true });
}
