import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { type Home, isWithin } from "../../base/paths.ts";

/** What a confined process gets beyond its folder and the system's programs. */
export interface Allowance {
  network: boolean;
  read: string[];
  write?: string[];
  /** Empty folders that last as long as the process. */
  scratch?: string[];
  links?: [path: string, target: string][];
}

/** Where the task's folder is, seen from inside. */
export const INSIDE = "/workspace";
export const SYSTEM = [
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
const NETWORK = [
  "/etc/resolv.conf",
  "/etc/hosts",
  "/etc/nsswitch.conf",
  "/etc/ssl/certs",
  "/etc/ssl/cert.pem",
  "/etc/pki/tls/certs",
  "/etc/pki/ca-trust",
  "/etc/ca-certificates",
];

/** Bubblewrap's arguments, the last of which is the path inside. */
type Mount = string[];

/** Bubblewrap's arguments for a process that works in `folder`. */
export function confinement(home: Home, folder: string, allowance: Allowance): string[] {
  const { network, read, write = [], scratch = [], links = [] } = allowance;
  const nodePrefix = dirname(dirname(process.execPath));
  const isNodeApart = !isWithin(nodePrefix, homedir()) && !isWithin(nodePrefix, home.root);
  const wanted = [...SYSTEM, ...(network ? NETWORK : []), isNodeApart ? nodePrefix : process.execPath, ...read];
  const visible = [...new Set(wanted)].filter(existsSync);
  const shown = [...visible, ...write];
  const secrets = secretPaths(home);
  const git = join(folder, ".git");
  // A link inside a folder that is already mounted needs no mount of its own, and could not take one.
  const isCovered = (path: string): boolean =>
    shown.some((above) => above !== path && isWithin(above, path)) && realpathSync(path) !== path;
  const mounts: Mount[] = [
    ...scratch.map((path) => ["--tmpfs", path]),
    // The bot's home, or the folder that holds its `.env`, may lie under something that must be visible.
    ...shown.flatMap((path) => masks(path, path, [...secrets, process.cwd()])),
    ...visible.filter((path) => !isCovered(path)).map((path) => readOnly([path])),
    ...write.map((path) => ["--bind", path, path]),
    ...links
      .filter(([path]) => !shown.some((above) => isWithin(above, path)))
      .map(([path, target]) => ["--symlink", target, path]),
    ["--bind", folder, INSIDE],
    ...masks(folder, INSIDE, secrets),
    // A hook or setting planted in `.git` would run on the host the next time that a person used git.
    ...(lstatSync(git, { throwIfNoEntry: false })?.isSymbolicLink() === false
      ? [["--ro-bind", git, `${INSIDE}/.git`]]
      : []),
  ];
  // A mount covers those made under it before, so the outer ones go first.
  const depth = (mount: Mount): number => mount.at(-1)?.split("/").length ?? 0;
  return [
    ...["--unshare-all", ...(network ? ["--share-net"] : []), "--cap-drop", "ALL", "--die-with-parent"],
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...mounts.sort((a, b) => depth(a) - depth(b)).flat(),
    ...["--chdir", INSIDE],
  ];
}

/** What no sandbox may show, with links resolved. */
export function secretPaths(home: Home): string[] {
  const paths = [home.root, join(home.root, ".env"), join(process.cwd(), ".env")];
  const real = [...new Set(paths.filter(existsSync).map((path) => realpathSync(path)))];
  return real.filter((path) => !real.some((above) => above !== path && isWithin(above, path)));
}

export function readOnly(paths: string[]): string[] {
  return paths
    .filter(existsSync)
    .flatMap((path) => (isTopLink(path) ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path]));
}

function isTopLink(path: string): boolean {
  return dirname(path) === "/" && lstatSync(path).isSymbolicLink();
}

function masks(source: string, inside: string, hidden: string[]): Mount[] {
  if (isTopLink(source)) return [];
  const real = realpathSync(source);
  return [...new Set(hidden)]
    .filter((path) => path !== real && isWithin(real, path))
    .map((path) => [
      ...(statSync(path).isDirectory() ? ["--tmpfs"] : ["--ro-bind", "/dev/null"]),
      join(inside, relative(real, path)),
    ]);
}
