import { once } from "node:events";
import { onTestFinished } from "vitest";
import { startModelServer } from "../support/model-server.ts";
import { needs } from "../support/needs.ts";
import { launch } from "../support/program.ts";
import { startRedis } from "../support/redis.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld } from "../support/world.ts";

const SKILL = "---\nname: tone\ndescription: House tone.\n---\n多用短句。\n";

/** A bot with one remote role. Workers have homes and a model of their own. */
export async function startFarm(context, script?, { role = "writer", config = {} } = {}) {
  needs(context, "redis");
  const redis = await startRedis();
  const model = await startModelServer(script);
  onTestFinished(async () => {
    model.close();
    await redis.kill();
  });
  const world = await startWorld({
    built: true,
    env: { LARKCREW_QUEUE_URL: redis.url },
    config: { queue: { silence_seconds: 4 }, ...config },
    prepare: (home) =>
      writeFiles(home, {
        [`roles/${role}.md`]: "---\nremote: true\n---\n",
        "workspace/.agents/skills/tone/SKILL.md": SKILL,
      }),
  });
  const startWorker = async (own = {}) => {
    const home = tempFolder();
    const env = {
      LARKCREW_HOME: home,
      LARKCREW_QUEUE_URL: redis.url,
      LARKCREW_MODEL_URL: model.url,
      LARKCREW_MODEL: "scripted",
      LARKCREW_SERVER_URL: world.bot().url,
      ...own,
    };
    const worker = launch(
      ["worker", "--roles", role === "writer" ? "墨客" : role, "--server", env.LARKCREW_SERVER_URL],
      env,
    );
    onTestFinished(() => void worker.signal("SIGKILL"));
    await Promise.race([once(worker.child.stdout, "data"), worker.exited]);
    return { ...worker, home };
  };
  const outcomes = () => world.store.values("SELECT outcome FROM runs WHERE NOT is_review ORDER BY id");
  return { world, redis, model, startWorker, outcomes };
}
