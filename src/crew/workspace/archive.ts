import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { freeName, safeName } from "../../base/file-names.ts";
import { oneLine } from "../../base/text/shorten.ts";
import { formatDate } from "../../base/time.ts";
import { taskRef } from "../../board/ids.ts";
import { planOf } from "../../board/requests.ts";
import { type Archive, archivesToMake, recordArchive } from "../../board/review/archives.ts";
import { deliverables, getVersion } from "../../board/review/versions.ts";
import { getTask, type Task } from "../../board/tasks/tasks.ts";
import type { Runtime } from "../../runtime.ts";
import { type StoredFile, sha256, writeDurably } from "../../store/files.ts";
import { Folder } from "./folder.ts";
import { assignPaths, namedPaths } from "./named-paths.ts";

/** Copies finished work under `workspace/files/`, never over another file. */
export class Archivist {
  readonly #runtime: Runtime;
  readonly #onFailure: (error: unknown) => void;
  readonly #folder: Folder;
  readonly #failed = new Set<number>();

  constructor(runtime: Runtime, onFailure: (error: unknown) => void) {
    this.#runtime = runtime;
    this.#onFailure = onFailure;
    this.#folder = new Folder(runtime.home.files);
  }

  /** Safe to repeat after a crash: a copy that is already there is recognised by its hash. */
  archive(): void {
    for (const order of archivesToMake(this.#runtime.board).filter(({ id }) => !this.#failed.has(id))) {
      try {
        recordArchive(this.#runtime.board, order.id, this.#copyAll(order));
      } catch (error) {
        this.#failed.add(order.id);
        this.#onFailure(error);
      }
    }
  }

  forgetFailures(): void {
    this.#failed.clear();
  }

  #copyAll(order: Archive): string[] {
    const { board, config } = this.#runtime;
    const version = getVersion(board, order.id);
    const task = getTask(board, version.taskId);
    // Work of words alone is kept as a file too.
    const words = (): StoredFile =>
      board.files.put(`${taskRef(task.id)}.md`, Buffer.from(version.message ?? version.summary));
    const work = version.files.length > 0 ? version : { ...version, files: [words()] };
    const named = assignPaths(
      namedPaths(this.#requestText(task)),
      deliverables(work).map(({ name }) => name),
    );
    const chatFolder = task.chatId ? safeName(task.chatId) : "";
    const dated = posix.join(
      formatDate(order.createdAt, config.timezone),
      safeName(`${taskRef(task.id)} ${oneLine(task.title, 30)}`),
    );
    return work.files.map((file) => {
      const wanted = named.get(file.name);
      const fallback = posix.join(chatFolder, dated, file.name);
      return this.#copy(
        file,
        wanted && this.#canHold(posix.join(chatFolder, wanted)) ? posix.join(chatFolder, wanted) : fallback,
      );
    });
  }

  /** A plan's goal speaks of its result, not of each step's. */
  #requestText(task: Task): string {
    const plan = planOf(this.#runtime.board, task.requestId);
    if (plan) return `${task.body}\n${task.isFinal ? plan.goal : ""}`;
    return namedPaths(task.body).length > 0 ? task.body : task.title;
  }

  /** False when a file or a link stands where one of the path's folders should be. */
  #canHold(path: string): boolean {
    const parent = posix.dirname(path);
    return parent === "." || (this.#canHold(parent) && (!this.#folder.has(parent) || this.#folder.hasFolder(parent)));
  }

  #copy(file: StoredFile, wanted: string): string {
    const folder = this.#folder;
    const holdsIt = (name: string): boolean =>
      folder.hasFile(name) && sha256(readFileSync(folder.pathOf(name))) === file.hash;
    const name = freeName(wanted, (candidate) => folder.has(candidate) && !holdsIt(candidate));
    if (!folder.has(name)) writeDurably(folder.pathOf(name), this.#runtime.board.files.read(file));
    return name;
  }
}
