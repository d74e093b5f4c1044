import type { MessageKey } from "../base/text/locale.ts";
import { fileSize, oneLine } from "../base/text/shorten.ts";
import { table } from "../base/text/table.ts";
import { formatTime } from "../base/time.ts";
import { WEB_ADMIN } from "../board/board.ts";
import { nameOf } from "../board/chats.ts";
import type { BoardEvent } from "../board/events.ts";
import { factsOf } from "../board/events.ts";
import { taskRef } from "../board/ids.ts";
import { archivedPaths } from "../board/review/archives.ts";
import { findDelivery } from "../board/review/deliveries.ts";
import { roundsHolding } from "../board/review/rounds.ts";
import { currentVersion } from "../board/review/versions.ts";
import { type Note, notesOf } from "../board/runs/mailbox.ts";
import { getRun, type Run } from "../board/runs/runs.ts";
import { commentsOf } from "../board/tasks/comments.ts";
import { childrenOf, parentsOf } from "../board/tasks/graph.ts";
import { getTask, type Task } from "../board/tasks/tasks.ts";
import { waitPhrase } from "../board/tasks/wait-phrase.ts";
import { waitingFor } from "../board/tasks/waiting.ts";
import { describeUnsent, failedOfRequest } from "../chat/outbound/unsent.ts";
import { dueText } from "../plans/due-dates.ts";
import type { VerbContext } from "./verb.ts";

// The board as plain text.

function person({ board, locale }: VerbContext, id: string): string {
  if (id === WEB_ADMIN.id) return locale.text("web.as_admin");
  return nameOf(board, id.replace(/^@/, "")) ?? id;
}

export function waitText(context: VerbContext, task: Task): string {
  const {
    board,
    locale,
    roles,
    config: { timezone: timeZone },
  } = context;
  const wait = waitingFor(board, task);
  if (!wait) return "";
  const phrase = waitPhrase(wait, {
    role: (id) => roles.displayName(id ?? "", locale.language),
    timeZone,
    language: locale.language,
  });
  const waiting = locale.say(phrase, { escape: (text) => text, person: (id) => person(context, id) });
  return [waiting, dueText(board, task, timeZone, locale)].filter(Boolean).join(" · ");
}

function assigneeText(context: VerbContext, task: Task): string {
  return task.assignee === null ? `(${context.locale.text("unassigned")})` : person(context, task.assignee);
}

/** Scripts and assistants read statuses too, so only a person in a chat gets them in its language. */
export function stateText({ actor, chat, locale }: VerbContext, state: string): string {
  const key = [`status.${state}`, `state.${state}`].find((one) => locale.has(one));
  return chat && actor.kind === "person" && key ? locale.text(key as MessageKey) : state;
}

export function taskTable(context: VerbContext, tasks: Task[]): string {
  if (tasks.length === 0) return context.locale.text("cli.no_tasks");
  return table(
    tasks.map((task) => [
      taskRef(task.id),
      stateText(context, task.status),
      assigneeText(context, task),
      oneLine(task.title, 40),
      waitText(context, task),
    ]),
  );
}

/** A task after a change: its status, and what it waits for now. */
export function stateLine(context: VerbContext, task: Task): string {
  return [taskRef(task.id), stateText(context, task.status), waitText(context, task)].filter(Boolean).join("  ");
}

export function eventLine({ config }: VerbContext, { createdAt, taskId, kind, actor, payload }: BoardEvent): string {
  const details = payload ? oneLine(JSON.stringify(payload), 200) : "";
  return [formatTime(createdAt, config.timezone), taskId && taskRef(taskId), kind, actor, details]
    .filter(Boolean)
    .join("  ");
}

/** An event in words, for someone watching the work; `undefined` for the many that are only bookkeeping. */
export function progressLine({ board, locale, roles }: VerbContext, event: BoardEvent): string | undefined {
  const { kind, taskId, runId } = event;
  const { reason, error } = factsOf(event);
  const key = `progress.${kind}`;
  if (taskId === null || !locale.has(key)) return undefined;
  const role = roles.displayName((runId && getRun(board, runId).role) || "", locale.language);
  const detail = oneLine(String(reason ?? error ?? ""), 200);
  return `${taskRef(taskId)}  ${locale.text(key, { role, detail, title: oneLine(getTask(board, taskId).title, 40) })}`;
}

export function runTable(context: VerbContext, runs: Run[]): string {
  return table(
    runs.map((run) => [
      `#${run.id}`,
      formatTime(run.startedAt, context.config.timezone),
      run.role ?? "",
      stateText(context, run.outcome ?? "running"),
      oneLine(run.error ?? run.summary ?? "", 80),
    ]),
  );
}

export function taskDetails(context: VerbContext, task: Task, runs: Run[]): string {
  const {
    board,
    locale,
    home,
    config: { timezone: timeZone },
  } = context;
  const refs = (tasks: Task[]): string => tasks.map(({ id }) => taskRef(id)).join(", ");
  const facts: [MessageKey, string][] = [
    ["cli.status", [stateText(context, task.status), waitText(context, task)].filter(Boolean).join(" · ")],
    ["cli.assignee", assigneeText(context, task)],
    ["cli.priority", String(task.priority)],
    ["cli.chat", task.chatId ?? ""],
    ["cli.parents", refs(parentsOf(board, task.id))],
    ["cli.children", refs(childrenOf(board, task.id))],
    ["cli.created", `${formatTime(task.createdAt, timeZone)} · ${person(context, task.createdBy)}`],
  ];
  const files = currentVersion(board, task)?.files ?? [];
  const rounds = roundsHolding(board, task.id).map((round) => {
    const delivery = findDelivery(board, round.id);
    return [
      `v${round.number}`,
      stateText(context, round.state),
      stateText(context, delivery?.state ?? ""),
      delivery?.error ?? "",
    ];
  });
  const comments = commentsOf(board, task.id).map(({ createdAt, author, kind, body }) => {
    const head = `${formatTime(createdAt, timeZone)} ${person(context, author)} · ${locale.text(`comment.${kind}`)}`;
    return body ? `${head}\n${indent(body)}` : head;
  });
  const sections: [MessageKey, string][] = [
    ["cli.body", task.body],
    ["cli.acceptance", task.acceptance],
    ["cli.files", table(files.map(({ name, size }) => [name, fileSize(size)]))],
    [
      "cli.archived",
      context.chat
        ? ""
        : archivedPaths(board, task.id)
            .map((path) => `${home.files}/${path}`)
            .join("\n"),
    ],
    ["cli.rounds", table(rounds)],
    [
      "show.unsent",
      table(failedOfRequest(board, task.requestId).map((row) => [describeUnsent(board, locale, row), row.error ?? ""])),
    ],
    ["cli.comments", comments.join("\n")],
    // The mailbox never reaches a group.
    ["cli.mailbox", context.chat ? "" : notesOf(board, task.id).map(noteText).join("\n")],
    ["cli.edits", runs.flatMap(({ isReview, metadata }) => (isReview && metadata?.edits) || []).join("")],
    ["cli.runs", runTable(context, runs)],
  ];
  return [
    `${taskRef(task.id)}  ${task.title}\n${indent(table(facts.filter(([, value]) => value).map(([key, value]) => [locale.text(key), value])))}`,
    ...sections.filter(([, text]) => text).map(([key, text]) => `${locale.text(key)}\n${indent(text)}`),
  ].join("\n\n");
}

function noteText({ fromRole, fromTask, toRole, toTask, body }: Note): string {
  return `${fromRole} ${taskRef(fromTask)} → ${[toRole, toTask && taskRef(toTask)].filter(Boolean).join(" ")}\n${indent(body)}`;
}

function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}
