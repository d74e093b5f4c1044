import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Playground } from "../../src/playground/index.ts";
import { type Env, launch } from "../support/program.ts";

const LONGEST_START_MS = 60_000;

export function envFor(home: string, { domain, credentials }: Playground, modelUrl: string) {
  return {
    LARKCREW_HOME: home,
    LARKCREW_PORT: "0",
    FEISHU_DOMAIN: domain,
    FEISHU_APP_ID: credentials.appId,
    FEISHU_APP_SECRET: credentials.appSecret,
    FEISHU_ENCRYPT_KEY: credentials.encryptKey,
    FEISHU_VERIFICATION_TOKEN: credentials.verificationToken,
    LARKCREW_MODEL_URL: modelUrl,
    LARKCREW_MODEL: "scripted",
  };
}

/** The built program, started again after each kill. */
export class Bot {
  /** Unset while it is down or starting. */
  url: string | undefined;
  startUpMs = 0;
  log = "";
  /** Ways in which it ended, or failed to start, that nobody asked for. */
  readonly accidents: string[] = [];
  readonly #env: Env;
  #life: ReturnType<typeof launch> | undefined;

  constructor(env: Env) {
    this.#env = env;
  }

  /** Resolves once it is ready, or has ended. */
  async start() {
    const startedAt = Date.now();
    const life = launch(["serve"], this.#env, ["--require", join(import.meta.dirname, "clock.cjs")]);
    this.#life = life;
    const ended = life.exited.then((code) => {
      this.log += life.output.stderr;
      if (!life.child.killed) this.accidents.push(`it exited with ${code}: ${life.output.stderr.slice(-600)}`);
    });
    const late = sleep(LONGEST_START_MS, "late", { ref: false });
    if ((await Promise.race([once(life.child.stdout, "data"), ended, late])) === "late")
      this.accidents.push("it did not start within a minute");
    if (life.child.killed) return;
    this.url = /http:\/\/127\.0\.0\.1:\d+/.exec(life.output.stdout)?.[0];
    this.startUpMs = Date.now() - startedAt;
  }

  /** For this life and all later ones. */
  skewClock(ms: number) {
    writeFileSync(join(this.#env.LARKCREW_HOME, "clock-skew"), String(ms));
  }

  async end(signal: NodeJS.Signals) {
    this.url = undefined;
    return this.#life?.signal(signal);
  }
}
