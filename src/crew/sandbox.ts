import { spawn, spawnSync } from "node:child_process";
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isWithin } from "../config/paths.ts";
import type { Runtime } from "../runtime.ts";
import { Refusal } from "../store/refusal.ts";

export interface CommandResult {
  /** Unset if it was stopped. */
  exitCode: number | undefined;
  /** Why it was stopped. */
  stopped?: "time" | "output";
  /** Both streams together; of a long one, its start and its end. */
  output: string;
}

type Host = Pick<Runtime, "config" | "home">;

const INSIDE = "/workspace";
const KEPT_BYTES = 8000;
const MAX_OUTPUT_BYTES = 10 * 2 ** 20;
const SYSTEM = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/etc/alternatives",
  "/etc/ld.so.cache",
  "/etc/fonts",
];
const NETWORK = ["/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/ssl/certs"];

let works: boolean | undefined;

/** Installed is not enough: many containers forbid the namespaces that it needs. */
export function hasSandbox(): boolean {
  works ??=
    spawnSync("bwrap", ["--unshare-all", ...readOnly(SYSTEM), "--proc", "/proc", "/bin/sh", "-c", "true"], {
      timeout: 5000,
    }).status === 0;
  return works;
}

export function checkShell({ config }: Host): void {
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
  const [program = "", ...args] = isSandboxed ? ["bwrap", ...confinement(host, folder), ...settings, ...shell] : shell;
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

function confinement({ config, home }: Host, folder: string): string[] {
  const { network, read_paths } = config.sandbox;
  const nodePrefix = dirname(dirname(process.execPath));
  const isNodeApart = !isWithin(nodePrefix, homedir()) && !isWithin(nodePrefix, home.root);
  const visible = [
    ...new Set([...SYSTEM, ...(network ? NETWORK : []), isNodeApart ? nodePrefix : process.execPath, ...read_paths]),
  ];
  // The bot's home, or the folder that holds its `.env`, may lie under something that must be visible.
  const hidden = [realpathSync(home.root), process.cwd()].filter((path) =>
    visible.some((shown) => shown !== path && isWithin(shown, path)),
  );
  const git = join(folder, ".git");
  return [
    ...[
      "--unshare-all",
      ...(network ? ["--share-net"] : []),
      "--cap-drop",
      "ALL",
      "--die-with-parent",
      "--new-session",
      "--clearenv",
    ],
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...readOnly(visible),
    ...hidden.flatMap((path) => ["--tmpfs", path]),
    ...["--bind", folder, INSIDE, "--chdir", INSIDE],
    // A hook or setting planted there would run on the host the next time that a person used git.
    ...(lstatSync(git, { throwIfNoEntry: false })?.isSymbolicLink() === false
      ? ["--ro-bind", git, `${INSIDE}/.git`]
      : []),
  ];
}

function readOnly(paths: string[]): string[] {
  return paths.filter(existsSync).flatMap((path) => {
    const isTopLink = dirname(path) === "/" && lstatSync(path).isSymbolicLink();
    return isTopLink ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path];
  });
}

class Excerpt {
  #head = Buffer.alloc(0);
  #tail = Buffer.alloc(0);
  #size = 0;

  /** Returns the size so far. */
  add(chunk: Buffer): number {
    const room = KEPT_BYTES - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(room)]).subarray(-KEPT_BYTES);
    this.#size += chunk.length;
    return this.#size;
  }

  text(): string {
    const left = this.#size - this.#head.length - this.#tail.length;
    return left > 0
      ? `${this.#head}\n[${left} bytes left out]\n${this.#tail}`
      : Buffer.concat([this.#head, this.#tail]).toString();
  }
}
