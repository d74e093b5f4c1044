import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** Found by search because the code runs from both `src/` and `dist/`. */
export const PACKAGE_ROOT: string = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

function findPackageRoot(folder: string): string {
  const isRoot = existsSync(join(folder, "config", "default.yaml")) || dirname(folder) === folder;
  return isRoot ? folder : findPackageRoot(dirname(folder));
}

/** The file to start for one of the entries in build.ts: the source if this module is source too, else what was built. */
export function entryPath(source: `src/${string}.ts`): string {
  if (import.meta.url.endsWith(".ts")) return join(PACKAGE_ROOT, source);
  return join(PACKAGE_ROOT, "dist", source.replace(/\.ts$/, ".js"));
}

/** A path in the `config/` folder that ships with the package. */
export function shipped(...segments: string[]): string {
  return join(PACKAGE_ROOT, "config", ...segments);
}

export interface Home {
  root: string;
  database: string;
  lock: string;
  /** Stored files, by content hash. */
  objects: string;
  /** Pictures of documents' pages, by the document's hash. They can always be made again. */
  pages: string;
  backups: string;
  playground: string;
  /** A record of each outside program that is running. */
  programs: string;
  /** Holds AGENTS.md and the skills. */
  workspace: string;
  /** Each plan's Deep Work Plan folder. */
  plans: string;
  /** Where deliveries are archived. */
  files: string;
  /** Each task's working folder. */
  tasks: string;
}

export function expandTilde(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}

/** Whether `path` is `folder` or lies under it. Links are not resolved. */
export function isWithin(folder: string, path: string): boolean {
  const [first = ""] = relative(folder, path).split(sep);
  return first !== ".." && !isAbsolute(first);
}

export function homeAt(path: string = "~/.larkcrew"): Home {
  const root = resolve(expandTilde(path));
  return {
    root,
    database: join(root, "larkcrew.db"),
    lock: join(root, "serve.lock"),
    objects: join(root, "objects"),
    pages: join(root, "pages"),
    backups: join(root, "backups"),
    playground: join(root, "playground"),
    programs: join(root, "programs"),
    workspace: join(root, "workspace"),
    plans: join(root, "workspace", ".dwp", "plans"),
    files: join(root, "workspace", "files"),
    tasks: join(root, "workspace", "tasks"),
  };
}

/** The files with this extension that ship in `config/<folder>`, then the home's own. */
export function definitionFiles(home: Home, folder: "roles" | "flows"): string[] {
  const extension = folder === "roles" ? /\.md$/ : /\.ya?ml$/;
  return [shipped(folder), join(home.root, folder)].filter(existsSync).flatMap((path) =>
    readdirSync(path)
      .filter((name) => extension.test(name) && !name.startsWith("."))
      .sort()
      .map((name) => join(path, name)),
  );
}
