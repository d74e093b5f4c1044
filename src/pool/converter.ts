import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text/shorten.ts";
import { watch } from "./watchdog.ts";

/** One call of an outside program, such as LibreOffice or Tesseract. */
export interface Conversion {
  /** A name on the PATH, or an absolute path. */
  program: string;
  args: string[];
  /** Laid in the program's working folder, by relative path. */
  files: Record<string, Uint8Array>;
  /** Laid in its home folder, which is otherwise empty and lasts for this call. */
  profile?: Record<string, Uint8Array | string>;
  /** Default: the strongest that works on this machine. */
  confinement?: Confinement;
}

export interface Converted {
  /** The files that it added at the top of its working folder. */
  files: Record<string, Buffer>;
  stdout: string;
}

/**
 * `bubblewrap` hides the network and the host's files, and `namespace` the network only. `proxy` works anywhere:
 * it sends the program to a proxy that refuses everything, which holds for programs that obey the proxy variables.
 */
export type Confinement = "bubblewrap" | "namespace" | "proxy";

/** Programs, libraries, fonts and their settings. Not all of /usr, where a container may keep the bot and its keys. */
const VISIBLE = `/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin /usr/local/lib
  /usr/local/share /etc/alternatives /etc/ld.so.cache /etc/fonts /etc/libreoffice /etc/passwd /etc/localtime
  /var/cache/fontconfig /var/lib/libreoffice`.split(/\s+/);
const OUTPUT_CHARS = 10_000_000;

/** Where the program is installed, if it is. */
export function findProgram(program: string): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/local/bin", "/usr/bin"].filter(isAbsolute);
  return (isAbsolute(program) ? [program] : folders.map((folder) => join(folder, program))).find(existsSync);
}

let strongest: Confinement | undefined;

function strongestConfinement(): Confinement {
  strongest ??=
    (["bubblewrap", "namespace"] as const).find((confinement) => {
      const [command = "", ...args] = wrapped(confinement, "/bin/true", []);
      return spawnSync(command, args, { timeout: 5000 }).status === 0;
    }) ?? "proxy";
  return strongest;
}

/** Runs the program confined, under the caps of the job that calls this. `folder` is that job's. */
export async function runConverter(conversion: Conversion, folder: string): Promise<Converted> {
  const { program, files, profile = {}, confinement = strongestConfinement() } = conversion;
  const path = findProgram(program);
  if (!path) throw new Refusal("converter_missing", { program });
  const root = mkdtempSync(join(folder, "call-"));
  const [cwd, HOME, TMPDIR] = [lay(root, "work", files), lay(root, "home", profile), lay(root, "tmp", {})];
  const proxy = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  try {
    await once(proxy, "listening");
    const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const proxies = { http_proxy: url, https_proxy: url, ftp_proxy: url, all_proxy: url };
    // Tesseract's threads spin while they wait, which on a busy machine makes it many times slower.
    const env = {
      PATH: `${dirname(path)}:/usr/bin:/bin`,
      LANG: "C.UTF-8",
      OMP_THREAD_LIMIT: "1",
      HOME,
      TMPDIR,
      ...proxies,
    };
    const { code, stdout, stderr } = await run([...wrapped(confinement, path, [root]), ...conversion.args], cwd, env);
    if (code !== 0) throw new Refusal("converter_failed", { program, code, output: oneLine(stderr || stdout, 300) });
    // Regular files only: a link could lead out of the folder.
    const added = readdirSync(cwd, { withFileTypes: true }).filter(
      (one) => one.isFile() && !Object.hasOwn(files, one.name),
    );
    return { stdout, files: Object.fromEntries(added.map(({ name }) => [name, readFileSync(join(cwd, name))])) };
  } finally {
    proxy.close();
  }
}

function lay(root: string, name: string, files: Record<string, Uint8Array | string>): string {
  const folder = join(root, name);
  mkdirSync(folder);
  for (const [path, content] of Object.entries(files)) {
    if (!isWithin(folder, join(folder, path))) throw new Refusal("outside_workspace", { path });
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** The command that starts the program confined. */
function wrapped(confinement: Confinement, path: string, writable: string[]): string[] {
  if (confinement === "proxy") return [path];
  if (confinement === "namespace") return [findProgram("unshare") ?? "unshare", "--map-root-user", "--net", path];
  const real = realpathSync(path);
  // A program from /opt or conda needs the tree around it. Any other folder above it could hold the bot's keys.
  const prefix = dirname(dirname(real));
  const isOwnTree = dirname(prefix) === "/opt" || existsSync(join(prefix, "conda-meta"));
  const own = VISIBLE.some((shown) => isWithin(shown, real)) ? [] : [isOwnTree ? prefix : real];
  return [
    findProgram("bwrap") ?? "bwrap",
    ..."--unshare-all --cap-drop ALL --die-with-parent --proc /proc --dev /dev --tmpfs /tmp".split(" "),
    ...[...VISIBLE, ...own].flatMap((shown) => ["--ro-bind-try", shown, shown]),
    ...writable.flatMap((folder) => ["--bind", folder, folder]),
    real,
  ];
}

async function run(
  [command = "", ...args]: string[],
  cwd: string,
  env: Record<string, string>,
): Promise<{ code: number | string; stdout: string; stderr: string }> {
  const killGroup = (): void => {
    try {
      process.kill(-Number(child.pid), "SIGKILL");
    } catch {
      // Already gone.
    }
  };
  // The pool ends a job that is late or cancelled with SIGTERM, which may come as soon as the program runs.
  const terminate = (): void => {
    killGroup();
    process.exit(1);
  };
  process.on("SIGTERM", terminate);
  const child = spawn(command, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      printed[stream] += text;
      if (printed[stream].length > OUTPUT_CHARS) killGroup();
    });
  }
  watch({ group: child.pid ?? 0 });
  try {
    const [code, signal] = await once(child.on("exit", killGroup), "close");
    return { code: code ?? signal, ...printed };
  } finally {
    watch({ group: 0 });
    process.off("SIGTERM", terminate);
  }
}
