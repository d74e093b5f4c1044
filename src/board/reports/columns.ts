import { type Board, REVIEWER } from "../board.ts";
import type { Chat } from "../chats.ts";
import type { Plan } from "../requests.ts";
import { STATUSES, type Status, type Task } from "../tasks/tasks.ts";

// Pages of the board. Each read is bounded, so that a look costs the same however large the board is.

/** A column's count stops here. */
const MOST_COUNTED = 100;
/** No index serves a role or a word, so one page looks through this many tasks of its column and says where it stopped. */
export const MOST_SEARCHED = 2000;
const MOST_PLANS = 50;
const MOST_CHATS = 200;

export interface ColumnFilter {
  /** `null` for every chat. */
  chatId: string | null;
  requestId?: number;
  role?: string;
  /** Each must be in the title or the brief. */
  words?: string[];
}

export interface Column {
  status: Status;
  /** Newest first. */
  tasks: Task[];
  /** From this page on, as far as was counted. */
  count: number;
  /** Counting or searching stopped before the column's end. */
  isPartial: boolean;
  /** The `before` of the next page, if there is one. */
  next?: number;
}

type Clause = [sql: string, ...params: (string | number)[]];

export function readColumn(
  board: Board,
  filter: ColumnFilter,
  status: Status,
  size: number,
  before: number = Number.MAX_SAFE_INTEGER,
): Column {
  const [rows, ...scope] = rowsOf(filter, status);
  const tests = testsOf(filter);
  const edge = `SELECT id ${rows} ORDER BY id DESC LIMIT 1 OFFSET ${MOST_SEARCHED}`;
  const unsearched = tests.length > 0 ? board.store.value<number>(edge, ...scope, 0, before) : undefined;
  const ids = board.store.values<number>(
    `SELECT id ${rows} ${tests.map(([sql]) => `AND ${sql}`).join(" ")} ORDER BY id DESC LIMIT ${MOST_COUNTED + 1}`,
    ...[...scope, unsearched ?? 0, before, ...tests.flatMap(([, ...params]) => params)],
  );
  const shown = "SELECT * FROM tasks WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC";
  return {
    status,
    tasks: board.store.all(shown, JSON.stringify(ids.slice(0, size))),
    count: Math.min(ids.length, MOST_COUNTED),
    isPartial: ids.length > MOST_COUNTED || unsearched !== undefined,
    next: ids.length > size ? ids[size - 1] : unsearched && unsearched + 1,
  };
}

/** It takes two more params: the ids that its rows lie between. */
function rowsOf({ chatId, requestId }: ColumnFilter, status: Status): Clause {
  const index = requestId !== undefined ? "request" : chatId !== null ? "chat" : "status";
  const keys = Object.entries({ status, chat_id: chatId, request_id: requestId }).filter(
    (entry): entry is [string, string | number] => (entry[1] ?? null) !== null,
  );
  const where = keys.map(([name]) => `${name} = ?`).join(" AND ");
  return [
    `FROM tasks INDEXED BY tasks_by_${index} WHERE ${where} AND id > ? AND id < ?`,
    ...keys.map(([, value]) => value),
  ];
}

function testsOf({ role, words = [] }: ColumnFilter): Clause[] {
  const tests = words.map((word): Clause => {
    const pattern = `%${word.replace(/[\\%_]/g, "\\$&")}%`;
    return ["(title LIKE ? ESCAPE '\\' OR body LIKE ? ESCAPE '\\')", pattern, pattern];
  });
  // A task that the reviewer is checking is still assigned to its author.
  const checking = role === REVIEWER ? "OR (status = 'review' AND phase = 'agent_review')" : "";
  return role ? [[`(assignee = ? ${checking})`, role], ...tests] : tests;
}

/** The plans of each column's newest tasks: those under way first, then the newest. */
export function recentPlans(board: Board, chatId: string | null): Pick<Plan, "id" | "title">[] {
  const requests = STATUSES.flatMap((status) => {
    const [rows, ...scope] = rowsOf({ chatId }, status);
    const sql = `SELECT request_id ${rows} ORDER BY id DESC LIMIT ${MOST_COUNTED}`;
    return board.store.values<number>(sql, ...scope, 0, Number.MAX_SAFE_INTEGER);
  });
  return board.store.all(
    `SELECT id, title FROM plans WHERE request_id IN (SELECT value FROM json_each(?))
     ORDER BY status IN ('done', 'cancelled'), id DESC LIMIT ${MOST_PLANS}`,
    JSON.stringify(requests),
  );
}

/** Groups first. */
export function chatsWithTasks(board: Board): Chat[] {
  return board.store.all(
    `SELECT * FROM chats WHERE EXISTS (SELECT 1 FROM tasks WHERE chat_id = chats.id)
     ORDER BY is_direct, id LIMIT ${MOST_CHATS}`,
  );
}
