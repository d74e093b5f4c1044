import { spawn, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { Refusal } from "../../base/refusal.ts";
import type { Runtime } from "../../runtime.ts";
import { confinement, readOnly, SYSTEM } from "./confinement.ts";
import { Excerpt } from "./excerpt.ts";

export interface CommandResult {
  /** Unset if it was stopped. */
  exitCode: number | undefined;
  /** Why it was stopped. */
  stopped?: "time" | "output";
  /** Both streams together; of a long one, its start and its end. */
  output: string;
}

type Host = Pick<Runtime, "config" | "home">;

const MAX_OUTPUT_BYTES = 10 * 2 ** 20;

let works: boolean | undefined;

/** Whether bubblewrap works here. Many containers have it, yet forbid the namespaces that it needs. */
export function hasSandbox(): boolean {
  works ??=
    spawnSync("bwrap", ["--unshare-all", ...readOnly(SYSTEM), "--proc", "/proc", "/bin/sh", "-c", "true"], {
      timeout: 5000,
    }).status === 0;
  return works;
}

function checkShell({ config }: Host): void {
  if (!hasSandbox() && !config.sandbox.allow_unsandboxed) throw new Refusal("no_sandbox");
}

/** Runs a shell command that sees the folder, the system's programs, and nothing else. All that it starts dies with it. */
export function runCommand(host: Host, folder: string, command: string, signal?: AbortSignal): Promise<CommandResult> {
  checkShell(host);
  signal?.throwIfAborted();
  const isSandboxed = hasSandbox();
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    HOME: isSandboxed ? "/tmp" : folder,
    LANG: "C.UTF-8",
    CI: "true",
    NO_COLOR: "1",
  };
  const shell = ["/bin/sh", "-c", command];
  const settings = Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]);
  const { network, read_paths } = host.config.sandbox;
  const confined = (): string[] => confinement(host.home, folder, { network, read: read_paths });
  const [program = "", ...args] = isSandboxed
    ? ["bwrap", ...confined(), "--new-session", "--clearenv", ...settings, ...shell]
    : shell;
  // Bubblewrap's own environment can be read from inside, so it gets none of ours either.
  const child = spawn(program, args, {
    cwd: folder,
    env: isSandboxed ? { PATH: process.env.PATH } : env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });

  return new Promise((resolve, reject) => {
    const output = new Excerpt();
    let stopped: CommandResult["stopped"];
    const kill = (): void => {
      try {
        process.kill(-(child.pid ?? Number.NaN), "SIGKILL");
      } catch {
        // Already gone.
      }
    };
    const stop = (why?: CommandResult["stopped"]): void => {
      stopped ??= why;
      kill();
      // Outside the sandbox, a process that left the group could keep these open for ever.
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    };
    const timer = setTimeout(() => stop("time"), host.config.sandbox.timeout_seconds * 1000);
    const abort = (): void => stop();
    signal?.addEventListener("abort", abort);
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk: Buffer) => output.add(chunk) > MAX_OUTPUT_BYTES && stop("output"));
    }
    child.on("error", reject).on("exit", kill);
    child.on("close", (code) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      if (signal?.aborted) reject(signal.reason);
      else resolve({ exitCode: stopped ? undefined : (code ?? undefined), stopped, output: output.text() });
    });
  });
}

export function describeResult({ exitCode, stopped, output }: CommandResult, { config }: Host): string {
  const reasons = {
    time: `Stopped after ${config.sandbox.timeout_seconds} seconds.`,
    output: "Stopped: too much output.",
  };
  return `${stopped ? reasons[stopped] : `Exit code ${exitCode ?? "none (killed)"}.`}\n${output}`.trim();
}
