import { type Dirent, lstatSync, mkdirSync, readdirSync, type Stats, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Refusal } from "../../base/refusal.ts";

/** Tools' own clutter, never an output. */
const SKIPPED = new Set([
  ".git",
  "node_modules",
  "__pycache__",
  ".pytest_cache",
  ".mypy_cache",
  ".ruff_cache",
  ".venv",
  ".DS_Store",
]);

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

  /** Regular files only: links are never followed. A file's stamp changes whenever it is written. */
  list(under: string = ".", onMisnamed?: (name: string) => void): { name: string; size: number; stamp: string }[] {
    const visit = (path: string, entry: Dirent | Stats | undefined): string[] => {
      // A name that is not UTF-8, as from a zip made on Chinese Windows, comes back as one that opens nothing.
      if (entry && path.includes("\ufffd") && !statOf(path)) {
        onMisnamed?.(this.nameOf(path));
        return [];
      }
      if (!entry?.isDirectory()) return entry?.isFile() ? [path] : [];
      const children = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !SKIPPED.has(name));
      return children.flatMap((child) => visit(join(path, child.name), child));
    };
    const start = this.pathOf(under);
    const paths = visit(start, statOf(start)).sort();
    return paths.map((path) => {
      const { size = 0, mtimeMs, ctimeMs } = statOf(path) ?? {};
      return { name: this.nameOf(path), size, stamp: `${size} ${mtimeMs} ${ctimeMs}` };
    });
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}
