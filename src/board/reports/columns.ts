import { type Board, REVIEWER } from "../board.ts";
import type { Chat } from "../chats.ts";
import { inChat } from "../chats.ts";
import type { Plan } from "../requests.ts";
import { getTask, STATUSES, type Task } from "../tasks/tasks.ts";
import { OPEN_STATUSES } from "../tasks/transitions.ts";
import type { ShownStatus } from "../tasks/wait-reasons.ts";
import { countShown } from "./listing.ts";

// Pages of the board. Each read of a column is bounded, so that a look costs the same however large the board is.

/** No index serves a role or a word, so one page looks through this many tasks of its column and says where it stopped. */
export const MOST_SEARCHED = 2000;
const MOST_PLANS = 50;
/** How many of a column's newest tasks lend their plans to the list of recent ones. */
const RECENT_TASKS = 100;
const MOST_CHATS = 200;

export interface ColumnFilter {
  /** `null` for every chat. */
  chatId: string | null;
  requestId?: number;
  role?: string;
  /** Each must be in the title or the brief. */
  words?: string[];
}

/** A task's place in its column. */
export type Place = Pick<Task, "since" | "id">;

export interface Column {
  status: ShownStatus;
  /** Open ones by the longest wait, closed ones by the latest. */
  tasks: Task[];
  /** All that match. Those that had to be searched for are counted from this page on. */
  count: number;
  /** The search stopped before the column's end, so there may be more than `count`. */
  isPartial: boolean;
  /** The search stopped before it had filled this page. */
  isCut: boolean;
  /** What the next page comes after, if there is one. */
  next?: Place;
}

type Clause = [sql: string, ...params: (string | number)[]];

export function readColumn(
  board: Board,
  filter: ColumnFilter,
  status: ShownStatus,
  size: number,
  after?: Place,
): Column {
  const { chatId, requestId, role, words = [] } = filter;
  const isClosed = status !== "todos" && !OPEN_STATUSES.some((open) => open === status);
  const [order, onward, back] = isClosed ? ["since DESC, id DESC", "<", ">="] : ["since, id", ">", "<="];
  const index = requestId !== undefined ? "request" : chatId !== null ? "chat_wait" : "wait";
  const select = (clauses: Clause[], limit: number, offset: number = 0): Place[] =>
    board.store.all(
      `SELECT since, id FROM tasks INDEXED BY tasks_by_${index} WHERE kind = 'work' AND ${clauses.map(([sql]) => sql).join(" AND ")}
       ORDER BY ${order} LIMIT ? OFFSET ?`,
      ...clauses.flatMap(([, ...params]) => params),
      limit,
      offset,
    );
  const scope: Clause[] = [["status = ?", status === "todos" ? "ready" : status]];
  if (status === "ready" || status === "todos") scope.push(["is_todo = ?", Number(status === "todos")]);
  if (chatId !== null) scope.push(["chat_id = ?", chatId]);
  if (requestId !== undefined) scope.push(["request_id = ?", requestId]);
  if (after) scope.push([`(since, id) ${onward} (?, ?)`, after.since, after.id]);

  const tests = words.map((word) => containing(word, "title", "body"));
  // A task that the reviewer is checking is still assigned to its author.
  const isChecking = role === REVIEWER && status === "review";
  if (role) tests.unshift([`(assignee = ? ${isChecking ? "OR phase = 'agent_review'" : ""})`, role]);
  const isTallied = requestId === undefined && words.length === 0 && !isChecking;
  const tallied = isTallied ? countShown(board, status, chatId, role) : undefined;
  if (tallied === 0) return { status, tasks: [], count: 0, isPartial: false, isCut: false };

  const [last, unsearched] = tests.length > 0 ? select(scope, 2, MOST_SEARCHED - 1) : [];
  const edge = unsearched && last;
  if (edge) scope.push([`(since, id) ${back} (?, ?)`, edge.since, edge.id]);
  const found = select([...scope, ...tests], isTallied ? size + 1 : -1);
  const stop = found.length === tallied ? undefined : edge;
  return {
    status,
    tasks: found.slice(0, size).map(({ id }) => getTask(board, id)),
    count: tallied ?? found.length,
    isPartial: !isTallied && stop !== undefined,
    isCut: found.length <= size && stop !== undefined,
    next: found.length > size ? found[size - 1] : stop,
  };
}

function containing(word: string, one: string, other: string): Clause {
  const pattern = `%${word.replace(/[\\%_]/g, "\\$&")}%`;
  return [`(${one} LIKE ? ESCAPE '\\' OR ${other} LIKE ? ESCAPE '\\')`, pattern, pattern];
}

/** The newest plans that have each word in their name or their goal. It reads every plan, however old. */
export function plansAbout(board: Board, chatId: string | null, words: string[], limit: number): Plan[] {
  const tests = words.map((word) => containing(word, "title", "goal"));
  const sql = `SELECT plans.* FROM plans CROSS JOIN requests ON requests.id = request_id
    WHERE ${[...tests.map(([test]) => test), inChat(chatId)].join(" AND ")} ORDER BY plans.id DESC LIMIT ?`;
  return board.store.all(sql, ...tests.flatMap(([, ...params]) => params), chatId, limit);
}

/** The plans of each column's newest tasks: those under way first, then the newest. */
export function recentPlans(board: Board, chatId: string | null): Pick<Plan, "id" | "title">[] {
  const newest = `SELECT request_id FROM tasks INDEXED BY tasks_by_${chatId === null ? "status" : "chat"}
    WHERE status = ? AND ${inChat(chatId)} AND kind = 'work' ORDER BY id DESC LIMIT ${RECENT_TASKS}`;
  return board.store.all(
    `SELECT id, title FROM plans WHERE request_id IN (SELECT value FROM json_each(?))
     ORDER BY status IN ('done', 'cancelled'), id DESC LIMIT ${MOST_PLANS}`,
    JSON.stringify(STATUSES.flatMap((status) => board.store.values<number>(newest, status, chatId))),
  );
}

/** Groups first. */
export function chatsWithTasks(board: Board): Chat[] {
  return board.store.all(
    `SELECT * FROM chats WHERE EXISTS (SELECT 1 FROM tasks WHERE chat_id = chats.id)
     ORDER BY is_direct, id LIMIT ${MOST_CHATS}`,
  );
}
