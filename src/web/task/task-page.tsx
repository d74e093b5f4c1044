import type { JSX } from "hono/jsx/jsx-runtime";
import { planRef, taskRef } from "../../board/ids.ts";
import { planOf } from "../../board/requests.ts";
import { spendOfTask } from "../../board/runs/budgets.ts";
import { attachmentsOf } from "../../board/tasks/attachments.ts";
import { childrenOf, parentsOf } from "../../board/tasks/graph.ts";
import { isAbandoned, isFinished, isOpen, type Task, tasksOf } from "../../board/tasks/tasks.ts";
import { shownStatus } from "../../board/tasks/wait-reasons.ts";
import { describeUnsent, failedOfRequest } from "../../chat/outbound/unsent.ts";
import { dueText } from "../../plans/due-dates.ts";
import { ActionForm } from "../actions.tsx";
import { Layout, STATUS_COLOURS, StatusChip } from "../layout.tsx";
import { Resend } from "../unsent.tsx";
import { planPath, taskPath, type Viewer } from "../viewer.ts";
import { Files } from "./files.tsx";
import { actorName, type Scene, Section, spent, When } from "./parts.tsx";
import { redactedWait, redactionFor } from "./redaction.ts";
import { Runs } from "./runs.tsx";
import { Comments, Mailbox, Words } from "./talk.tsx";
import { Trail } from "./trail.tsx";
import { Versions } from "./versions.tsx";

export function TaskPage({ viewer, task }: { viewer: Viewer; task: Task }): JSX.Element {
  const scene = { viewer, task, hide: redactionFor(viewer, [task]) };
  const plan = planOf(viewer.runtime.board, task.requestId);
  const title = scene.hide.prose(task.title);
  return (
    <Layout viewer={viewer} title={`${taskRef(task.id)} ${title}`} styles={["task", "work"]}>
      <div class="sheet">
        <header class="heading">
          {plan && (
            <p class="crumbs">
              <a href={planPath(plan.id)}>{`${planRef(plan.id)} ${scene.hide.prose(plan.title)}`}</a>
            </p>
          )}
          <h1>
            <span class="muted">{taskRef(task.id)}</span> {title}
          </h1>
        </header>
        <Standing {...scene} />
        <Unsent {...scene} />
        <div class="halves">
          <div class="stack">
            <Brief {...scene} />
            <Versions {...scene} />
            <Comments {...scene} />
            <Runs {...scene} />
          </div>
          <div class="stack">
            <Facts {...scene} />
            <Mailbox {...scene} />
            <Trail {...scene} />
          </div>
        </div>
      </div>
    </Layout>
  );
}

function Standing({ viewer, task, hide }: Scene): JSX.Element {
  const { board } = viewer.runtime;
  const [ref, waiting] = [taskRef(task.id), redactedWait(viewer, task, hide)];
  const status = shownStatus(board, task);
  const took = viewer.span(task.since - task.createdAt);
  const closed = viewer.text(isFinished(task) ? "task_page.took" : "task_page.abandoned", { span: took });
  return (
    <section id="standing" class="standing" data-paper={STATUS_COLOURS[status]}>
      <StatusChip viewer={viewer} status={status} />
      <p>
        <b>{waiting || closed}</b>
        <span class="muted">
          <When viewer={viewer} at={task.since} />
          {isOpen(task) && viewer.text("task_page.since", { span: viewer.span(board.now() - task.since) })}
        </span>
      </p>
      {(task.block || isAbandoned(task)) && (
        <ActionForm viewer={viewer} action="retry" target={ref}>
          {task.block && (
            <input
              id="retry-note"
              class="field"
              name="text"
              data-draft={`retry ${ref}`}
              aria-label={viewer.text("task_page.retry_hint")}
              placeholder={viewer.text("task_page.retry_hint")}
            />
          )}
          <button type="submit" class="button primary">
            {viewer.text("task_page.retry")}
          </button>
        </ActionForm>
      )}
      {viewer.isAdmin && isOpen(task) && (
        <details id="cancel" class="confirm">
          <summary class="button">{viewer.text("task_page.cancel")}</summary>
          <ActionForm viewer={viewer} action="cancel" target={ref}>
            <p>
              {viewer.text(
                tasksOf(board, task.requestId).length > 1 ? "task_page.cancel_step" : "task_page.cancel_ask",
                { ref },
              )}
            </p>
            <button type="submit" class="button danger">
              {viewer.text("task_page.cancel_yes", { ref })}
            </button>
          </ActionForm>
        </details>
      )}
    </section>
  );
}

function Unsent({ viewer, task, hide }: Scene): JSX.Element | null {
  const { board } = viewer.runtime;
  const rows = failedOfRequest(board, task.requestId).filter((row) => viewer.maySee(row.chatId));
  if (rows.length === 0) return null;
  return (
    <Section id="unsent" title={viewer.text("show.unsent")}>
      {rows.map((row) => (
        <div id={`unsent-${row.id}`} class="unsent">
          <p>
            {hide.prose(describeUnsent(board, viewer.locale, row))}{" "}
            <span data-ink="red">{hide.log(row.error ?? "")}</span>
          </p>
          <Resend viewer={viewer} row={row} />
        </div>
      ))}
    </Section>
  );
}

function Brief(scene: Scene): JSX.Element | null {
  const { viewer, task, hide } = scene;
  const attachments = attachmentsOf(viewer.runtime.board, task);
  if (!task.body && !task.acceptance && attachments.length === 0) return null;
  return (
    <Section id="brief" title={viewer.text("task_page.brief")}>
      {task.body && <Words viewer={viewer} text={hide.prose(task.body)} />}
      {task.acceptance && (
        <div>
          <h3 class="label">{viewer.text("task_page.acceptance")}</h3>
          <Words viewer={viewer} text={hide.prose(task.acceptance)} />
        </div>
      )}
      {attachments.length > 0 && <Files {...scene} files={attachments} among={{ files: attachments }} unfolded={0} />}
    </Section>
  );
}

function Facts({ viewer, task, hide }: Scene): JSX.Element {
  const { board } = viewer.runtime;
  const spend = spendOfTask(board, task.id);
  const links = (tasks: Task[]): JSX.Element[] | false => {
    const seen = tasks.filter(({ chatId }) => viewer.maySee(chatId));
    const link = ({ id, title }: Task): JSX.Element => (
      <a href={taskPath(id)}>{`${taskRef(id)} ${hide.prose(title)}`}</a>
    );
    return seen.length > 0 && seen.map(link);
  };
  const facts = [
    ["assignee", viewer.who(task.assignee)],
    ["creator", [actorName(viewer, task.createdBy), " · ", <When viewer={viewer} at={task.createdAt} />]],
    ["due", dueText(board, task, viewer.runtime.config.timezone, viewer.locale)],
    ["priority", String(task.priority)],
    ["spend", spend.tokens > 0 && spent(viewer, spend)],
    ["parents", links(parentsOf(board, task.id))],
    ["children", links(childrenOf(board, task.id))],
  ] as const;
  return (
    <dl class="panel facts">
      {facts.map(([name, value]) => value && [<dt>{viewer.text(`task_page.${name}`)}</dt>, <dd>{value}</dd>])}
    </dl>
  );
}
