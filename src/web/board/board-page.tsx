import type { JSX } from "hono/jsx/jsx-runtime";
import type { Board } from "../../board/board.ts";
import type { ColumnFilter, Place } from "../../board/reports/columns.ts";
import { type Column, MOST_SEARCHED, readColumn } from "../../board/reports/columns.ts";
import { type ShownStatus, shownStatus } from "../../board/tasks/wait-reasons.ts";
import { Layout, STATUS_COLOURS } from "../layout.tsx";
import { Undelivered } from "../unsent.tsx";
import type { Viewer } from "../viewer.ts";
import { Card } from "./card.tsx";
import { Filters } from "./filters.tsx";
import { Found } from "./found.tsx";
import { addressWith, type BoardQuery, placeText, readQuery } from "./query.ts";

/** Columns that share a strip of the page. What people must act on is first, which on a phone is the top. */
const LANES: ShownStatus[][] = [
  ["blocked", "review", "todos"],
  ["running", "ready"],
  ["todo", "scheduled", "triage"],
  ["done", "cancelled", "archived"],
];
const PREVIEW: Partial<Record<ShownStatus, number>> = {
  blocked: 8,
  review: 8,
  todos: 8,
  running: 8,
  cancelled: 2,
  archived: 2,
};
const USUAL_PREVIEW = 5;
const PAGE = 30;
const MOST_STUCK = 200;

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
  const named = Found({ viewer, query });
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
      <Undelivered viewer={viewer} chatId={query.chatId} />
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

/** Reads columns, with the running tasks that need a person moved to the first page of the blocked ones. */
function columnReader(
  board: Board,
  filter: ColumnFilter,
): (status: ShownStatus, size: number, before?: Place) => Column {
  const stuck = readColumn(board, filter, "running", MOST_STUCK).tasks.filter(
    (task) => shownStatus(board, task) === "blocked",
  );
  return (status, size, before) => {
    const column = readColumn(board, filter, status, size, before);
    const { tasks, count } = column;
    if (status === "blocked" && !before)
      return { ...column, tasks: [...stuck, ...tasks].sort((a, b) => a.since - b.since), count: count + stuck.length };
    if (status !== "running") return column;
    const going = tasks.filter(({ id }) => !stuck.some((task) => task.id === id));
    return { ...column, tasks: going, count: Math.max(count - stuck.length, going.length) };
  };
}

const hasAny = ({ count, isPartial }: Column): boolean => count > 0 || isPartial;
const countOf = ({ count, isPartial }: Column): string => `${count}${isPartial ? "+" : ""}`;

function Tabs({ viewer, query, columns }: Props & { columns: Column[] }): JSX.Element {
  const link = (status?: ShownStatus): Record<string, string | undefined> => ({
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
  const { status, tasks, next, isCut } = column;
  // From the whole board, "more" opens the column at its top. Only a search that has shown all it found goes on.
  const onward = addressWith(viewer, { status, before: next && (query.status || isCut) ? placeText(next) : undefined });
  const label = isCut ? "search_older" : query.status ? "older" : "more";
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
      {isCut && <p class="note">{viewer.text("board_page.searched", { count: MOST_SEARCHED })}</p>}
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
