import { Refusal } from "../base/refusal.ts";
import type { Board } from "./board.ts";
import { getChat } from "./chats.ts";
import { planRef, taskRef } from "./ids.ts";

/** What someone asked for: a plan, or a task outside any plan. It has one live card, review and delivery. */
export interface Request {
  id: number;
  chatId: string | null;
  requester: string | null;
  reviewers: string[];
  /** The chat message that asked, and its thread. */
  messageId: string | null;
  threadId: string | null;
  /** The schedule whose occurrence this is. */
  scheduleId: number | null;
  createdAt: number;
}

export type Origin = Partial<Omit<Request, "id" | "createdAt">>;

export interface Plan {
  id: number;
  requestId: number;
  title: string;
  goal: string;
  flow: string | null;
  status: "draft" | "active" | "paused" | "done" | "cancelled";
  revision: number;
  /** Set for a plan that moves by turns alone. The board does not read the recurrence. */
  pace: { phrase: string; recurrence: unknown } | null;
  nextTurnAt: number | null;
  revisedAt: number | null;
  blocker: PlanBlocker | null;
}

/** What stops a whole plan, and not one task: its folder is damaged. */
export interface PlanBlocker {
  kind: "folder";
  text: string;
}

export function insertRequest(board: Board, origin: Origin): Request {
  const chatReviewers = origin.chatId ? getChat(board, origin.chatId).stages.flat() : [];
  if (chatReviewers.length > 0 && origin.reviewers?.some((id) => !chatReviewers.includes(id))) {
    throw new Refusal("reviewer_not_in_chat_list", { people: chatReviewers });
  }
  const { chatId, requester, reviewers, messageId, threadId, scheduleId } = origin;
  const row = { chatId, requester, reviewers, messageId, threadId, scheduleId, createdAt: board.now() };
  return getRequest(board, board.store.insert("requests", row));
}

export function getRequest(board: Board, id: number): Request {
  return board.store.get<Request>("SELECT * FROM requests WHERE id = ?", id) as Request;
}

export function latestRequestId(board: Board): number | undefined {
  return board.store.value("SELECT max(id) FROM requests");
}

export function planOf(board: Board, requestId: number): Plan | undefined {
  return board.store.get("SELECT * FROM plans WHERE request_id = ?", requestId);
}

export interface Heading {
  ref: string;
  title: string;
}

/** The id and title by which people know a request. */
export function headingOf(board: Board, requestId: number): Heading {
  const plan = planOf(board, requestId);
  if (plan) return { ref: planRef(plan.id), title: plan.title };
  const sql = "SELECT id, kind, title FROM tasks WHERE request_id = ? ORDER BY kind = 'planner', id LIMIT 1";
  const task = board.store.get(sql, requestId) as { id: number; kind: string; title: string };
  // Until the planner has made work of it, a request is known only by its first words.
  return {
    ref: task.kind === "planner" ? `“${[...task.title].slice(0, 12).join("")}”` : taskRef(task.id),
    title: task.title,
  };
}

export function findPlan(board: Board, id: number): Plan | undefined {
  return board.store.get("SELECT * FROM plans WHERE id = ?", id);
}

/** The chat's requests made by that message, or in that thread. */
export function requestsStartedBy(
  board: Board,
  chatId: string,
  messageId: string | null,
  threadId: string | null,
): number[] {
  const sql = "SELECT id FROM requests WHERE (message_id = ? OR thread_id = ?) AND chat_id = ? ORDER BY id";
  return board.store.values(sql, messageId, threadId, chatId);
}

export function plansOf(board: Board, statuses?: Plan["status"][], chatId?: string, limit: number = -1): Plan[] {
  const conditions = [statuses && "status IN (SELECT value FROM json_each(?))", chatId && "chat_id = ?"].filter(
    Boolean,
  );
  const sql = `SELECT plans.* FROM plans CROSS JOIN requests ON requests.id = request_id
               WHERE ${conditions.join(" AND ") || "1"} ORDER BY plans.id LIMIT ?`;
  return board.store.all(sql, ...(statuses ? [JSON.stringify(statuses)] : []), ...(chatId ? [chatId] : []), limit);
}
