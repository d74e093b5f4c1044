import type { JSX } from "hono/jsx/jsx-runtime";
import { oneLine } from "../../base/text/shorten.ts";
import { parsePlanRef, planRef } from "../../board/ids.ts";
import { plansAbout } from "../../board/reports/columns.ts";
import { findPlan, getRequest } from "../../board/requests.ts";
import { findTaskCalled } from "../../board/tasks/tasks.ts";
import { shownStatus } from "../../board/tasks/wait-reasons.ts";
import { StatusChip } from "../layout.tsx";
import { planPath, type Viewer } from "../viewer.ts";
import { Card } from "./card.tsx";
import type { BoardQuery } from "./query.ts";

const PLANS_SHOWN = 6;

/** What a search finds apart from the columns, however old: the task or plan of that id, and plans by name or goal. */
export function Found({ viewer, query }: { viewer: Viewer; query: BoardQuery }): JSX.Element | null {
  const { board } = viewer.runtime;
  const { search, words, chatId } = query;
  if (!search || query.before) return null;
  const task = findTaskCalled(board, search);
  if (task && viewer.maySee(task.chatId)) {
    return (
      <section id="named" class="named">
        <StatusChip viewer={viewer} status={shownStatus(board, task)} />
        <ul>
          <Card viewer={viewer} task={task} idPrefix="named-" />
        </ul>
      </section>
    );
  }
  const named = findPlan(board, parsePlanRef(search) ?? 0);
  const isNamed = named && viewer.maySee(getRequest(board, named.requestId).chatId);
  const plans = isNamed ? [named] : plansAbout(board, chatId, words, PLANS_SHOWN + 1);
  if (plans.length === 0) return null;
  return (
    <section id="named" class="column">
      <h2>{viewer.text("board_page.plan")}</h2>
      <ul>
        {plans.slice(0, PLANS_SHOWN).map(({ id, title, goal, status }) => (
          <li class="card">
            <a class="title" href={planPath(id)}>
              <span class="ref">{planRef(id)}</span> {viewer.hide.prose(title)}
            </a>
            {goal !== title && <p class="wait">{oneLine(viewer.hide.prose(goal), 80)}</p>}
            <p class="facts">{viewer.text(`plan_page.status.${status}`)}</p>
          </li>
        ))}
      </ul>
      {plans.length > PLANS_SHOWN && <p class="note">{viewer.text("board_page.more_plans", { count: PLANS_SHOWN })}</p>}
    </section>
  );
}
