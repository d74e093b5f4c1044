import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attachmentsOf } from "../board/attachments.ts";
import { type Board, checkFileSize, REVIEWER } from "../board/board.ts";
import { taskRef } from "../board/ids.ts";
import type { Run } from "../board/runs.ts";
import type { Task } from "../board/tasks.ts";
import { getVersion } from "../board/versions.ts";
import { freeName } from "../store/file-names.ts";
import { type StoredFile, sha256 } from "../store/files.ts";
import { Folder } from "./folder.ts";

/** A file that was put in the folder before the agent began. */
export interface LaidFile extends StoredFile {
  /** Its name where it came from, which differs when two files wanted the same name. */
  original: string;
  /** Work carried on or under review is handed on even if untouched; an input only once changed. */
  isWork: boolean;
  versionId?: number;
  attachmentId?: number;
}

interface Manifest {
  /** What the folder was built from. While this stands, a new run takes up the last one's files. */
  basis: string;
  laid: LaidFile[];
}

/** Beside the folder, out of the agent's reach. It also marks the folder as one that we made. */
export function manifestPath(tasksFolder: string, taskId: number): string {
  return join(tasksFolder, `.${taskRef(taskId)}.json`);
}

/** A task's folder for one run, built from stored files. */
export class Workspace extends Folder {
  readonly #board: Board;
  readonly #task: Task;
  readonly #manifestPath: string;
  #manifest: Manifest;

  constructor(board: Board, tasksFolder: string, task: Task, run: Run) {
    super(join(tasksFolder, taskRef(task.id)));
    this.#board = board;
    this.#task = task;
    this.#manifestPath = manifestPath(tasksFolder, task.id);
    const basis = JSON.stringify([task.createdAt, run.isReview, run.inputs]);
    const kept = readManifest(this.#manifestPath);
    this.#manifest = kept?.basis === basis && this.has(".") ? kept : { basis, laid: [] };
    if (this.#manifest !== kept) this.#rebuild(run);
    this.layNewAttachments();
  }

  get laid(): readonly LaidFile[] {
    return this.#manifest.laid;
  }

  layNewAttachments(): void {
    for (const attachment of attachmentsOf(this.#board, this.#task)) {
      if (this.laid.some(({ attachmentId }) => attachmentId === attachment.id)) continue;
      this.#lay(attachment, { isWork: false, attachmentId: attachment.id }, "input");
    }
    writeFileSync(this.#manifestPath, JSON.stringify(this.#manifest));
  }

  /** Stores and returns the folder's outputs: all but the untouched inputs, unless those are named. */
  collect(named: readonly string[] = []): StoredFile[] {
    return this.list().flatMap((file) => {
      checkFileSize(this.#board, file);
      const bytes = readFileSync(this.pathOf(file.name));
      const input = this.laid.find(({ name, isWork }) => name === file.name && !isWork);
      const isUntouchedInput = input?.hash === sha256(bytes) && !named.includes(file.name);
      return isUntouchedInput ? [] : this.#board.files.put(file.name, bytes);
    });
  }

  #rebuild({ inputs }: Run): void {
    rmSync(this.#manifestPath, { force: true });
    rmSync(this.root, { recursive: true, force: true });
    mkdirSync(this.root, { recursive: true });
    // A reviewer task's work is its parents' work, as it stands now.
    const gatesParents = this.#task.assignee === REVIEWER && inputs.parents.length > 0;
    const own = inputs.own === null || gatesParents ? [] : [inputs.own];
    for (const versionId of [...own, ...inputs.parents]) {
      const version = getVersion(this.#board, versionId);
      const isWork = gatesParents || versionId === inputs.own;
      for (const file of version.files) this.#lay(file, { isWork, versionId }, taskRef(version.taskId));
    }
  }

  #lay(file: StoredFile, source: Pick<LaidFile, "isWork" | "versionId" | "attachmentId">, hint: string): void {
    const twin = this.laid.find(({ name, hash }) => name === file.name && hash === file.hash);
    if (twin && source.attachmentId === undefined) return;
    // One parent's file may have the name of another's folder.
    const [top = ""] = file.name.split("/");
    const isShadowed = top !== file.name && this.laid.some(({ name }) => name === top);
    const wanted = isShadowed ? `${hint}/${file.name}` : file.name;
    const name = twin?.name ?? freeName(wanted, (candidate) => this.has(candidate), hint);
    if (!twin) this.write(name, this.#board.files.read(file));
    const isWork = twin?.isWork ?? source.isWork;
    this.#manifest.laid.push({ name, original: file.name, hash: file.hash, size: file.size, ...source, isWork });
  }
}

function readManifest(path: string): Manifest | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    // Absent, or torn by a crash: either way the folder is built again.
    return undefined;
  }
}
