import { oneLine } from "../../base/text/shorten.ts";
import { formatTime } from "../../base/time.ts";
import { taskRef } from "../../board/ids.ts";
import { COUNT_CAP, columnOf } from "../../board/reports/listing.ts";
import { currentVersion, deliverables } from "../../board/review/versions.ts";
import { type Comment, commentsOf } from "../../board/tasks/comments.ts";
import { childrenOf, parentsOf } from "../../board/tasks/graph.ts";
import type { Status, Task } from "../../board/tasks/tasks.ts";
import type { Voice } from "../chat-text.ts";
import { describeUnsent, failedOfRequest } from "../outbound/unsent.ts";
import { chatLink } from "../web-links.ts";
import { type Card, card, type Element, footnote, linkButton, markdown, rule } from "./elements.ts";
import { coloured, escapeMarkdown } from "./escape.ts";
import { ICONS, taskLine } from "./live.ts";
import { fitPlain } from "./markdown.ts";
import { fileList, section, titleOf } from "./parts.ts";

const COMMENTS_SHOWN = 8;
const UNSENT_SHOWN = 5;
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

export function taskCard(voice: Voice, task: Task): Card {
  const { board } = voice;
  const { key, params } = voice.stateOf(task);
  const version = currentVersion(board, task);
  const files = version ? deliverables(version) : [];
  const comments = commentsOf(board, task.id);
  const related = (label: "show.parents" | "show.children", tasks: Task[]): string[] =>
    tasks.length > 0 ? [voice.rich(label, { tasks: tasks.slice(0, 30).map(({ id }) => taskRef(id)) })] : [];
  const facts = [
    `${ICONS[task.status]} ${voice.rich(key, params)}`,
    `${voice.rich("show.assignee")}${voice.who(task.assignee)}`,
    ...related("show.parents", parentsOf(board, task.id)),
    ...related("show.children", childrenOf(board, task.id)),
  ];
  const unsent = failedOfRequest(board, task.requestId)
    .slice(-UNSENT_SHOWN)
    .map((row) => escapeMarkdown(`${describeUnsent(board, voice.locale, row)} · ${oneLine(row.error ?? "", 80)}`));
  const title = titleOf({ ref: taskRef(task.id), title: task.title });
  return card({ title, subtitle: voice.text(`status.${task.status}`), colour: "wathet" }, [
    markdown(facts.join("\n")),
    task.body !== "" &&
      section(voice.text("show.request"), fitPlain(task.body, { bytes: BODY_BYTES, tables: 0 }).markdown),
    files.length > 0 && fileList(voice, files),
    unsent.length > 0 &&
      section(voice.text("show.unsent"), [...unsent, voice.rich("send.retry", { ref: taskRef(task.id) })].join("\n")),
    comments.length > 0 && rule(),
    comments.length > COMMENTS_SHOWN &&
      footnote(voice.text("show.earlier", { count: comments.length - COMMENTS_SHOWN })),
    ...comments.slice(-COMMENTS_SHOWN).map((comment) => commentElement(voice, comment)),
  ]);
}

function commentElement(voice: Voice, comment: Comment): Element {
  const time = formatTime(comment.createdAt, voice.services.config.timezone).slice(5);
  const head = `${voice.who(comment.author)} ${coloured("grey", `${voice.rich(`comment.${comment.kind}`)} · ${escapeMarkdown(time)}`)}`;
  const body = fitPlain(oneLine(comment.body, 400), { bytes: COMMENT_BYTES, tables: 0 }).markdown;
  return markdown(body ? `${head}\n${body}` : head);
}

export function boardCard(voice: Voice, chatId: string): Card {
  const sections = COLUMNS.flatMap(([status, shown]) => {
    const { tasks, count } = columnOf(voice.board, chatId, status, shown);
    if (count === 0) return [];
    const label = `${voice.text(`status.${status}`)} · ${count}${count === COUNT_CAP ? "+" : ""}`;
    const lines = tasks.map((task) => taskLine(voice, task));
    return section(label, [...lines, ...(count > shown ? ["…"] : [])].join("\n"));
  });
  const link = chatLink(voice.services, chatId, voice.board.now());
  return card({ title: voice.text("board.title"), colour: "wathet" }, [
    ...sections,
    link !== undefined && linkButton(voice.text("web.open"), link),
    sections.length === 0 ? markdown(voice.rich("board.empty")) : footnote(voice.text("board.hint")),
  ]);
}
