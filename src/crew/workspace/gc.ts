import { existsSync, rmSync } from "node:fs";
import { DAY_MS } from "../../base/time.ts";
import { findTask, isOpen, type Task } from "../../board/tasks/tasks.ts";
import type { Runtime } from "../../runtime.ts";
import { Folder } from "./folder.ts";
import { inputsFolderOf } from "./layout.ts";
import { type Manifest, Manifests } from "./manifest.ts";
import { workspacePath } from "./workspace.ts";
import { changedPaths, removeWorktree } from "./worktree.ts";

export interface Swept {
  taskId: number;
  path: string;
  /** A worktree with changes that no commit holds stays. */
  isKept: boolean;
}

/** Removes the folders of tasks closed long enough ago. Only one with our manifest is ours to remove. */
export async function removeOldFolders({ board, home, config }: Runtime, isDryRun: boolean): Promise<Swept[]> {
  const manifests = new Manifests(home.tasks);
  const isOld = (task: Task | undefined): task is Task =>
    task !== undefined && !isOpen(task) && task.updatedAt <= board.now() - config.workspace.keep_days * DAY_MS;
  const swept: Swept[] = [];
  for (const taskId of manifests.taskIds()) {
    const task = findTask(board, taskId);
    const manifest = isOld(task) ? manifests.read(taskId) : undefined;
    if (!task || !manifest) continue;
    const root = workspacePath(home.tasks, task);
    const path = task.options.site?.kind === "dir" ? new Folder(root).pathOf(inputsFolderOf(task)) : root;
    const isKept = await hasLooseChanges(manifest, root);
    // It may have been reopened while git was looking.
    if (!isOld(findTask(board, taskId))) continue;
    if (existsSync(path)) swept.push({ taskId, path, isKept });
    if (isDryRun || isKept) continue;
    if (manifest.checkout) removeWorktree(manifest.checkout, path);
    else rmSync(path, { recursive: true, force: true });
    manifests.remove(taskId);
  }
  return swept;
}

async function hasLooseChanges({ checkout }: Manifest, root: string): Promise<boolean> {
  if (!checkout || !existsSync(root)) return false;
  return changedPaths(checkout, root).then(
    (paths) => paths.length > 0,
    () => true,
  );
}
