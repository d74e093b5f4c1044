import { existsSync, readdirSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { freeName, safeName } from "../base/file-names.ts";
import { Refusal } from "../base/refusal.ts";
import { type Phrase, phraseOf } from "../base/text/locale.ts";
import { oneLine, shorten } from "../base/text/shorten.ts";
import type { Actor } from "../board/board.ts";
import { taskRef } from "../board/ids.ts";
import { type ForeignTask, importLink, importTask } from "../board/tasks/import.ts";
import { findTaskByAlias, type Site } from "../board/tasks/tasks.ts";
import { loadGuidance, skillNamed } from "../crew/skills.ts";
import type { Runtime } from "../runtime.ts";
import type { StoredFile } from "../store/files.ts";
import { readHostFile } from "../verbs/read-file.ts";
import { checkedSite } from "../verbs/sites.ts";
import { databaseAt, type HermesBoard, readHermesBoard } from "./source.ts";

export interface ImportReport {
  tasks: { from: string; id: string; status: string; title: string }[];
  /** How many tasks an earlier import had brought. They are not changed. */
  known: number;
  leftOut: { id: string; why: Phrase }[];
}

type Row = HermesBoard["tasks"][number];
type Owned = Exclude<keyof HermesBoard, "tasks" | "task_links">;
const OWNED: Owned[] = ["task_comments", "task_events", "task_runs", "task_attachments", "kanban_notify_subs"];
const IMPORTER: Actor = { kind: "host", id: "import" };

export function importHermes(runtime: Runtime, path: string): ImportReport {
  return new Import(runtime, databaseAt(path)).run();
}

class Import {
  readonly #runtime: Runtime;
  readonly #folder: string;
  readonly #source: HermesBoard;
  readonly #byTask = new Map<string, unknown[]>();
  readonly #report: ImportReport = { tasks: [], known: 0, leftOut: [] };

  constructor(runtime: Runtime, file: string) {
    this.#runtime = runtime;
    this.#folder = dirname(file);
    this.#source = readHermesBoard(file);
    for (const table of OWNED) {
      for (const row of this.#source[table]) {
        const key = `${table} ${row.task_id}`;
        if (!this.#byTask.get(key)?.push(row)) this.#byTask.set(key, [row]);
      }
    }
  }

  run(): ImportReport {
    const { board } = this.#runtime;
    const isNew = (row: Row): boolean => row.id !== null && this.#idOf(row.id) === undefined;
    const rows = this.#source.tasks.filter(isNew).sort((a, b) => (a.created_at ?? 0) - (b.created_at ?? 0));
    // Files are copied first, so that the write lock is not held meanwhile.
    const foreign = rows.map((row) => this.#convert(row));
    board.store.transaction(() => {
      const fresh = foreign.filter(({ alias }) => this.#idOf(alias) === undefined);
      for (const task of fresh) {
        const id = taskRef(importTask(board, IMPORTER, task));
        this.#report.tasks.push({ from: task.alias, id, status: task.status, title: task.title });
      }
      this.#link(new Set(fresh.map(({ alias }) => alias)));
    });
    this.#report.known = this.#source.tasks.length - this.#report.tasks.length;
    this.#noteStrays();
    return this.#report;
  }

  #idOf(alias: string | null): number | undefined {
    return alias === null ? undefined : findTaskByAlias(this.#runtime.board, alias)?.id;
  }

  #owned<Table extends Owned>(table: Table, id: string): HermesBoard[Table] {
    return (this.#byTask.get(`${table} ${id}`) ?? []) as HermesBoard[Table];
  }

  #leaveOut(id: string, key: Phrase["key"], params?: Phrase["params"]): void {
    this.#report.leftOut.push({ id, why: { key, params } });
  }

  #convert(row: Row): ForeignTask {
    const { board } = this.#runtime;
    const id = row.id as string;
    const createdAt = row.created_at ?? board.now();
    const isFinished = row.status === "done" || (row.status === "archived" && row.completed_at !== null);
    const isClosed = row.status === "done" || row.status === "archived";
    const runs = this.#owned("task_runs", id);
    const attachments = this.#attachments(id, createdAt);
    const handoff = runs.findLast(({ summary }) => summary);
    const metadata = runs.findLast((run) => run.metadata && typeof run.metadata === "object")?.metadata;
    const title = oneLine(row.title ?? "", board.limits.title_chars) || id;
    this.#noteLosses(row, isClosed);
    return {
      alias: id.toLowerCase(),
      title,
      body: [title === row.title?.trim() ? "" : row.title, row.body].filter(Boolean).join("\n\n"),
      assignee: isClosed ? row.assignee : this.#authorOf(row),
      priority: Math.round(row.priority ?? 0),
      status: isClosed ? (row.status as "done" | "archived") : "triage",
      formerStatus: row.status ?? "",
      options: {
        site: isFinished ? siteOf(row) : this.#usableSite(row),
        tenant: row.tenant ?? undefined,
        result: row.result ?? undefined,
        maxRuntimeSeconds: row.max_runtime_seconds ?? undefined,
        maxRetries: row.max_retries ?? undefined,
        key: row.current_step_key ?? undefined,
        skills: skillsOf(row),
        model: row.model_override ?? undefined,
        provider: isFinished ? (row.provider_override ?? undefined) : this.#usableProvider(row),
        sessionId: row.session_id ?? undefined,
      },
      idempotencyKey: row.idempotency_key,
      createdBy: row.created_by ?? "user",
      createdAt,
      startedAt: row.started_at,
      completedAt: isFinished ? (row.completed_at ?? createdAt) : null,
      work: isFinished
        ? {
            files: uniquelyNamed(attachments),
            artifacts: null,
            summary: shorten(handoff?.summary ?? row.result ?? title, board.limits.body_chars),
            message: null,
            metadata: (metadata as Record<string, unknown> | undefined) ?? null,
          }
        : undefined,
      comments: this.#owned("task_comments", id).map((comment) => ({
        author: comment.author ?? "",
        body: comment.body ?? "",
        createdAt: comment.created_at ?? createdAt,
      })),
      runs: runs.map((run) => ({
        key: run.id ?? 0,
        summary: run.summary,
        error: run.error,
        metadata: run.metadata,
        role: run.profile,
        outcome: run.outcome ?? "interrupted",
        startedAt: run.started_at ?? createdAt,
        endedAt: run.ended_at ?? board.now(),
      })),
      events: this.#owned("task_events", id).map((event) => ({
        kind: event.kind ?? "",
        runKey: event.run_id,
        payload: event.payload,
        createdAt: event.created_at ?? createdAt,
      })),
      attachments,
    };
  }

  /** A folder that is only missing may yet be put in place. One that `create` would refuse as unsafe is dropped. */
  #usableSite(row: Row): Site | undefined {
    const site = siteOf(row);
    const refusal = site && this.#listRefusal(row, () => checkedSite(this.#runtime.home, site.kind, site.path));
    return refusal?.code === "folder_holds_home" ? undefined : site;
  }

  /** No verb changes a task's provider, so a task with a provider that is unknown here could never run. */
  #usableProvider({ id, provider_override: name }: Row): string | undefined {
    if (name === null || Object.hasOwn(this.#runtime.config.providers, name)) return name ?? undefined;
    this.#leaveOut(id as string, "import.settings", { names: [`provider_override=${name}`] });
    return undefined;
  }

  #listRefusal({ id }: Row, check: () => unknown): Refusal | undefined {
    try {
      check();
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#report.leftOut.push({ id: id as string, why: phraseOf(error) });
      return error;
    }
  }

  /** During a review Hermes hands the card to the reviewer; here it stays its author's. */
  #authorOf(row: Row): string | null {
    const request = this.#owned("task_events", row.id as string).findLast(({ kind }) => kind === "review_requested");
    const { implementer, reviewer } = (request?.payload ?? {}) as Record<string, unknown>;
    const isWithReviewer = row.status === "review" || reviewer === row.assignee;
    const name = isWithReviewer && typeof implementer === "string" ? implementer : row.assignee;
    const role = name === null ? undefined : this.#runtime.roles.find(name);
    if (name !== null && !role) this.#leaveOut(row.id as string, "import.unknown_role", { name });
    return role?.id ?? name;
  }

  /** A board that has been moved keeps its old paths, so the files are looked for beside it first. */
  #attachments(id: string, createdAt: number): ForeignTask["attachments"] {
    const { board } = this.#runtime;
    return this.#owned("task_attachments", id).flatMap((row) => {
      const stored = row.stored_path ?? "";
      const name = safeName(row.filename ?? "");
      const tail = join("attachments", safeName(id), stored.split(/[/\\]/).at(-1) || name);
      // The database is not trusted to name just any file of this machine.
      const places = [
        join(this.#folder, tail),
        join(this.#folder, "kanban", tail),
        ...(isAbsolute(stored) && stored.endsWith(tail) ? [stored] : []),
      ];
      try {
        const file = board.files.put(name, readHostFile(board, places.find(existsSync) ?? join(this.#folder, tail)));
        return {
          ...file,
          contentType: row.content_type,
          addedBy: row.uploaded_by ?? "",
          createdAt: row.created_at ?? createdAt,
        };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#report.leftOut.push({ id, why: phraseOf(error) });
        return [];
      }
    });
  }

  #noteLosses(row: Row, isClosed: boolean): void {
    const id = row.id as string;
    for (const { platform, chat_id } of this.#owned("kanban_notify_subs", id)) {
      this.#leaveOut(id, "import.subscription", { chat: `${platform} ${chat_id}` });
    }
    const settings = (["goal_mode", "reasoning_effort", "completion_contract", "workflow_template_id"] as const).filter(
      (name) => row[name],
    );
    if (settings.length > 0) this.#leaveOut(id, "import.settings", { names: settings });
    if (isClosed) return;
    if (row.model_override) this.#leaveOut(id, "import.model", { name: row.model_override });
    for (const name of skillsOf(row) ?? []) {
      const { skills } = loadGuidance(this.#runtime.home.workspace, siteOf(row)?.path);
      this.#listRefusal(row, () => skillNamed(skills, name));
    }
    const isScratch = (row.workspace_kind ?? "scratch") === "scratch";
    if (row.workspace_path && (isScratch || row.workspace_kind === "worktree") && row.started_at) {
      this.#leaveOut(id, "import.working_files", { path: row.workspace_path });
    }
    if (!isScratch && !siteOf(row)) this.#leaveOut(id, "import.settings", { names: ["workspace_kind"] });
  }

  /** Only links that touch a task new in this import, so that one removed since stays removed. */
  #link(fresh: Set<string>): void {
    for (const { parent_id, child_id } of this.#source.task_links) {
      const [parentId, childId] = [this.#idOf(parent_id), this.#idOf(child_id)];
      const isChildNew = fresh.has(child_id?.toLowerCase() ?? "");
      if (parentId && childId && !isChildNew && !fresh.has(parent_id?.toLowerCase() ?? "")) continue;
      if (!parentId || !childId || !isChildNew || !importLink(this.#runtime.board, parentId, childId)) {
        this.#leaveOut(child_id ?? "", "import.link", { parent: parent_id ?? "" });
      }
    }
  }

  #noteStrays(): void {
    const ids = new Set(this.#source.tasks.map(({ id }) => id));
    for (const table of OWNED) {
      const count = this.#source[table].filter(({ task_id }) => !ids.has(task_id)).length;
      if (count > 0) this.#leaveOut(table, "import.strays", { count });
    }
    const boards = join(this.#folder, "kanban", "boards");
    for (const name of existsSync(boards) ? readdirSync(boards) : []) {
      if (existsSync(join(boards, name, "kanban.db")))
        this.#leaveOut(name, "import.other_board", { path: join(boards, name) });
    }
  }
}

function siteOf({ workspace_kind: kind, workspace_path: path, branch_name, project_id }: Row): Site | undefined {
  if ((kind !== "dir" && kind !== "worktree") || !path) return undefined;
  const repository = path.replace(/[/\\]\.worktrees[/\\].*$/, "");
  return {
    kind,
    path: kind === "dir" ? path : repository,
    branch: branch_name ?? undefined,
    project: project_id ?? undefined,
  };
}

function skillsOf({ skills }: Row): string[] | undefined {
  return Array.isArray(skills) ? skills.map(String) : undefined;
}

function uniquelyNamed(files: StoredFile[]): StoredFile[] {
  const named: StoredFile[] = [];
  for (const { name, hash, size } of files) {
    named.push({ name: freeName(name, (candidate) => named.some((file) => file.name === candidate)), hash, size });
  }
  return named;
}
