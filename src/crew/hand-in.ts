import { type Board, REVIEWER } from "../board/board.ts";
import { getRun } from "../board/runs.ts";
import type { Task } from "../board/tasks.ts";
import { getVersion, type Version, type Work } from "../board/versions.ts";
import { freeName, safeName } from "../store/file-names.ts";
import type { StoredFile } from "../store/files.ts";
import { oneLine, shorten } from "../text/shorten.ts";
import type { ToolContext } from "./tools/tool.ts";

// Turns a run's folder into the work that it hands to the board.

export type Desk = Pick<ToolContext, "board" | "run" | "task" | "workspace">;

const SUMMARY_CHARS = 120;

export async function authorsWork(
  desk: Desk,
  summary: string,
  artifacts?: string[] | null,
  metadata?: Record<string, unknown> | null,
): Promise<Work> {
  const { board, run, task, workspace } = desk;
  const { staged } = getRun(board, run.id);
  const listed = [...(staged?.files ?? []), ...(artifacts ?? [])];
  const named = [...new Set(listed.map((name) => workspace.nameOf(workspace.existingFile(name))))];
  let files = await workspace.collect(named);
  // A step that found nothing to change passes on what it was given.
  if (files.length === 0 && !task.options.site) {
    files = await workspace.collect(workspace.laid.filter(({ versionId }) => versionId).map(({ name }) => name));
  }
  return {
    files,
    artifacts: artifactsOf(desk, files, named),
    summary,
    message: staged?.text ?? null,
    metadata: metadata ?? null,
  };
}

/** The work under review, as the reviewer leaves it. */
export async function mendedWork(desk: Desk, opinion: string): Promise<Work> {
  const { board, run, task, workspace } = desk;
  const { staged } = getRun(board, run.id);
  const reviewed = (task.assignee === REVIEWER ? run.inputs.parents : [run.inputs.own ?? 0]).map((id) =>
    getVersion(board, id),
  );
  const joined = (text: (version: Version) => string): string =>
    shorten(reviewed.map(text).join("\n\n"), board.limits.body_chars);
  const files = await workspace.collect(staged?.files ?? []);
  const hasMessage = reviewed.some(({ message }) => message !== null);
  const metadata = reviewed.flatMap((version) => version.metadata ?? []);
  return {
    files,
    artifacts: artifactsOf(desk, files, staged?.files ?? []),
    summary: joined(({ summary }) => summary) || opinion,
    message: staged?.text ?? (hasMessage ? joined(({ message, summary }) => message ?? summary) : null),
    metadata: metadata.length > 0 ? Object.assign({}, ...metadata) : null,
  };
}

/** With none named, files that an earlier version kept out of the delivery stay out. A worktree's patch always goes. */
function artifactsOf({ board, task, workspace }: Desk, files: StoredFile[], named: string[]): string[] | null {
  if (task.options.site?.kind === "worktree") return null;
  if (named.length > 0) return named;
  const keptOut = workspace.laid
    .filter(
      ({ versionId, original }) => versionId && getVersion(board, versionId).artifacts?.includes(original) === false,
    )
    .map(({ name }) => name);
  const names = files.map(({ name }) => name).filter((name) => !keptOut.includes(name));
  return names.length === files.length ? null : names;
}

/**
 * An author answered in prose instead of calling a tool. If it wrote nothing, the prose is the piece,
 * unless it is too slight to replace the last version: then it is only talk, and there is no work.
 */
export async function proseAsWork(desk: Desk, prose: string): Promise<Work | undefined> {
  const { task, workspace } = desk;
  const files = await workspace.collect();
  const isUntouched = (file: StoredFile): boolean => workspace.laid.some(({ hash }) => hash === file.hash);
  if (!files.every(isUntouched)) return authorsWork(desk, prose);
  const lastSize = files.reduce((sum, { size }) => sum + size, 0);
  if (Buffer.byteLength(prose) < lastSize * 0.8 || (files.length > 0 && /[?？]$/.test(prose))) return undefined;
  if (task.options.site) return authorsWork(desk, prose);
  const [only, another] = files;
  const isInput = (name: string): boolean => workspace.laid.some((file) => file.name === name && !file.isWork);
  workspace.write(
    only?.name.endsWith(".md") && !another ? only.name : freeName(pieceName(task), isInput),
    Buffer.from(prose),
  );
  return authorsWork(desk, oneLine(prose.replace(/^#+\s*/gm, ""), SUMMARY_CHARS));
}

/** What a person sent in a chat. Words that come without a file become one, so that they can be reviewed and handed on. */
export function personsWork(board: Board, task: Task, text: string, sent: StoredFile[]): Work {
  const files: StoredFile[] = [];
  for (const file of sent)
    files.push({ ...file, name: freeName(safeName(file.name), (taken) => files.some(({ name }) => name === taken)) });
  if (files.length === 0) files.push(board.files.put(pieceName(task), Buffer.from(text)));
  const summary = sent.length > 0 ? text || files.map(({ name }) => name).join(", ") : shorten(text, 2000);
  return { files, artifacts: null, summary, message: null, metadata: null };
}

function pieceName(task: Task): string {
  return safeName(`${oneLine(task.title, 40)}.md`);
}
