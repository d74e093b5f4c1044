import { REVIEWER } from "../board/board.ts";
import { getRun } from "../board/runs.ts";
import { getVersion, type Version, type Work } from "../board/versions.ts";
import { freeName, safeName } from "../store/file-names.ts";
import type { StoredFile } from "../store/files.ts";
import { oneLine, shorten } from "../text/shorten.ts";
import type { ToolContext } from "./tools/tool.ts";

// Turns a run's folder into the work that it hands to the board.

type Context = Pick<ToolContext, "board" | "run" | "task" | "workspace">;

export function authorsWork(
  context: Context,
  summary: string,
  artifacts?: string[] | null,
  metadata?: Record<string, unknown> | null,
): Work {
  const { board, run, workspace } = context;
  const { staged } = getRun(board, run.id);
  const listed = [...(staged?.files ?? []), ...(artifacts ?? [])];
  const named = [...new Set(listed.map((name) => workspace.nameOf(workspace.existingFile(name))))];
  let files = workspace.collect(named);
  // A step that found nothing to change passes on what it was given.
  if (files.length === 0)
    files = workspace.collect(workspace.laid.filter((file) => file.versionId).map(({ name }) => name));
  return {
    files,
    artifacts: named.length > 0 ? named : carriedArtifacts(context, files),
    summary,
    message: staged?.text ?? null,
    metadata: metadata ?? null,
  };
}

/** The work under review, as the reviewer leaves it. */
export function mendedWork(context: Context, opinion: string): Work {
  const { board, run, task, workspace } = context;
  const { staged } = getRun(board, run.id);
  const reviewed = (task.assignee === REVIEWER ? run.inputs.parents : [run.inputs.own ?? 0]).map((id) =>
    getVersion(board, id),
  );
  const joined = (text: (version: Version) => string): string => reviewed.map(text).join("\n\n");
  const files = workspace.collect(staged?.files ?? []);
  const hasMessage = reviewed.some(({ message }) => message !== null);
  const metadata = reviewed.flatMap((version) => version.metadata ?? []);
  return {
    files,
    artifacts: staged?.files ?? carriedArtifacts(context, files),
    summary: shorten(joined(({ summary }) => summary) || opinion, board.limits.body_chars),
    message: staged?.text ?? (hasMessage ? joined(({ message, summary }) => message ?? summary) : null),
    metadata: metadata.length > 0 ? Object.assign({}, ...metadata) : null,
  };
}

/** Files that an earlier version kept out of the delivery stay out. */
function carriedArtifacts({ board, workspace }: Context, files: StoredFile[]): string[] | null {
  const keptOut = workspace.laid
    .filter(
      ({ versionId, original }) => versionId && getVersion(board, versionId).artifacts?.includes(original) === false,
    )
    .map(({ name }) => name);
  const names = files.map(({ name }) => name).filter((name) => !keptOut.includes(name));
  return names.length === files.length ? null : names;
}

/** An author answered in prose instead of calling a tool. If it wrote nothing, the prose is the piece. */
export function proseAsWork(context: Context, prose: string): Work {
  const { task, workspace } = context;
  const isUntouched = (file: StoredFile): boolean =>
    workspace.laid.some(({ name, hash }) => name === file.name && hash === file.hash);
  if (!workspace.collect().every(isUntouched)) return authorsWork(context, prose);
  const wanted = safeName(`${oneLine(task.title, 40)}.md`);
  const isInput = (name: string): boolean => workspace.laid.some((file) => file.name === name && !file.isWork);
  workspace.write(freeName(wanted, isInput), Buffer.from(prose));
  return authorsWork(context, oneLine(prose.replace(/^#+\s*/gm, ""), 120));
}
