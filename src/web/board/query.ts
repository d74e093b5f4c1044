import { findChat } from "../../board/chats.ts";
import type { Plan } from "../../board/requests.ts";
import { STATUSES, type Status } from "../../board/tasks/tasks.ts";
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
  status?: Status;
  before?: number;
}

/** A chat's link cannot choose: it gets its own chat. */
export function chosenChat(viewer: Viewer): string | null {
  if (!viewer.isAdmin) return viewer.grant.chatId;
  const id = viewer.url.searchParams.get("chat") || null;
  if (id !== null && !findChat(viewer.runtime.board, id)) throw new NotFound();
  return id;
}

export function readQuery(viewer: Viewer): BoardQuery {
  const given = (name: string): string | undefined => viewer.url.searchParams.get(name) || undefined;
  const [plan, before] = [given("plan"), given("before")];
  const status = STATUSES.find((known) => known === given("status"));
  if (given("status") !== status || (before && !(status && /^\d{1,15}$/.test(before)))) throw new NotFound();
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
    before: before ? Number(before) : undefined,
  };
}

/** This page's address, with some params changed. `undefined` takes one away. */
export function addressWith({ url }: Viewer, changes: Record<string, string | number | undefined>): string {
  const all = Object.entries({ ...Object.fromEntries(url.searchParams), ...changes });
  const query = String(new URLSearchParams(all.filter(([, value]) => value) as [string, string][]));
  return url.pathname + (query && `?${query}`);
}
