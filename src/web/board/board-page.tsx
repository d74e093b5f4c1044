import type { JSX } from "hono/jsx/jsx-runtime";
import type { Board } from "../../board/board.ts";
import { parsePlanRef, planRef } from "../../board/ids.ts";
import type { ColumnFilter } from "../../board/reports/columns.ts";
import { type Column, MOST_SEARCHED, readColumn } from "../../board/reports/columns.ts";
import { findPlan, getRequest } from "../../board/requests.ts";
import { findTaskCalled, type Status } from "../../board/tasks/tasks.ts";
import { shownStatus } from "../../board/tasks/wait-reasons.ts";
import { Layout, STATUS_COLOURS, StatusChip } from "../layout.tsx";
import { planPath, type Viewer } from "../viewer.ts";
import { Card } from "./card.tsx";
import { Filters } from "./filters.tsx";
import { addressWith, type BoardQuery, readQuery } from "./query.ts";

/** Columns that share a strip of the page. What people must act on is first, which on a phone is the top. */
const LANES: Status[][] = [
  ["blocked", "review"],
  ["running", "ready"],
  ["todo", "scheduled", "triage"],
  ["done", "cancelled", "archived"],
];
const PREVIEW: Partial<Record<Status, number>> = { blocked: 8, review: 8, running: 8, cancelled: 2, archived: 2 };
const USUAL_PREVIEW = 5;
const PAGE = 30;

interface Props {
  viewer: Viewer;
  query: BoardQuery;
}

export function BoardPage({ viewer }: { viewer: Viewer }): JSX.Element {
  const query = readQuery(viewer);
  const { status, before, plan, role, search } = query;
  const read = columnReader(viewer.runtime.board, { ...query, requestId: plan?.requestId });
  const lanes = LANES.map((lane) => lane.map((one) => read(one, PREVIEW[one] ?? USUAL_PREVIEW)));
  const filled = lanes.flat().filter(hasAny);
  const isFiltered = Boolean(plan || role || search);
  const named = Named({ viewer, query });
  return (
    <Layout viewer={viewer} title={viewer.text("web.board")} styles={["board"]}>
      <div id="heading" class="heading">
        <h1>{viewer.text("web.board")}</h1>
        {isFiltered && (
          <a id="clear" href={addressWith(viewer, { q: "", role: "", plan: "", before: "" })}>
            {viewer.text("board_page.clear")}
          </a>
        )}
        <Filters viewer={viewer} query={query} />
      </div>
      {named}
      {(filled.length > 0 || status) && <Tabs viewer={viewer} query={query} columns={filled} />}
      {status ? (
        <div id="page" class="page">
          <ColumnView viewer={viewer} query={query} column={read(status, PAGE, before)} />
        </div>
      ) : filled.length > 0 ? (
        <div id="lanes" class="lanes">
          {lanes.map((columns) => (
            <div class="lane">
              {columns.map((column) => (
                <ColumnView viewer={viewer} query={query} column={column} />
              ))}
            </div>
          ))}
        </div>
      ) : (
        !named && (
          <section id="nothing" class="notice">
            <h2>{viewer.text(isFiltered ? "board_page.no_match" : "board_page.empty")}</h2>
            <p>{viewer.text(isFiltered ? "board_page.no_match_advice" : "board_page.empty_advice")}</p>
          </section>
        )
      )}
    </Layout>
  );
}

/** Reads columns, with the running tasks that need a person moved to the head of the blocked ones. */
function columnReader(board: Board, filter: ColumnFilter): (status: Status, size: number, before?: number) => Column {
  const stuck = readColumn(board, filter, "running", Number.POSITIVE_INFINITY).tasks.filter(
    (task) => shownStatus(board, task) === "blocked",
  );
  return (status, size, before) => {
    const column = readColumn(board, filter, status, size, before);
    const { tasks, count } = column;
    if (status === "blocked" && !before) return { ...column, tasks: [...stuck, ...tasks], count: count + stuck.length };
    const gone = status === "running" ? stuck.map(({ id }) => id).filter((id) => !before || id < before) : [];
    return { ...column, tasks: tasks.filter(({ id }) => !gone.includes(id)), count: count - gone.length };
  };
}

const hasAny = ({ count, isPartial }: Column): boolean => count > 0 || isPartial;
const countOf = ({ count, isPartial }: Column): string => `${count}${isPartial ? "+" : ""}`;

/** The task or plan whose id was searched for, however old it is. */
function Named({ viewer, query: { search } }: Props): JSX.Element | null {
  const { board } = viewer.runtime;
  const task = search ? findTaskCalled(board, search) : undefined;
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
  const plan = findPlan(board, parsePlanRef(search) ?? 0);
  if (!plan || !viewer.maySee(getRequest(board, plan.requestId).chatId)) return null;
  return (
    <section id="named" class="named">
      <p class="card">
        <a class="title" href={planPath(plan.id)}>
          <span class="ref">{planRef(plan.id)}</span> {viewer.hide.prose(plan.title)}
        </a>
      </p>
    </section>
  );
}

function Tabs({ viewer, query, columns }: Props & { columns: Column[] }): JSX.Element {
  const link = (status?: Status): Record<string, string | undefined> => ({
    id: `tab-${status ?? "all"}`,
    href: addressWith(viewer, { status, before: undefined }),
    "aria-current": status === query.status ? "page" : undefined,
  });
  return (
    <nav id="statuses" class="statuses" aria-label={viewer.text("board_page.statuses")}>
      <a {...link()}>{viewer.text("board_page.all")}</a>
      {columns.map((column) => (
        <a {...link(column.status)}>
          <i class="dot" data-ink={STATUS_COLOURS[column.status]} />
          {viewer.text(`status.${column.status}`)} <b>{countOf(column)}</b>
        </a>
      ))}
    </nav>
  );
}

function ColumnView({ viewer, query, column }: Props & { column: Column }): JSX.Element {
  const { status, tasks, count, next } = column;
  const isSearchCut = next !== undefined && count === tasks.length;
  // From the whole board, "more" opens the column at its top. Only a search that has shown all it found goes on.
  const onward = addressWith(viewer, { status, before: query.status || isSearchCut ? next : undefined });
  const label = isSearchCut ? "search_older" : query.status ? "older" : "more";
  return (
    <section id={`column-${status}`} class={hasAny(column) ? "column" : "column empty"}>
      <h2>
        <i class="dot" data-ink={STATUS_COLOURS[status]} />
        {viewer.text(`status.${status}`)}
        {!query.before && <span class="count">{countOf(column)}</span>}
      </h2>
      {tasks.length > 0 && (
        <ul>
          {tasks.map((task) => (
            <Card viewer={viewer} task={task} />
          ))}
        </ul>
      )}
      {query.status && !hasAny(column) && <p class="note">{viewer.text("board_page.none_here")}</p>}
      {isSearchCut && <p class="note">{viewer.text("board_page.searched", { count: MOST_SEARCHED })}</p>}
      {(next || query.before) && (
        <div class="paging">
          {query.before && (
            <a id="newest" href={addressWith(viewer, { before: undefined })}>
              {viewer.text("board_page.newest")}
            </a>
          )}
          {next && (
            <a id={`more-${status}`} href={onward}>
              {viewer.text(`board_page.${label}`)}
            </a>
          )}
        </div>
      )}
    </section>
  );
}
