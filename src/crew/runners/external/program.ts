import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Home } from "../../../base/paths.ts";
import { confinement } from "../../sandbox/confinement.ts";
import { Excerpt } from "../../sandbox/excerpt.ts";
import type { Installation } from "./installation.ts";
import { MARK, ProcessGroup } from "./process-group.ts";

const DRAIN_MS = 1000;
const STDERR_BYTES = 600;

/** A role's program, running in a task's folder. */
export class Program {
  readonly child: ChildProcessWithoutNullStreams;
  /** Its exit code, or the signal that killed it. */
  readonly exited: Promise<number | string>;
  readonly stderr = new Excerpt(STDERR_BYTES);
  readonly #closed: Promise<unknown>;
  readonly #group: ProcessGroup;
  readonly #isSandboxed: boolean;
  readonly #watchdog: ChildProcess | undefined;
  #stopped: Promise<void> | undefined;

  private constructor(child: ChildProcessWithoutNullStreams, group: ProcessGroup, isSandboxed: boolean) {
    this.child = child;
    this.#group = group;
    this.#isSandboxed = isSandboxed;
    this.#watchdog = isSandboxed ? undefined : watchdogOver(Number(child.pid));
    this.exited = new Promise((resolve) => child.once("exit", (code, signal) => resolve(code ?? String(signal))));
    this.#closed = new Promise((resolve) => child.once("close", resolve));
    child.stderr.on("data", (chunk: Buffer) => this.stderr.add(chunk));
    // A program may exit without reading its input.
    child.stdin.on("error", () => {});
  }

  static async start(home: Home, folder: string, { path, args, env, sandbox }: Installation): Promise<Program> {
    const mark = randomUUID();
    const words = sandbox ? [...confinement(home, folder, sandbox), "--", path, ...args] : args;
    // Variables go in the environment and not through `--setenv`, because any user can read a command line.
    const child = spawn(sandbox?.bwrap ?? path, words, { cwd: folder, env: { ...env, [MARK]: mark }, detached: true });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    try {
      return new Program(child, ProcessGroup.record(home, mark, child.pid), sandbox !== undefined);
    } catch (error) {
      process.kill(-child.pid, "SIGKILL");
      throw error;
    }
  }

  /** Only a sandboxed program is paused: one on the host could gain nothing by planting a link. */
  whilePaused<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#isSandboxed && !this.#stopped
      ? this.#group.whilePaused(work)
      : Promise.resolve(this.#stopped).then(work);
  }

  /** Resolves when it and all that it started are dead, and its output has been read. */
  stop(): Promise<void> {
    this.#stopped ??= this.#stop();
    return this.#stopped;
  }

  async #stop(): Promise<void> {
    await this.#group.stop(this.#isSandboxed);
    this.#watchdog?.kill("SIGKILL");
    await Promise.race([this.#closed, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of [this.child.stdin, this.child.stdout, this.child.stderr]) stream.destroy();
  }
}

/** Kills the group when its input closes, which is when this process dies. Bubblewrap does as much by itself. */
function watchdogOver(group: number): ChildProcess {
  const script = 'read line; kill -s KILL -- "-$0"';
  return spawn("/bin/sh", ["-c", script, String(group)], {
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  }).on("error", () => {});
}
