import type { Context } from "hono";
import { getCookie } from "hono/cookie";
import type { Board } from "../board/board.ts";
import { parsePlanRef, parseTaskRef } from "../board/ids.ts";
import { findPlan, getRequest } from "../board/requests.ts";
import { findTask } from "../board/tasks/tasks.ts";
import { type Grant, readToken } from "../chat/web-links.ts";

// A browser keeps a cookie for each chat whose link it has opened, and every address says which chat it is about.
// So tabs of different chats stay apart.

const COOKIE = "larkcrew_board";

export interface Access {
  token: string;
  grant: Grant;
  /** The chat in view. `null` for an admin's view of every chat, or of work that has none. */
  chatId: string | null;
}

export const cookieFor = ({ chatId }: Grant): string => (chatId === null ? COOKIE : `${COOKIE}_${chatId}`);

export function accessOf(c: Context, board: Board): Access | undefined {
  const held = Object.entries(getCookie(c)).flatMap(([name, token]) => {
    const grant = name.startsWith(COOKIE) ? readToken(board, token) : undefined;
    return grant ? { token, grant } : [];
  });
  if (held.length === 0) return undefined;
  const asked = c.req.query("chat") || null;
  const wanted = asked ?? chatOfPage(board, c.req.path);
  const linkOf = (chatId: string | null): (typeof held)[number] | undefined =>
    held.findLast(({ grant }) => grant.chatId === chatId);
  // Another chat's task gets the answer of one that does not exist, so any link will do for it.
  const link = linkOf(null) ?? linkOf(wanted) ?? (asked === null ? held.at(-1) : undefined);
  return link && { ...link, chatId: link.grant.chatId ?? wanted };
}

function chatOfPage(board: Board, path: string): string | null {
  const [, , kind, ref = ""] = path.split("/");
  if (kind === "task") return findTask(board, parseTaskRef(ref) ?? 0)?.chatId ?? null;
  const plan = kind === "plan" ? findPlan(board, parsePlanRef(ref) ?? 0) : undefined;
  return plan ? getRequest(board, plan.requestId).chatId : null;
}
