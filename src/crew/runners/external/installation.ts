import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { expandTilde, isWithin } from "../../../base/paths.ts";
import { Refusal } from "../../../base/refusal.ts";
import type { Role } from "../../../config/roles.ts";
import { variablesOf } from "../../../config/variables.ts";
import type { Runtime } from "../../../runtime.ts";
import { type Allowance, secretPaths } from "../../sandbox/confinement.ts";
import { hasSandbox } from "../../sandbox/sandbox.ts";

/** A role's program as it is installed on this machine. */
export interface Installation {
  path: string;
  args: string[];
  env: Record<string, string>;
  /** Unset for a role that runs on the host itself. */
  sandbox?: Allowance & { bwrap: string };
}

export type Machine = Pick<Runtime, "home" | "env" | "config">;

const USUAL_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];
/** Many programs stop if they cannot look up their own user. */
const IDENTITY = ["/etc/passwd", "/etc/group", "/etc/localtime", "/etc/os-release"];

/** Refuses, with the fix, if the role's program cannot be run here. */
export function findInstallation(role: Role, { home, env, config }: Machine): Installation {
  const listed = variablesOf(role.env, env);
  const { app_secret, encrypt_key, verification_token } = config.feishu;
  const own = [app_secret, encrypt_key, verification_token, config.queue.url];
  const leaked = Object.keys(listed).find((name) => listed[name] && own.includes(listed[name]));
  if (leaked) throw new Refusal("program_gets_secret", { role: role.id, name: leaked });

  const searched = (listed.PATH ?? env.PATH ?? process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const locate = (program: string): string => {
    const found = which(program, [...searched, dirname(process.execPath), ...USUAL_PATH]);
    if (!found) throw new Refusal("program_missing", { role: role.id, program });
    return found;
  };
  const [program = "", ...args] = role.command.map(expandTilde);
  const path = locate(program);
  const programs = [path, ...interpretersOf(path).map(locate)];
  const folders = [...searched, ...programs.map(dirname), dirname(process.execPath), ...USUAL_PATH];
  const variables = {
    PATH: [...new Set(folders)].join(delimiter),
    HOME: homedir(),
    LANG: "C.UTF-8",
    NO_COLOR: "1",
    ...listed,
  };
  if (role.unsafe_host) return { path, args, env: variables };

  const bwrap = hasSandbox() && which("bwrap", [...(process.env.PATH ?? "").split(delimiter), ...USUAL_PATH]);
  if (!bwrap) throw new Refusal("program_needs_sandbox", { role: role.id });
  const scripts = args.filter((word) => isAbsolute(word) && isFile(word));
  const hostPaths = (paths: string[]): string[] => paths.map((one) => resolve(expandTilde(one)));
  const files = [...programs, ...scripts];
  const read = [...files.flatMap(partsOf), ...hostPaths(role.read_paths)];
  const write = hostPaths(role.write_paths);
  for (const one of [...read, ...write]) {
    if (!existsSync(one)) throw new Refusal("program_path_missing", { role: role.id, path: one });
    if (secretPaths(home).some((secret) => isWithin(secret, realpathSync(one))))
      throw new Refusal("program_path_private", { role: role.id, path: one });
  }
  const sandbox = {
    bwrap,
    network: true,
    read: [...IDENTITY, ...config.sandbox.read_paths, ...read],
    write,
    scratch: homedir() === "/" ? [] : [homedir()],
    links: [...new Set(files)].map((file): [string, string] => [file, realpathSync(file)]),
  };
  return { path, args, env: variables, sandbox };
}

/** Never a relative path, which would be found in the folder that agents write to. */
function which(program: string, folders: string[]): string | undefined {
  const candidates = program.includes("/") ? [program] : folders.map((folder) => join(folder, program));
  return candidates.find((path) => isAbsolute(path) && isFile(path, constants.X_OK));
}

function isFile(path: string, mode: number = constants.R_OK): boolean {
  try {
    accessSync(path, mode);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function interpretersOf(path: string): string[] {
  if (!isFile(path)) return [];
  const start = Buffer.alloc(256);
  const file = openSync(path, "r");
  readSync(file, start);
  closeSync(file);
  const [first, ...rest] = /^#![ \t]*([^\r\n\0]+)/.exec(start.toString())?.[1]?.trim().split(/\s+/) ?? [];
  if (!first) return [];
  return basename(first) === "env" ? rest.filter((word) => !/^-|=/.test(word)).slice(0, 1) : [first];
}

/** The file, with the npm tree or the Python environment that it needs around it. */
function partsOf(file: string): string[] {
  const real = realpathSync(file);
  const modules = /^.*?\/node_modules(?=\/)/.exec(real)?.[0];
  const environments = [file, real].flatMap((path) => {
    const root = dirname(dirname(path));
    const settings = join(root, "pyvenv.cfg");
    if (!isFile(settings)) return existsSync(join(root, "conda-meta")) ? [root] : [];
    const base = /^home\s*=\s*(\/.+)\/bin\s*$/m.exec(readFileSync(settings, "utf8"))?.[1];
    return base && existsSync(base) && !isWithin(base, homedir()) ? [root, base] : [root];
  });
  return [modules ?? real, ...environments];
}
