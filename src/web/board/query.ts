import { findChat } from "../../board/chats.ts";
import { taskRef } from "../../board/ids.ts";
import type { Place } from "../../board/reports/columns.ts";
import type { Plan } from "../../board/requests.ts";
import { STATUSES } from "../../board/tasks/tasks.ts";
import type { ShownStatus } from "../../board/tasks/wait-reasons.ts";
import { NotFound, type Viewer } from "../viewer.ts";

export const LONGEST_SEARCH = 200;

/** What the board's address asks for. */
export interface BoardQuery {
  chatId: string | null;
  plan?: Plan;
  role?: string;
  search: string;
  words: string[];
  /** One column alone, a page at a time. */
  status?: ShownStatus;
  /** The place of the last task on the page before. */
  before?: Place;
}

export function chosenChat({ isAdmin, chatId, runtime }: Viewer): string | null {
  if (isAdmin && chatId !== null && !findChat(runtime.board, chatId)) throw new NotFound();
  return chatId;
}

export function readQuery(viewer: Viewer): BoardQuery {
  const given = (name: string): string | undefined => viewer.url.searchParams.get(name) || undefined;
  const [plan, before] = [given("plan"), given("before")];
  const status = [...STATUSES, "todos" as const].find((known) => known === given("status"));
  if (given("status") !== status || (before && !(status && /^\d{1,15}(\.\d{1,15})?$/.test(before))))
    throw new NotFound();
  const search = (given("q") ?? "")
    .replace(/\p{Cc}/gu, " ")
    .trim()
    .slice(0, LONGEST_SEARCH);
  return {
    chatId: chosenChat(viewer),
    plan: plan ? viewer.plan(plan) : undefined,
    role: given("role"),
    search,
    words: [...new Set(search.split(/\s+/).filter(Boolean))],
    status,
    before: before ? placeOf(viewer, before) : undefined,
  };
}

/** `12.1767225600000`. An id alone stands for where that task is now. */
function placeOf(viewer: Viewer, typed: string): Place {
  const [id = 0, since] = typed.split(".").map(Number);
  return { id, since: since ?? viewer.task(taskRef(id)).since };
}

export const placeText = ({ id, since }: Place): string => `${id}.${since}`;

/** This page's address, with some params changed. `undefined` takes one away. */
export function addressWith({ url }: Viewer, changes: Record<string, string | number | undefined>): string {
  const all = Object.entries({ ...Object.fromEntries(url.searchParams), ...changes });
  const query = String(new URLSearchParams(all.filter(([, value]) => value) as [string, string][]));
  return url.pathname + (query && `?${query}`);
}
