import type { JSX } from "hono/jsx/jsx-runtime";
import { oneLine } from "../../base/text/shorten.ts";
import { planRef, taskRef } from "../../board/ids.ts";
import { timelinesOf } from "../../board/reports/timeline.ts";
import { getRequest, type Plan } from "../../board/requests.ts";
import { budgetOf } from "../../board/runs/budgets.ts";
import { isFinished, isOpen, tasksOf } from "../../board/tasks/tasks.ts";
import { needsPerson, shownStatus } from "../../board/tasks/wait-reasons.ts";
import { waitingFor } from "../../board/tasks/waiting.ts";
import { Layout, StatusChip } from "../layout.tsx";
import { Section, spent, Tag, When } from "../task/parts.tsx";
import { redactedWait, redactionFor } from "../task/redaction.ts";
import { Words } from "../task/talk.tsx";
import { taskPath, type Viewer } from "../viewer.ts";
import { PlanGraph } from "./graph.tsx";
import { Timeline } from "./timeline.tsx";

const COLOURS = { draft: "grey", active: "blue", paused: "orange", done: "green", cancelled: "grey" };
const CURRENT_SHOWN = 6;
/** What needs a person comes first. */
const URGENCY = ["blocked", "review", "running", "ready", "scheduled"];

export function PlanPage({ viewer, plan }: { viewer: Viewer; plan: Plan }): JSX.Element {
  const { board } = viewer.runtime;
  const request = getRequest(board, plan.requestId);
  const tasks = tasksOf(board, request.id);
  const hide = redactionFor(viewer, tasks);
  const spans = timelinesOf(board, request.id);
  const spend = budgetOf(board, "request", { requestId: request.id, chatId: request.chatId });
  const current = URGENCY.flatMap((status) => tasks.filter((task) => task.status === status));
  if (current.length === 0 && plan.status === "active") current.push(...tasks.filter(isOpen));
  const isStuck = plan.status === "active" && tasks.some((task) => needsPerson(waitingFor(board, task)));
  const done = tasks.filter(isFinished).length;
  const title = hide.prose(plan.title);
  return (
    <Layout viewer={viewer} title={`${planRef(plan.id)} ${title}`} styles={["task", "work", "plan"]}>
      <div class="sheet">
        <header class="heading">
          <h1>
            <span class="muted">{planRef(plan.id)}</span> {title}
          </h1>
          <p class="byline">
            {isStuck ? (
              <Tag colour="orange">{viewer.text("live.needs_person")}</Tag>
            ) : (
              <Tag colour={COLOURS[plan.status]}>{viewer.text(`plan_page.status.${plan.status}`)}</Tag>
            )}
            <span>{viewer.text("plan_page.progress", { done, count: tasks.length })}</span>
            {spend.tokens > 0 && <span>{spent(viewer, spend)}</span>}
            {plan.pace && <span>{plan.pace.phrase}</span>}
            {request.requester && <span>{viewer.who(request.requester)}</span>}
            <When viewer={viewer} at={request.createdAt} />
          </p>
        </header>
        {plan.blocker && (
          <p id="blocker" class="standing" data-paper="red">
            {hide.log(plan.blocker.text)}
          </p>
        )}
        {plan.goal !== plan.title && (
          <Section id="goal" title={viewer.text("plan_page.goal")}>
            <Words viewer={viewer} text={hide.prose(plan.goal)} />
          </Section>
        )}
        {current.length > 0 && (
          <Section id="now" title={viewer.text("plan_page.now")}>
            {current.slice(0, CURRENT_SHOWN).map((task) => (
              <p id={`now-${task.id}`} class="byline">
                <StatusChip viewer={viewer} status={shownStatus(board, task)} />
                <a href={taskPath(task.id)}>{`${taskRef(task.id)} ${oneLine(hide.prose(task.title), 16)}`}</a>
                <b>{redactedWait(viewer, task, hide)}</b>
                <span>{viewer.span(board.now() - task.since)}</span>
              </p>
            ))}
            {current.length > CURRENT_SHOWN && (
              <p class="muted">{viewer.text("task_page.more", { count: current.length - CURRENT_SHOWN })}</p>
            )}
          </Section>
        )}
        {tasks.length > 0 && (
          <>
            <Section id="graph" title={viewer.text("plan_page.graph")}>
              <PlanGraph viewer={viewer} tasks={tasks} hide={hide} />
            </Section>
            <Section id="timeline" title={viewer.text("plan_page.timeline")}>
              <Timeline viewer={viewer} tasks={tasks} hide={hide} spans={spans} />
            </Section>
          </>
        )}
      </div>
    </Layout>
  );
}
