import { oneLine } from "../../base/text/shorten.ts";
import { formatTime } from "../../base/time.ts";
import { taskRef } from "../../board/ids.ts";
import { columnOf } from "../../board/reports/listing.ts";
import { currentVersion, deliverables } from "../../board/review/versions.ts";
import { type Comment, commentsOf } from "../../board/tasks/comments.ts";
import { childrenOf, parentsOf } from "../../board/tasks/graph.ts";
import type { Status, Task } from "../../board/tasks/tasks.ts";
import { countWaitingTodos, waitingTodos } from "../../board/todos/todos.ts";
import type { ChatText } from "../chat-text.ts";
import { describeUnsent, failedOfRequest } from "../outbound/unsent.ts";
import { chatLink } from "../web-links.ts";
import { type Card, card, type Element, footnote, linkButton, markdown, rule } from "./elements.ts";
import { coloured, escapeMarkdown } from "./escape.ts";
import { stateLine, taskLine } from "./live.ts";
import { fitPlain } from "./markdown.ts";
import { fileList, section, titleOf } from "./parts.ts";
import { linesByOwner } from "./todos.ts";

const COMMENTS_SHOWN = 8;
const UNSENT_SHOWN = 5;
const TODOS_SHOWN = 40;
const COMMENT_BYTES = 1500;
const BODY_BYTES = 4000;
/** What needs a person comes first. */
const COLUMNS: [Status, shown: number][] = [
  ["blocked", 6],
  ["review", 8],
  ["running", 6],
  ["ready", 4],
  ["todo", 4],
  ["scheduled", 3],
  ["triage", 3],
  ["done", 3],
];

export function taskCard(chatText: ChatText, task: Task): Card {
  const { board } = chatText;
  const version = currentVersion(board, task);
  const files = version ? deliverables(version) : [];
  const comments = commentsOf(board, task.id);
  const related = (label: "show.parents" | "show.children", tasks: Task[]): string[] =>
    tasks.length > 0 ? [chatText.rich(label, { tasks: tasks.slice(0, 30).map(({ id }) => taskRef(id)) })] : [];
  const facts = [
    stateLine(chatText, task),
    `${chatText.rich("show.assignee")}${chatText.who(task.assignee)}`,
    ...related("show.parents", parentsOf(board, task.id)),
    ...related("show.children", childrenOf(board, task.id)),
  ];
  const unsent = failedOfRequest(board, task.requestId)
    .slice(-UNSENT_SHOWN)
    .map((row) => escapeMarkdown(`${describeUnsent(board, chatText.locale, row)} · ${oneLine(row.error ?? "", 80)}`));
  const title = titleOf({ ref: taskRef(task.id), title: task.title });
  const subtitle = chatText.text(task.isTodo && task.status === "ready" ? "todo.title" : `status.${task.status}`);
  return card({ title, subtitle, colour: "wathet" }, [
    markdown(facts.join("\n")),
    task.body !== "" &&
      section(chatText.text("show.request"), fitPlain(task.body, { bytes: BODY_BYTES, tables: 0 }).markdown),
    files.length > 0 && fileList(chatText, files),
    unsent.length > 0 &&
      section(
        chatText.text("show.unsent"),
        [...unsent, chatText.rich("send.retry", { ref: taskRef(task.id) })].join("\n"),
      ),
    comments.length > 0 && rule(),
    comments.length > COMMENTS_SHOWN &&
      footnote(chatText.text("show.earlier", { count: comments.length - COMMENTS_SHOWN })),
    ...comments.slice(-COMMENTS_SHOWN).map((comment) => commentElement(chatText, comment)),
  ]);
}

function commentElement(chatText: ChatText, comment: Comment): Element {
  const time = formatTime(comment.createdAt, chatText.services.config.timezone).slice(5);
  const head = `${chatText.who(comment.author)} ${coloured("grey", `${chatText.rich(`comment.${comment.kind}`)} · ${escapeMarkdown(time)}`)}`;
  const body = fitPlain(oneLine(comment.body, 400), { bytes: COMMENT_BYTES, tables: 0 }).markdown;
  return markdown(body ? `${head}\n${body}` : head);
}

export function boardCard(chatText: ChatText, chatId: string): Card {
  const { board } = chatText;
  const listed = (label: string, lines: string[], count: number): Element[] =>
    count === 0 ? [] : [section(`${label} · ${count}`, [...lines, ...(count > lines.length ? ["…"] : [])].join("\n"))];
  const todos = linesByOwner(chatText, waitingTodos(board, chatId, TODOS_SHOWN));
  const waiting = countWaitingTodos(board, chatId);
  if (waiting > TODOS_SHOWN) todos.push(chatText.rich("todo.more", { count: waiting - TODOS_SHOWN }));
  const sections = [
    ...(waiting > 0 ? [section(`${chatText.text("status.todos")} · ${waiting}`, todos.join("\n"))] : []),
    ...COLUMNS.flatMap(([status, shown]) => {
      const { tasks, count } = columnOf(board, chatId, status, shown);
      return listed(
        chatText.text(`status.${status}`),
        tasks.map((task) => taskLine(chatText, task)),
        count,
      );
    }),
  ];
  const link = chatLink(chatText.services, chatId, chatText.board.now());
  return card({ title: chatText.text("board.title"), colour: "wathet" }, [
    ...sections,
    link !== undefined && linkButton(chatText.text("web.open"), link),
    sections.length === 0 ? markdown(chatText.rich("board.empty")) : footnote(chatText.text("board.hint")),
  ]);
}
