import { posix } from "node:path";
import { safeName } from "../../base/file-names.ts";
import { oneLine } from "../../base/text/shorten.ts";
import { formatDate } from "../../base/time.ts";
import { taskRef } from "../../board/ids.ts";
import { planOf } from "../../board/requests.ts";
import { type Archive, archivesToMake, recordArchive } from "../../board/review/archives.ts";
import { deliverables, getVersion, taskIdOfVersion, type Version } from "../../board/review/versions.ts";
import { getTask, type Task } from "../../board/tasks/tasks.ts";
import { areFew } from "../../pool/job.ts";
import type { Runtime } from "../../runtime.ts";
import type { StoredFile } from "../../store/files.ts";
import type { Copying } from "./archive.job.ts";
import { archiveJob, copyToArchive } from "./archive.job.ts";
import { assignPaths, namedPaths } from "./named-paths.ts";

/** Copies finished work under `workspace/files/`, never over another file. */
export class Archivist {
  readonly #runtime: Runtime;
  readonly #onFailure: (error: unknown) => void;
  readonly #failed = new Set<number>();
  /** Large copies under way in the pool. A chat has one at a time, so that two cannot pick the same free name. */
  readonly #copying = new Map<string | null, Promise<void>>();
  readonly #stop = new AbortController();

  constructor(runtime: Runtime, onFailure: (error: unknown) => void) {
    this.#runtime = runtime;
    this.#onFailure = onFailure;
  }

  archive(): void {
    const { board } = this.#runtime;
    for (const order of archivesToMake(board).filter(({ id }) => !this.#failed.has(id))) {
      const fail = (error: unknown): void => {
        this.#failed.add(order.id);
        if (!this.#stop.signal.aborted) this.#onFailure(error);
      };
      try {
        const task = getTask(board, taskIdOfVersion(board, order.id));
        if (this.#copying.has(task.chatId)) continue;
        const copying = this.#plan(order, getVersion(board, order.id), task);
        if (areFew(copying.files)) recordArchive(board, order.id, copyToArchive(copying));
        else this.#copying.set(task.chatId, this.#inPool(order, copying, task.chatId).catch(fail));
      } catch (error) {
        fail(error);
      }
    }
  }

  /** Gives up the copies under way, which the next start makes again. */
  async stop(): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#copying.values());
  }

  get isIdle(): boolean {
    return this.#copying.size === 0;
  }

  forgetFailures(): void {
    this.#failed.clear();
  }

  async #inPool(order: Archive, copying: Copying, chat: string | null): Promise<void> {
    const paths = await archiveJob(copying, { chat, signal: this.#stop.signal }).finally(() =>
      this.#copying.delete(chat),
    );
    recordArchive(this.#runtime.board, order.id, paths);
    this.archive();
  }

  #plan(order: Archive, version: Version, task: Task): Copying {
    const { board, config, home } = this.#runtime;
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
    const files = work.files.map((file) => {
      const wanted = named.get(file.name);
      return {
        ...file,
        wanted: wanted && posix.join(chatFolder, wanted),
        fallback: posix.join(chatFolder, dated, file.name),
      };
    });
    return { root: home.files, objects: board.files.root, files };
  }

  /** A plan's goal speaks of its result, not of each step's. */
  #requestText(task: Task): string {
    const plan = planOf(this.#runtime.board, task.requestId);
    if (plan) return `${task.body}\n${task.isFinal ? plan.goal : ""}`;
    return namedPaths(task.body).length > 0 ? task.body : task.title;
  }
}
