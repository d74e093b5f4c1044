import { meetChat } from "../../src/board/chats.ts";
import { type Round, roundsHolding } from "../../src/board/review/rounds.ts";
import { approveRun, completeRun } from "../../src/board/runs/complete.ts";
import { claimTask } from "../../src/board/runs/runs.ts";
import { createTask, type NewTask } from "../../src/board/tasks/create.ts";
import { linkTo } from "../../src/chat/web-links.ts";
import { locate, openRuntime } from "../../src/runtime.ts";
import { WebBoard } from "../../src/web/mount.ts";
import { AGENT, APP_ID, CHAT, CLAIM, REQUESTER, workOf } from "../board/open-board.ts";

export const OTHER = "oc_elsewhere";
export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** The web board over a real home with no crew at work, so that tasks stay where a test puts them. */
export async function openSite(home: string, env: Record<string, string> = {}) {
  const clock = { now: Date.parse("2026-03-20T12:00:00+08:00") };
  const runtime = await openRuntime(locate({ LARKCREW_HOME: home, ...env }, home), () => clock.now);
  const { board } = runtime;
  for (const id of [CHAT, OTHER]) meetChat(board, id, APP_ID);
  board.store.saveSetting("app_id", APP_ID);
  const { routes } = new WebBoard(runtime);
  const link = (chatId: string | null, origin = "") => linkTo(board, origin, { chatId, expiresAt: 4e12 });
  const visit = async (path: string, chatId: string | null = CHAT, init: RequestInit = {}) => {
    const cookie = `larkcrew_language=en; larkcrew_board=${link(chatId).split("token=")[1]}`;
    return routes.request(path, { ...init, headers: { cookie } });
  };
  const claim = (id: number) => claimTask(board, AGENT, id, CLAIM);
  return {
    runtime,
    board,
    clock,
    routes,
    link,
    visit,
    claim,
    html: async (path: string, chatId?: string | null) => (await visit(path, chatId)).text(),
    add: (title: string, draft: Partial<NewTask> = {}, chatId = CHAT) =>
      createTask(board, REQUESTER, { title, assignee: "writer", ...draft }, { chatId, requester: REQUESTER.id }).id,
    /** Takes a task as far as people's review, and returns its round. */
    submit(id: number) {
      completeRun(board, AGENT, claim(id).id, workOf(id, `写于 ${clock.now}`));
      approveRun(board, AGENT, claim(id).id, "通过", workOf(id, `写于 ${clock.now}`));
      return (roundsHolding(board, id).find(({ state }) => state === "open") as Round).id;
    },
  };
}

export const cardsIn = (html: string) => [...html.matchAll(/id="card-T(\d+)"/g)].map(([, id]) => Number(id));

/** The words of the section or card with this id. */
export function wordsOf(html: string, id: string) {
  const inner = new RegExp(`<(section|li) id="${id}".*?</\\1>`, "s").exec(html)?.[0] ?? "";
  return inner.replace(/<[^>]+>/g, " ").replace(/\s+/g, " ");
}
