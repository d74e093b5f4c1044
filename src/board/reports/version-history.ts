import type { StoredFile } from "../../store/files.ts";
import { type Board, REVIEWER } from "../board.ts";
import { eventsOf } from "../events.ts";
import { withOriginals } from "../review/originals.ts";
import { type Round, roundsHolding, versionsIn } from "../review/rounds.ts";
import { getVersion, type Version, versionsOf } from "../review/versions.ts";
import { getRun } from "../runs/runs.ts";
import { getTask, type Task } from "../tasks/tasks.ts";

/** A task's work as people know it: what a round froze, or else a draft that no round holds. */
export interface HistoryEntry {
  round?: Round;
  /** The round's number, or the draft's among the drafts. */
  number: number;
  version: Version;
  /** What was handed in on the way here from the edition before. */
  revisions: VersionChange[];
  /** The number of the round that a person brought back. */
  restoredFrom?: number;
  /** The files that bringing it back replaced. */
  replaced?: StoredFile[];
}

/** One hand's changes. */
export interface VersionChange {
  version: Version;
  isReview: boolean;
  /** `undefined` for a first draft, unless it changes files that the request was given. */
  before?: StoredFile[];
}

/** Oldest first. */
export function versionHistoryOf(board: Board, task: Task): HistoryEntry[] {
  const versions = versionsOf(board, task.id);
  const restorings = eventsOf(board, task.id).filter((event) => event.kind === "restored");
  const history: HistoryEntry[] = [];
  const changesUpTo = (id: number): VersionChange[] => {
    const taken = versions.splice(0, versions.findLastIndex((version) => version.id <= id) + 1);
    return taken.map((version, at) => changeOf(board, version, taken[at - 1] ?? history.at(-1)?.version));
  };
  for (const round of roundsHolding(board, task.id)) {
    const version = versionsIn(board, round.id).find(({ taskId }) => taskId === task.id) as Version;
    const revisions = changesUpTo(version.id);
    const since = history.at(-1)?.round?.openedAt ?? 0;
    const restoring = restorings.findLast(({ createdAt }) => createdAt > since && createdAt <= round.openedAt);
    const restoredFrom = revisions.length === 0 ? restoring?.payload.version : undefined;
    const replaced = revisions.length === 0 ? history.at(-1)?.version.files : undefined;
    history.push({ round, number: round.number, version, revisions, restoredFrom, replaced });
  }
  const held = history.length;
  for (const revision of changesUpTo(Number.POSITIVE_INFINITY)) {
    const { version } = revision;
    const draft = history.length > held ? history.at(-1) : undefined;
    if (draft && revision.isReview && !draft.revisions.some(({ isReview }) => isReview))
      Object.assign(draft, { version, revisions: [...draft.revisions, revision] });
    else history.push({ number: history.length - held + 1, version, revisions: [revision] });
  }
  // A task that fed a restored round goes back to its version of that time.
  const current = history.findLast(({ version }) => version.id === task.versionId);
  if (current && current !== history.at(-1)) {
    current.restoredFrom ??= restorings.at(-1)?.payload.version;
    current.replaced = history.at(-1)?.version.files;
  }
  return history;
}

function changeOf(board: Board, version: Version, previous: Version | undefined): VersionChange {
  const run = version.runId === null ? undefined : getRun(board, version.runId);
  const own = run?.inputs.own ? getVersion(board, run.inputs.own) : previous;
  if (!run?.isReview) return { version, isReview: false, before: own?.files ?? asGiven(board, version) };
  // The reviewer may be handing on a parent's file, which is its edit only if the run says so.
  const edited = (run.metadata?.edited_files ?? []) as string[];
  const given = run.inputs.parents.flatMap((id) => getVersion(board, id).files);
  const sources = getTask(board, version.taskId).assignee === REVIEWER ? given : [...(own?.files ?? []), ...given];
  const before = version.files.flatMap((file) =>
    edited.includes(file.name) ? (sources.find(({ name }) => name === file.name) ?? []) : file,
  );
  const removed = sources === given ? [] : (own?.files ?? []);
  const isGone = (file: StoredFile): boolean => !version.files.some(({ name }) => name === file.name);
  return { version, isReview: true, before: [...before, ...removed.filter(isGone)] };
}

/** A first version's files, with each edited one as it was given. */
function asGiven(board: Board, { taskId, files }: Version): StoredFile[] | undefined {
  const pairs = withOriginals(board, getTask(board, taskId).requestId, files);
  if (pairs.length === 0) return undefined;
  const originals = new Map(pairs.map(([original, { name }]) => [name, { ...original, name }]));
  return files.map((file) => originals.get(file.name) ?? file);
}
