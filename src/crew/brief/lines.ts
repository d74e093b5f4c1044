import { fileSize, shorten } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { WEB_ADMIN } from "../../board/board.ts";
import { nameOf } from "../../board/chats.ts";
import { personAssigned, taskRef } from "../../board/ids.ts";
import { lastVerdictOnVersion } from "../../board/review/rounds.ts";
import { getVersion, taskIdOfVersion } from "../../board/review/versions.ts";
import type { Note } from "../../board/runs/mailbox.ts";
import { type Comment, commentsOf } from "../../board/tasks/comments.ts";
import { getTask, type Task } from "../../board/tasks/tasks.ts";
import type { LaidFile } from "../workspace/layout.ts";

// How one thing on the board is put to an agent, in its brief or as news during a run.

const COMMENT_CHARS = 4000;
const ADDITIONS_SHOWN = 10;
export const HANDOFF_CHARS = 8000;

export function noteLine({ fromRole, fromTask, body }: Note): string {
  return `- ${fromRole} on ${taskRef(fromTask)}: ${shorten(body, COMMENT_CHARS)}`;
}

export function commentLine(board: Board, comment: Comment, limit: number = COMMENT_CHARS): string {
  const other = comment.author === WEB_ADMIN.id ? "an admin" : comment.author;
  const author = comment.authorKind === "person" ? (nameOf(board, comment.author) ?? "a person in the chat") : other;
  return `- ${author} (${comment.kind}): ${shorten(comment.body, limit)}`;
}

export function handoff(board: Board, versionId: number): string {
  const version = getVersion(board, versionId);
  const source = getTask(board, version.taskId);
  const { taskId, summary, message, metadata, artifacts } = { ...version, ...source.options.handoff };
  const person = personAssigned(source.assignee);
  const opinion = lastVerdictOnVersion(board, versionId)?.reason;
  return [
    `### ${taskRef(taskId)} ${source.title} (${person ? (nameOf(board, person) ?? "a person") : (source.assignee ?? "unassigned")})`,
    shorten(summary, HANDOFF_CHARS),
    opinion && `The reviewer's opinion: ${shorten(opinion, HANDOFF_CHARS)}`,
    message && `Delivery message: ${shorten(message, HANDOFF_CHARS)}`,
    artifacts && `To be delivered: ${artifacts.join(", ")}`,
    metadata && `Metadata: ${shorten(JSON.stringify(metadata), HANDOFF_CHARS)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** A task's own terms, with what people have added to them. */
export function askedOf(board: Board, task: Task): string {
  const added = commentsOf(board, task.id).filter(
    ({ kind, authorKind }) => authorKind !== "agent" && (kind === "note" || kind === "answer"),
  );
  return [
    `### ${taskRef(task.id)} ${task.title}`,
    shorten(task.body, HANDOFF_CHARS),
    task.acceptance && `Acceptance criteria: ${shorten(task.acceptance, HANDOFF_CHARS)}`,
    ...added.slice(-ADDITIONS_SHOWN).map((comment) => commentLine(board, comment)),
  ]
    .filter(Boolean)
    .join("\n");
}

export function fileLine(board: Board, task: Task, file: LaidFile, isReview: boolean): string {
  const fromTask = file.versionId && taskIdOfVersion(board, file.versionId);
  let origin = fromTask ? `from ${taskRef(fromTask)}` : originOfInput(file);
  const isCarried = file.versionId !== undefined && fromTask !== task.id;
  if (file.isWork && isReview) origin = "under review";
  else if (file.isWork && isCarried) origin += ", handed in with your own work";
  else if (file.isWork) origin = "your last version, handed in again unless you delete it";
  if (file.supersededBy)
    origin = `your last version, now out of date: write it again under this name, from the new ${file.supersededBy}`;
  if (file.note !== undefined)
    origin = `kept by this chat for all its work, to use where it fits${file.note && `: ${file.note}`}`;
  return `- ${file.name} (${fileSize(file.size)}, ${origin})`;
}

function originOfInput({ source }: LaidFile): string {
  if (!source) return "attached by a person";
  return source === "chat" ? "the chat's recent talk" : `made by the crew for ${source}, given as an input`;
}
