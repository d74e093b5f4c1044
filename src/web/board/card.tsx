import type { JSX } from "hono/jsx/jsx-runtime";
import { planRef, taskRef } from "../../board/ids.ts";
import { planOf } from "../../board/requests.ts";
import { isAbandoned, type Task } from "../../board/tasks/tasks.ts";
import { needsPerson } from "../../board/tasks/wait-reasons.ts";
import { waitingFor } from "../../board/tasks/waiting.ts";
import { failedOfRequest } from "../../chat/outbound/unsent.ts";
import { redactedWait, redactionFor } from "../task/redaction.ts";
import { planPath, taskPath, type Viewer } from "../viewer.ts";
import { Due } from "./due.tsx";

/** `idPrefix` tells apart a card that is on the page a second time. */
export function Card({ viewer, task, idPrefix = "" }: { viewer: Viewer; task: Task; idPrefix?: string }): JSX.Element {
  const { board } = viewer.runtime;
  const ref = taskRef(task.id);
  const plan = planOf(board, task.requestId);
  const planTitle = plan && viewer.hide.prose(plan.title);
  const wait = waitingFor(board, task);
  // Only these two quote an error or a model.
  const isQuoting = wait?.kind === "blocked" || wait?.kind === "hold";
  const phrase = isQuoting ? redactedWait(viewer, task, redactionFor(viewer, [task])) : viewer.waiting(task);
  const { since } = task;
  const age = !wait ? "ago" : task.runId === null ? "waited" : "worked";
  const colour = needsPerson(wait) ? (task.status === "blocked" ? "red" : "orange") : undefined;
  // A plan's messages are about its result, so its earlier steps do not repeat the warning.
  const isUnheard =
    !isAbandoned(task) &&
    (task.isFinal || task.phase === "human_review") &&
    failedOfRequest(board, task.requestId).some((row) => viewer.maySee(row.chatId));
  return (
    <li id={`${idPrefix}card-${ref}`} class={wait ? "card" : "card closed"}>
      <a id={`${idPrefix}open-${ref}`} class="title" href={taskPath(task.id)}>
        <span class="ref">{ref}</span> {viewer.hide.prose(task.title)}
      </a>
      {phrase && (
        <p class="wait" data-ink={colour} data-paper={colour}>
          {phrase}
        </p>
      )}
      <Due viewer={viewer} task={task} />
      {isUnheard && (
        <p class="wait" data-ink="red" data-paper="red">
          {viewer.text("board_page.unsent", { ref: plan ? planRef(plan.id) : ref })}
        </p>
      )}
      <p class="facts">
        <span class="who">{viewer.who(task.assignee)}</span>
        {plan && (
          <a id={`${idPrefix}plan-of-${ref}`} href={planPath(plan.id)} title={planTitle}>
            {planRef(plan.id)} {planTitle}
          </a>
        )}
        <time datetime={new Date(since).toISOString()} title={viewer.time(since)}>
          {viewer.text(`board_page.${age}`, { span: viewer.span(board.now() - since) })}
        </time>
      </p>
    </li>
  );
}
