import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../base/refusal.ts";
import type { Board } from "../../board/board.ts";
import { lastEventId } from "../../board/events.ts";
import { taskRef } from "../../board/ids.ts";
import { getVersion, type Version } from "../../board/review/versions.ts";
import { getRun, type Run } from "../../board/runs/runs.ts";
import { getTask, type Task } from "../../board/tasks/tasks.ts";
import type { StoredFile } from "../../store/files.ts";
import { collectJob, layJob, removeJob } from "./files.job.ts";
import { Folder } from "./folder.ts";
import { addAttachments, INPUTS_FOLDER, inputsFolderOf, type LaidFile, layOut, patchName } from "./layout.ts";
import { type Manifest, Manifests } from "./manifest.ts";
import { checkOut, commitChanges, planCheckout } from "./worktree.ts";

export function workspacePath(tasksFolder: string, task: Task): string {
  return task.options.site?.kind === "dir" ? task.options.site.path : join(tasksFolder, taskRef(task.id));
}

/** Where a task works during one run: a scratch folder, someone's own folder, or a git worktree. */
export class Workspace extends Folder {
  readonly #board: Board;
  readonly #task: Task;
  readonly #manifests: Manifests;
  #manifest: Manifest = { basis: "", laid: [] };

  /** Whether the folder is as an earlier run of the same work left it. */
  wasKept = false;

  private constructor(board: Board, tasksFolder: string, task: Task) {
    const path = workspacePath(tasksFolder, task);
    if (task.options.site?.kind === "dir" && !existsSync(path)) throw new Refusal("no_such_folder", { path });
    super(task.options.site?.kind === "dir" ? realpathSync(path) : path);
    this.#board = board;
    this.#task = task;
    this.#manifests = new Manifests(tasksFolder);
  }

  static async open(board: Board, tasksFolder: string, task: Task, run: Run): Promise<Workspace> {
    const workspace = new Workspace(board, tasksFolder, task);
    await workspace.#prepare(run);
    return workspace;
  }

  /** For a scratch folder that nobody will look at again. */
  static remove(tasksFolder: string, task: Task): void {
    rmSync(join(tasksFolder, taskRef(task.id)), { recursive: true, force: true });
    new Manifests(tasksFolder).remove(task.id);
  }

  get laid(): readonly LaidFile[] {
    return this.#manifest.laid;
  }

  layNewAttachments(): void {
    const added = addAttachments(this.#board, this.#task, this.#manifest.laid, (name) => this.has(name));
    for (const file of added) if (!this.has(file.name)) this.write(file.name, this.#board.files.read(file));
    if (added.length > 0) this.#manifests.write(this.#task.id, this.#manifest);
  }

  get hasConflicts(): boolean {
    return this.#manifest.checkout?.hasConflicts === true;
  }

  /** Leaves a shared folder to others: what they write from now on is not this task's, and its inputs are not theirs. */
  release(): void {
    const { before, touched = [] } = this.#manifest;
    if (!before) return;
    rmSync(this.pathOf(inputsFolderOf(this.#task)), { recursive: true, force: true });
    const changed = this.list().flatMap(({ name, stamp }) => (before[name] === stamp ? [] : name));
    this.#manifests.write(this.#task.id, {
      ...this.#manifest,
      touched: [...new Set([...touched, ...changed])],
      isReleased: true,
    });
  }

  /** Stores and returns the outputs: what the task wrote or carries on, and any files named besides. */
  async collect(named: readonly string[] = [], signal?: AbortSignal): Promise<StoredFile[]> {
    const { before, checkout, touched = [] } = this.#manifest;
    const inputs = new Map(this.laid.flatMap(({ name, hash, isWork }) => (isWork ? [] : [[name, hash]])));
    const carried = new Set([...touched, ...this.laid.filter(({ isWork }) => isWork).map(({ name }) => name)]);
    const files = await collectJob(
      {
        root: this.root,
        objects: this.#board.files.root,
        limits: this.#board.limits,
        named: new Set(named),
        inputs,
        site: this.#task.options.site && { carried, before, inputsFolder: `${INPUTS_FOLDER}/` },
      },
      { chat: this.#task.chatId, signal },
    );
    const patch =
      checkout && (await commitChanges(checkout, this.root, `${taskRef(this.#task.id)} ${this.#task.title}`));
    return patch ? [this.#board.files.put(patchName(this.#task), patch), ...files] : files;
  }

  async #prepare(run: Run): Promise<void> {
    const task = this.#task;
    // Restoring a version repeats an earlier run's inputs, but that run's folder holds the rejected work and must not be reused.
    const basis = JSON.stringify([
      task.createdAt,
      run.isReview,
      run.inputs,
      lastEventId(this.#board, task.id, "restored"),
    ]);
    const kept = this.#manifests.read(task.id);
    this.wasKept = kept?.basis === basis && this.has(".");
    if (kept && this.wasKept) await this.#takeUp(kept);
    else {
      const laid = layOut(this.#board, task, run.inputs);
      this.#manifests.write(task.id, { ...kept, basis: "", laid: [] });
      this.#manifest = { basis, laid, ...(await this.#clearGround(run, kept)) };
      await this.#layFiles();
    }
    this.layNewAttachments();
  }

  async #takeUp(kept: Manifest): Promise<void> {
    this.#manifest = kept.isReleased ? { ...kept, before: this.#stamps(), isReleased: false } : kept;
    if (kept.isReleased) await this.#layFiles();
  }

  /** In someone's own folder or a worktree, the task's earlier work is already in place. */
  async #layFiles(): Promise<void> {
    const files = this.laid.filter(({ name }) => name.startsWith(inputsFolderOf(this.#task)));
    await layJob({ root: this.root, objects: this.#board.files.root, files }, { chat: this.#task.chatId });
    this.#manifests.write(this.#task.id, this.#manifest);
  }

  #stamps(): Record<string, string> {
    return Object.fromEntries(this.list().map(({ name, stamp }) => [name, stamp]));
  }

  async #clearGround(run: Run, kept: Manifest | undefined): Promise<Partial<Manifest>> {
    const task = this.#task;
    const { site } = task.options;
    if (site?.kind === "dir") {
      rmSync(this.pathOf(inputsFolderOf(task)), { recursive: true, force: true });
      return { before: this.#stamps() };
    }
    if (!site) {
      if (this.has(".")) await removeJob(this.root, { chat: task.chatId });
      mkdirSync(this.root, { recursive: true });
      return {};
    }
    const patches = this.#patchesToApply(run);
    const planned = await planCheckout(site, taskRef(task.id), kept?.checkout, patches[0]);
    // Recorded first, so that after a crash the branch is known to be ours.
    this.#manifests.write(task.id, { basis: "", laid: [], checkout: planned });
    return { checkout: await checkOut(planned, this.root, patches) };
  }

  /** The task's own last changes, unless its parents have changed since; then theirs, if made in the same repository. */
  #patchesToApply({ inputs }: Run): Buffer[] {
    const board = this.#board;
    const own = inputs.own === null ? undefined : getVersion(board, inputs.own);
    const isCurrent = own?.runId && getRun(board, own.runId).inputs.parents.join() === inputs.parents.join();
    const versions: Version[] = own && isCurrent ? [own] : inputs.parents.map((id) => getVersion(board, id));
    return versions.flatMap(({ taskId, files }) => {
      const source = getTask(board, taskId);
      const patch = files.find(({ name }) => name === patchName(source));
      return patch && source.options.site?.path === this.#task.options.site?.path ? [board.files.read(patch)] : [];
    });
  }
}
