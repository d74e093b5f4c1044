import { posix } from "node:path";
import { freeName, safeName } from "../../base/file-names.ts";
import { isPicture } from "../../base/file-types.ts";
import { type Board, REVIEWER } from "../../board/board.ts";
import { taskRef } from "../../board/ids.ts";
import { parentVersionsOf } from "../../board/review/lineage.ts";
import { getVersion, type Version, verbatimInReview, versionsOf } from "../../board/review/versions.ts";
import type { RunInputs } from "../../board/runs/runs.ts";
import { type Attachment, attachmentsOfRequest } from "../../board/tasks/attachments.ts";
import { ancestorsOf } from "../../board/tasks/graph.ts";
import { getTask, type Task } from "../../board/tasks/tasks.ts";
import { brandOf } from "../../memory/brand.ts";
import { filesOf } from "../../memory/files.ts";
import type { StoredFile } from "../../store/files.ts";
import { carrierOf, carries } from "./carrying.ts";

/** A file that is in the folder before the agent begins. */
export interface LaidFile extends StoredFile {
  /** Its name where it came from, which differs when two files wanted the same name. */
  original: string;
  /** Work carried on or under review is handed on even if untouched; an input only once changed. */
  isWork: boolean;
  versionId?: number;
  attachmentId?: number;
  /** Set on an attachment that no person gave. */
  source?: string | null;
  /** Set on a file that the chat has had remembered: what was said of it, which may be nothing. */
  note?: string;
  /** Set on what the task made of a parent's file that has been redone since: the new file's name. */
  supersededBy?: string;
}

type Source = Pick<LaidFile, "isWork" | "versionId" | "attachmentId" | "source" | "note">;

/** In someone's own folder or repository, what we bring is kept apart from what is theirs. */
export const INPUTS_FOLDER = ".larkcrew";

/** A folder of their own, so that no new work is written over a sample of the same name. */
const REMEMBERED_FOLDER = "remembered/";

export function inputsFolderOf(task: Task): string {
  return task.options.site ? `${INPUTS_FOLDER}/${taskRef(task.id)}/` : "";
}

export function patchName(task: Task): string {
  return `${taskRef(task.id)}.patch`;
}

/** Where each stored file goes: the task's own last version, then its parents' files, then attachments and remembered files. */
export function layOut(board: Board, task: Task, inputs: RunInputs): LaidFile[] {
  // A reviewer task's work is its parents' work, as it stands now.
  const gatesParents = task.assignee === REVIEWER && inputs.parents.length > 0 && !verbatimInReview(board, task);
  const own = inputs.own === null || gatesParents ? [] : [inputs.own];
  const laid: LaidFile[] = [];
  // What is carried is in the task's last version already. Only a parent that has been redone replaces its part.
  const basis = carries(task) ? own.flatMap((id) => parentVersionsOf(board, id)) : [];
  const outdated = asCarried(board, basis).filter(({ versionId }) => !inputs.parents.includes(versionId as number));
  const fresh = inputs.parents.filter((id) => !basis.includes(id));
  const redone = asCarried(board, fresh);
  const isOutdated = (file: StoredFile): boolean =>
    outdated.some(({ name }) => name === file.name) ||
    (redone.some(({ name }) => name === file.name) &&
      outdated.some(({ name }) => stem(name) === stem(file.name) || isFromPerson(board, task.id, file)));
  const superseded = own.flatMap((id) => (carries(task) || task.options.site ? [] : supersededIn(board, id, inputs)));
  // A parent's file that was only passed on gives way to its new version, or the rejected one would be handed in again.
  const passedOn = superseded.filter(({ isRevised }) => !isRevised);
  for (const versionId of [...own, ...fresh]) {
    const version = getVersion(board, versionId);
    const isOwn = versionId === inputs.own;
    for (const file of isOwn ? asLastSeen(board, version) : version.files) {
      if (isOwn && (isOutdated(file) || passedOn.some(({ name }) => name === file.name))) continue;
      const folder = isOwn && file.name !== patchName(task) && !version.isVerbatim ? "" : inputsFolderOf(task);
      const isWork = gatesParents || isOwn || carries(task) || passedOn.some(({ by }) => by?.hash === file.hash);
      place(laid, file, folder, { isWork, versionId }, taskRef(version.taskId));
    }
  }
  for (const { name, by } of superseded.filter(({ isRevised }) => isRevised)) {
    const revised = laid.find((file) => file.name === name);
    if (revised) revised.supersededBy = laid.find((file) => file !== revised && file.hash === by?.hash)?.name;
  }
  addAttachments(board, task, laid);
  const { logo } = brandOf(board, task.chatId);
  const drawable = logo
    ? [{ file: { ...logo, name: `logo${posix.extname(safeName(logo.name))}` }, text: "its logo" }]
    : [];
  for (const { file, text } of [...filesOf(board, task.chatId), ...drawable])
    place(laid, file, inputsFolderOf(task) + REMEMBERED_FOLDER, { isWork: false, note: text }, "input");
  return laid;
}

/** The files of a task's version that it passed on or revised from a parent that has been redone since. */
function supersededIn(
  board: Board,
  versionId: number,
  inputs: RunInputs,
): { name: string; by: StoredFile | undefined; isRevised: boolean }[] {
  const given = asCarried(board, parentVersionsOf(board, versionId));
  const current = asCarried(board, inputs.parents);
  return getVersion(board, versionId).files.flatMap((file) => {
    const old = given.find(({ name }) => name === file.name);
    if (!old || current.some(({ hash }) => hash === old.hash)) return [];
    return { name: file.name, by: current.find(({ name }) => name === file.name), isRevised: file.hash !== old.hash };
  });
}

/** These versions' files, under the names that they have in a task that carries them. */
function asCarried(board: Board, versionIds: number[]): LaidFile[] {
  const laid: LaidFile[] = [];
  for (const { id, taskId, files } of versionIds.map((one) => getVersion(board, one)))
    for (const file of files) place(laid, file, "", { isWork: true, versionId: id }, taskRef(taskId));
  return laid;
}

/** An author who is sent back goes on from what people saw, with whatever was mended in a step that carried it. */
function asLastSeen(board: Board, version: Version): StoredFile[] {
  const carrier = carrierOf(board, version);
  if (!carrier) return version.files;
  const given = asCarried(board, parentVersionsOf(board, carrier.id));
  const carried = given.filter(({ versionId }) => versionId === version.id);
  const seen = asLastSeen(board, carrier);
  const brought = seen.filter(
    (file) => !given.some(({ name }) => stem(name) === stem(file.name)) && isFromPerson(board, carrier.taskId, file),
  );
  const files = version.files.flatMap((file) => {
    const carriedAs = carried.find(({ original }) => original === file.name)?.name ?? file.name;
    const same = seen.find(({ name }) => name === carriedAs);
    if (same) return { ...same, name: file.name };
    // A person's 正文.docx has taken the place of 正文.md.
    const successors = seen.filter(({ name }) => stem(name) === stem(carriedAs));
    if (successors.length > 0) return successors;
    // The person may also have renamed it, as in 正文-改.docx.
    const renamed = brought.filter(({ name }) => isPicture(name) === isPicture(file.name));
    return renamed.length > 0 ? renamed : file;
  });
  return [...new Map(files.map((file) => [file.name, file])).values()];
}

/** Whether the file first came into this task's work with a person's own version. */
function isFromPerson(board: Board, taskId: number, file: StoredFile): boolean {
  const first = versionsOf(board, taskId).find(({ files }) => files.some(({ name }) => name === file.name));
  return first?.isVerbatim === true;
}

function stem(name: string): string {
  return name.slice(0, name.length - posix.extname(name).length);
}

/** Adds the attachments that `laid` lacks, and returns them. */
export function addAttachments(
  board: Board,
  task: Task,
  laid: LaidFile[],
  exists?: (name: string) => boolean,
): LaidFile[] {
  const missing = attachmentsFor(board, task).filter(({ id }) => !laid.some(({ attachmentId }) => attachmentId === id));
  return missing.map((file) =>
    place(
      laid,
      file,
      inputsFolderOf(task),
      { isWork: false, attachmentId: file.id, source: file.source },
      "input",
      exists,
    ),
  );
}

/** A task has what the earlier steps of its request worked from, and what people gave the agent that split it off. */
function attachmentsFor(board: Board, task: Task): Attachment[] {
  const { madeBy } = task.options;
  const steps = new Set([task, ...ancestorsOf(board, [task.id])].map(({ id }) => id));
  const own = attachmentsOfRequest(board, task.requestId).filter(({ taskId }) => taskId === null || steps.has(taskId));
  const all = [...(madeBy ? attachmentsFor(board, getTask(board, madeBy)) : []), ...own];
  return [...new Map(all.map((file) => [file.id, file])).values()].sort((a, b) => a.id - b.id);
}

function place(
  laid: LaidFile[],
  file: StoredFile,
  folder: string,
  source: Source,
  hint: string,
  exists?: (name: string) => boolean,
): LaidFile {
  const { files, folders, lowerCased } = indexOf(laid);
  const wanted = folder + file.name;
  const twin = files.get(wanted)?.hash === file.hash ? files.get(wanted) : undefined;
  // One parent's file may have the name of another's folder, and many disks ignore case.
  const isShadowed = foldersOf(wanted).some((above) => files.has(above));
  const isTaken = (candidate: string): boolean =>
    exists?.(candidate) || lowerCased.has(candidate.toLowerCase()) || folders.has(candidate);
  const name = twin?.name ?? freeName(folder + (isShadowed ? `${hint}/` : "") + file.name, isTaken, hint);
  const placed = {
    name,
    original: file.name,
    hash: file.hash,
    size: file.size,
    ...source,
    isWork: twin?.isWork ?? source.isWork,
  };
  if (!twin || source.attachmentId !== undefined) laid.push(placed);
  return placed;
}

interface Index {
  /** How many of the list's files it covers. */
  count: number;
  files: Map<string, LaidFile>;
  folders: Set<string>;
  lowerCased: Set<string>;
}

const indexes = new WeakMap<LaidFile[], Index>();

/** The names in a list that only ever grows, so that placing a file does not search all those before it. */
function indexOf(laid: LaidFile[]): Index {
  const index: Index = indexes.get(laid) ?? { count: 0, files: new Map(), folders: new Set(), lowerCased: new Set() };
  indexes.set(laid, index);
  for (const file of laid.slice(index.count)) {
    if (!index.files.has(file.name)) index.files.set(file.name, file);
    index.lowerCased.add(file.name.toLowerCase());
    for (const folder of foldersOf(file.name)) index.folders.add(folder);
  }
  index.count = laid.length;
  return index;
}

/** `a/b/c.md` gives `a` and `a/b`. */
function foldersOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}
