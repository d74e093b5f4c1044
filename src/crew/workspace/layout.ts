import { posix } from "node:path";
import { attachmentsOf } from "../../board/attachments.ts";
import { basisOf } from "../../board/basis.ts";
import { type Board, REVIEWER } from "../../board/board.ts";
import { taskRef } from "../../board/ids.ts";
import type { RunInputs } from "../../board/runs.ts";
import type { Task } from "../../board/tasks.ts";
import { getVersion, type Version, verbatimInReview } from "../../board/versions.ts";
import { filesOf } from "../../memory/files.ts";
import { freeName } from "../../store/file-names.ts";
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
  /** Set on a file that the chat has had remembered: what was said of it, which may be nothing. */
  note?: string;
}

type Source = Pick<LaidFile, "isWork" | "versionId" | "attachmentId" | "note">;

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
  const basis = carries(task) ? own.flatMap((id) => basisOf(board, id)) : [];
  const outdated = asCarried(board, basis).filter(({ versionId }) => !inputs.parents.includes(versionId as number));
  const fresh = inputs.parents.filter((id) => !basis.includes(id));
  const redone = asCarried(board, fresh);
  const isOutdated = ({ name }: StoredFile): boolean =>
    outdated.some(
      (old) => old.name === name || (stem(old.name) === stem(name) && redone.some((one) => one.name === name)),
    );
  for (const versionId of [...own, ...fresh]) {
    const version = getVersion(board, versionId);
    const isOwn = versionId === inputs.own;
    for (const file of isOwn ? asLastSeen(board, version) : version.files) {
      if (isOwn && isOutdated(file)) continue;
      const folder = isOwn && file.name !== patchName(task) && !version.isVerbatim ? "" : inputsFolderOf(task);
      place(laid, file, folder, { isWork: gatesParents || isOwn || carries(task), versionId }, taskRef(version.taskId));
    }
  }
  addAttachments(board, task, laid);
  for (const { file, text } of filesOf(board, task.chatId))
    place(laid, file, inputsFolderOf(task) + REMEMBERED_FOLDER, { isWork: false, note: text }, "input");
  return laid;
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
  const carried = asCarried(board, basisOf(board, carrier.id)).filter(({ versionId }) => versionId === version.id);
  const seen = asLastSeen(board, carrier);
  const files = version.files.flatMap((file) => {
    const carriedAs = carried.find(({ original }) => original === file.name)?.name ?? file.name;
    const same = seen.find(({ name }) => name === carriedAs);
    if (same) return { ...same, name: file.name };
    // A person's 正文.docx has taken the place of 正文.md.
    const successors = seen.filter(({ name }) => stem(name) === stem(carriedAs));
    return successors.length > 0 ? successors : file;
  });
  return [...new Map(files.map((file) => [file.name, file])).values()];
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
  const missing = attachmentsOf(board, task).filter(({ id }) => !laid.some(({ attachmentId }) => attachmentId === id));
  return missing.map((file) =>
    place(laid, file, inputsFolderOf(task), { isWork: false, attachmentId: file.id }, "input", exists),
  );
}

function place(
  laid: LaidFile[],
  file: StoredFile,
  folder: string,
  source: Source,
  hint: string,
  exists?: (name: string) => boolean,
): LaidFile {
  const twin = laid.find(({ name, hash }) => name === folder + file.name && hash === file.hash);
  // One parent's file may have the name of another's folder, and many disks ignore case.
  const isShadowed = laid.some(({ name }) => `${folder}${file.name}`.startsWith(`${name}/`));
  const isTaken = (candidate: string): boolean =>
    exists?.(candidate) ||
    laid.some(({ name }) => name.toLowerCase() === candidate.toLowerCase() || name.startsWith(`${candidate}/`));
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
