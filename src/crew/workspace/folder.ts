import { lstatSync, mkdirSync, readdirSync, type Stats, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Refusal } from "../../base/refusal.ts";

/** Tools' own clutter, never an output. */
const SKIPPED = new Set(
  `.git .DS_Store node_modules .npm .pnpm-store .next .nuxt .turbo .parcel-cache .gradle __pycache__ .pytest_cache
  .mypy_cache .ruff_cache .ipynb_checkpoints .tox .nox .venv venv`.split(/\s+/),
);
/** A folder that holds one of these is a Python or conda environment or a cache, such as Cargo's `target`, whatever its name. */
const CLUTTER_MARKS = new Set(["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"]);

export interface ListedFile {
  name: string;
  size: number;
  /** Changes whenever the file is written. */
  stamp: string;
}

/** A folder that an agent's paths cannot leave. */
export class Folder {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  /** Refuses any path that leaves the folder or passes through a symbolic link. */
  pathOf(name: string): string {
    const path = resolve(this.root, name.replaceAll("\\", "/"));
    const segments = relative(this.root, path).split(sep);
    const leaves = segments[0] === ".." || isAbsolute(segments[0] ?? "") || /\p{Cc}/u.test(name);
    const passesLink = (): boolean =>
      segments.some((_, at) => statOf(join(this.root, ...segments.slice(0, at + 1)))?.isSymbolicLink());
    if (leaves || segments.some((segment) => segment.toLowerCase() === ".git") || passesLink()) {
      throw new Refusal("outside_workspace", { path: name });
    }
    return path;
  }

  /** The name by which a version knows the file at this path. */
  nameOf(path: string): string {
    return relative(this.root, path).split(sep).join("/");
  }

  has(name: string): boolean {
    return statOf(join(this.root, name)) !== undefined;
  }

  hasFile(name: string): boolean {
    return statOf(join(this.root, name))?.isFile() === true;
  }

  hasFolder(name: string): boolean {
    return statOf(join(this.root, name))?.isDirectory() === true;
  }

  existingFile(name: string): string {
    const path = this.pathOf(name);
    if (statOf(path)?.isFile()) return path;
    const choices = this.list().slice(0, 20);
    throw new Refusal("no_such_file", { path: name, choices: choices.map((file) => file.name) });
  }

  write(name: string, bytes: Uint8Array): void {
    const path = this.pathOf(name);
    if (statOf(path)?.isFile() === false) throw new Refusal("not_a_file", { path: name });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
  }

  /** Regular files only, by name: links are never followed. */
  list(under: string = ".", onMisnamed?: (name: string) => void): ListedFile[] {
    return [...this.walk(under, onMisnamed)].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** The same in no order, for a caller that may stop early. */
  *walk(under: string = ".", onMisnamed?: (name: string) => void): Generator<ListedFile> {
    const start = this.pathOf(under);
    const pending = [start];
    for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
      const stats = statOf(path);
      // A name that is not UTF-8, as from a zip made on Chinese Windows, comes back as one that opens nothing.
      if (!stats && path !== start && path.includes("\ufffd")) onMisnamed?.(this.nameOf(path));
      if (stats?.isFile())
        yield { name: this.nameOf(path), size: stats.size, stamp: `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` };
      const names = stats?.isDirectory() ? readdirSync(path) : [];
      if (path !== start && names.some((name) => CLUTTER_MARKS.has(name))) continue;
      for (const name of names) if (!SKIPPED.has(name)) pending.push(join(path, name));
    }
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}
