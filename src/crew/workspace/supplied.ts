import type { Board } from "../../board/board.ts";
import { beganAsAttachment, rendersOf } from "../../board/review/renders.ts";
import { versionsOf } from "../../board/review/versions.ts";
import { ancestorsOf } from "../../board/tasks/graph.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import type { LaidFile } from "./layout.ts";

const OFFICE = /\.(docx|pptx|xlsx)$/i;

/** The names of the laid files that people supplied, as they came or as the crew has edited them since. */
export function suppliedAmong(board: Board, task: Task, laid: readonly LaidFile[]): string[] {
  const isGiven = ({ attachmentId, source, note }: LaidFile): boolean =>
    (attachmentId !== undefined && !source) || note !== undefined;
  const theirs = new Set([
    ...laid.flatMap(({ attachmentId, source, original }) => (attachmentId !== undefined && !source ? original : [])),
    ...[task, ...ancestorsOf(board, [task.id])].flatMap(({ id }) => inOwnVersions(board, id)),
  ]);
  const isEdited = (file: LaidFile): boolean =>
    (theirs.has(file.original) || (OFFICE.test(file.name) && beganAsAttachment(board, file.hash))) &&
    rendersOf(board, [file]).length === 0;
  return laid.filter((file) => isGiven(file) || isEdited(file)).map(({ name }) => name);
}

/** What people's own versions of a task's work brought, without the crew's files that they left in it. */
function inOwnVersions(board: Board, taskId: number): string[] {
  const seen = new Set<string>();
  return versionsOf(board, taskId).flatMap(({ files, isVerbatim }) => {
    const brought = isVerbatim ? files.filter(({ hash }) => !seen.has(hash)) : [];
    for (const { hash } of files) seen.add(hash);
    return brought.map(({ name }) => name);
  });
}
