import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readOwnJson } from "../../base/json.ts";
import { parseTaskRef, taskRef } from "../../board/ids.ts";
import type { LaidFile } from "./layout.ts";
import type { Checkout } from "./worktree.ts";

/** What we put in a task's folder. Kept beside it, out of the agent's reach; it also marks the folder as ours. */
export interface Manifest {
  /** What the folder was built from. While this stands, a new run takes up the last one's files. */
  basis: string;
  laid: LaidFile[];
  /** In a `dir` workspace: each file's size and time before the run. */
  before?: Record<string, string>;
  /** In a `dir` workspace: what earlier runs of this work wrote, and whether the last of them let go of the folder. */
  touched?: string[];
  isReleased?: boolean;
  checkout?: Checkout;
}

export class Manifests {
  readonly #folder: string;

  constructor(tasksFolder: string) {
    this.#folder = tasksFolder;
  }

  read(taskId: number): Manifest | undefined {
    return readOwnJson(this.#pathOf(taskId));
  }

  write(taskId: number, manifest: Manifest): void {
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(this.#pathOf(taskId), JSON.stringify(manifest));
  }

  remove(taskId: number): void {
    rmSync(this.#pathOf(taskId), { force: true });
  }

  taskIds(): number[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return names.flatMap((name) => parseTaskRef(/^\.(T\d+)\.json$/.exec(name)?.[1] ?? "") ?? []).sort((a, b) => a - b);
  }

  #pathOf(taskId: number): string {
    return join(this.#folder, `.${taskRef(taskId)}.json`);
  }
}
