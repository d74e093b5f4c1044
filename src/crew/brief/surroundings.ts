import { posix } from "node:path";
import { oneLine } from "../../base/text/shorten.ts";
import { formatMoment } from "../../base/time.ts";
import type { Board } from "../../board/board.ts";
import { PLANNER, REVIEWER } from "../../board/board.ts";
import { recentDeliveries, type SentFile, sentFiles } from "../../board/chat-files.ts";
import { getChat, nameOf } from "../../board/chats.ts";
import { personAssigned } from "../../board/ids.ts";
import { getRequest } from "../../board/requests.ts";
import { filesForChat } from "../../board/review/forms.ts";
import { roundHeading } from "../../board/review/rounds.ts";
import { attachmentsOfRequest } from "../../board/tasks/attachments.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import { waitingTodos } from "../../board/todos/todos.ts";
import { showMoment } from "../../calendar/index.ts";
import { TALK_INPUT } from "../../config/flows.ts";
import type { Role } from "../../config/roles.ts";
import { abilityOf } from "../../config/tool-names.ts";
import type { Runtime } from "../../runtime.ts";
import type { StoredFile } from "../../store/files.ts";
import type { LaidFile } from "../workspace/layout.ts";

// What every brief says of the chat around the task, and of the crew.

const FILES_NAMED = 5;
const DELIVERIES_NAMED = 4;
const TODOS_LISTED = 20;

export type Section = [title: string, lines: string[]];

export function speakerName(board: Board, personId: string): string {
  return nameOf(board, personId) ?? "a person in the chat";
}

export function shelfSection({ board, config }: Runtime, task: Task, laid: readonly LaidFile[]): Section {
  const title = "Lately in this chat, and not in your folder: take_input brings one, if the request means it";
  if (task.chatId === null) return [title, []];
  const when = (time: number): string => formatMoment(time, config.timezone);
  const held = new Set(laid.map(({ hash }) => hash));
  const isHeld = (files: StoredFile[]): boolean => files.length > 0 && files.every(({ hash }) => held.has(hash));
  const given = attachmentsOfRequest(board, task.requestId).filter(({ hash, source }) => held.has(hash) && !source);
  // A picture gains its extension when it is downloaded.
  const isInFolder = ({ name, createdAt }: SentFile): boolean =>
    given.some((file) => [file.name, posix.parse(file.name).name].includes(name) && createdAt <= file.createdAt);
  const files = sentFiles(board, task.chatId, FILES_NAMED)
    .filter((file) => !isInFolder(file))
    .map(({ name, sender, createdAt }) => `- ${name}: sent by ${speakerName(board, sender)}, ${when(createdAt)}`);
  const deliveries = recentDeliveries(board, task.chatId, DELIVERIES_NAMED)
    .filter((round) => round.requestId !== task.requestId && !isHeld(filesForChat(round)))
    .map((round) => {
      const { ref, title: name } = roundHeading(board, round);
      const names = oneLine(round.files.map((file) => file.name).join(", "), 200);
      return `- ${ref} ${oneLine(name, 40)}: delivered ${when(round.closedAt ?? round.openedAt)}, as ${names}`;
    });
  return [title, [...files, ...deliveries]];
}

export function openTodos({ board }: Runtime, { chatId }: Task): Task[] {
  return chatId === null ? [] : waitingTodos(board, chatId, TODOS_LISTED);
}

/** Only for work on the talk, such as minutes, where the same to-dos come up again. */
export function todoSection(runtime: Runtime, task: Task, laid: readonly LaidFile[]): Section {
  const { board, config } = runtime;
  const line = ({ assignee, title, deadline }: Task): string =>
    `- ${speakerName(board, personAssigned(assignee) ?? "")} | ${oneLine(title, 60)} | ${deadline ? showMoment(deadline, config.timezone, "en") : "no date"}`;
  return [
    "To-dos already open here. If you list one again, keep its words, so that it is not made twice",
    laid.some(({ source }) => source === TALK_INPUT) ? openTodos(runtime, task).map(line) : [],
  ];
}

/** From the tools that each role has and that are set up, so that nobody promises a file that cannot be made. */
export function crewSection({ roles }: Runtime, isSetUp: (tool: string) => boolean, readerId: string | null): Section {
  const abilities = (role: Role, known: readonly string[] = []): string =>
    role.runner === "builtin"
      ? role.tools
          .filter((tool) => isSetUp(tool) && !known.includes(tool))
          .map(abilityOf)
          .filter(Boolean)
          .join(", ")
      : "whatever its own program can";
  const crew = roles.all.filter(({ id }) => id !== PLANNER);
  const limits = "Nothing else can be made, and nothing can be sent or published outside this chat";
  if (readerId === PLANNER) {
    const line = (role: Role): string =>
      `- ${role.id} (${role.names.join(", ")}): ${role.description} Can do: ${abilities(role) || "words alone"}.`;
    return [`The crew. ${limits}`, crew.map(line)];
  }
  // An author sees its own tools, so it is told only what the others add.
  const own = crew.find(({ id }) => id === readerId)?.tools;
  const others = crew.filter(({ id }) => id !== readerId && id !== REVIEWER);
  return [
    `The crew, and what each adds to your tools. ${limits}`,
    others.map((role) => [`- ${role.id}`, abilities(role, own)].filter(Boolean).join(": ")),
  ];
}

export function speakerLine(board: Board, task: Task): string {
  const person = task.kind === "planner" ? task.createdBy : getRequest(board, task.requestId).requester;
  const name = person && nameOf(board, person);
  if (task.chatId === null || !name) return "";
  return `(${task.kind === "planner" ? "Said" : "Asked for"} by ${name}, in ${getChat(board, task.chatId).isDirect ? "a direct" : "a group"} chat.)`;
}
