import { randomInt } from "node:crypto";
import { Refusal } from "../base/refusal.ts";
import { sha256 } from "../store/files.ts";
import type { Actor, Board } from "./board.ts";
import { getChat } from "./chats.ts";
import { logEvent } from "./events.ts";
import { getRequest, headingOf, type Request } from "./requests.ts";
import { applyReviewerChange } from "./review/reviewer-changes.ts";
import { reviewersOf } from "./review/stages.ts";

export function isAdmin(board: Board, personId: string): boolean {
  return board.admins.includes(personId) || board.store.value("SELECT 1 FROM admins WHERE id = ?", personId) === 1;
}

export function adminsOf(board: Board, appId: string): string[] {
  return [
    ...new Set([...board.admins, ...board.store.values<string>("SELECT id FROM admins WHERE app_id = ?", appId)]),
  ];
}

export function hasAdmin(board: Board, appId: string): boolean {
  return adminsOf(board, appId).length > 0;
}

export function standingOf(board: Board, actor: Actor, request: Request): "reviewer" | "overrules" | "none" {
  if (actor.kind === "host") return request.chatId ? "overrules" : "reviewer";
  if (actor.kind !== "person") return "none";
  const reviewers = reviewersOf(board, request);
  if (reviewers.length === 0 || reviewers.includes(actor.id)) return "reviewer";
  return isAdmin(board, actor.id) ? "overrules" : "none";
}

/** The one check behind replies, commands and buttons. */
export function checkMayJudge(board: Board, actor: Actor, requestId: number): { isOverrule: boolean } {
  const request = getRequest(board, requestId);
  const standing = standingOf(board, actor, request);
  if (standing === "none") {
    throw new Refusal("not_a_reviewer", { ref: headingOf(board, requestId).ref, people: reviewersOf(board, request) });
  }
  return { isOverrule: standing === "overrules" };
}

export function mayManage(board: Board, actor: Actor, requestId: number): boolean {
  if (actor.kind !== "person") return true;
  const request = getRequest(board, requestId);
  if (request.requester === actor.id || standingOf(board, actor, request) !== "none") return true;
  return request.chatId !== null && getChat(board, request.chatId).stages.flat().includes(actor.id);
}

export function checkMayManage(board: Board, actor: Actor, requestId: number): void {
  if (!mayManage(board, actor, requestId))
    throw new Refusal("may_not_manage", { ref: headingOf(board, requestId).ref });
}

/** For what a person made in a chat outside any request: a schedule or a rule. `hasOtherRight` is asked last. */
export function checkMayManageOwn(
  board: Board,
  actor: Actor,
  chatId: string,
  owner: string | null,
  ref: string,
  hasOtherRight?: () => boolean,
): void {
  if (actor.kind !== "person" || actor.id === owner || isAdmin(board, actor.id)) return;
  if (!getChat(board, chatId).stages.flat().includes(actor.id) && !hasOtherRight?.())
    throw new Refusal(hasOtherRight ? "may_not_manage_own" : "may_not_manage", { ref });
}

export interface ReviewSettings {
  stages?: string[][];
  isReviewOff: boolean;
}

/** `confirmedOwner` is asked only when needed, and must answer with what Feishu says now. */
export function checkMayChangeReview(board: Board, actor: Actor, confirmedOwner: () => string | undefined): void {
  if (actor.kind !== "host" && !isAdmin(board, actor.id) && confirmedOwner() !== actor.id)
    throw new Refusal("owner_or_admin_only");
}

/** Anyone may close the chat's talk to the crew. Opening a group's takes its owner or an admin. */
export function switchHistory(
  board: Board,
  actor: Actor,
  chatId: string,
  isOn: boolean,
  confirmedOwner: () => string | undefined,
): void {
  board.store.transaction(() => {
    const mayOpen = (): boolean =>
      getChat(board, chatId).isDirect || isAdmin(board, actor.id) || confirmedOwner() === actor.id;
    if (isOn && !mayOpen()) throw new Refusal("history_owner_only");
    board.store.update("chats", chatId, { history: isOn ? "on" : "off" });
    if (!isOn) board.store.run("DELETE FROM chat_files WHERE chat_id = ?", chatId);
    logEvent(board, actor, "history_switched", {}, { chat_id: chatId, is_on: isOn });
  });
}

export function changeReviewSettings(
  board: Board,
  actor: Actor,
  chatId: string,
  settings: ReviewSettings,
  confirmedOwner: () => string | undefined,
): void {
  board.store.transaction(() => {
    checkMayChangeReview(board, actor, confirmedOwner);
    const everyone = settings.stages?.flat() ?? [];
    const twice = everyone.filter((id, at) => everyone.indexOf(id) !== at);
    if (twice.length > 0) throw new Refusal("reviewer_in_two_stages", { people: twice });
    board.store.update("chats", chatId, { stages_json: settings.stages, is_review_off: settings.isReviewOff });
    logEvent(board, actor, "reviewers_changed", {}, { chat_id: chatId, ...settings });
    applyReviewerChange(board, chatId);
  });
}

// No 0, 1, I or O: the code is read off a terminal and typed on a phone.
const CODE_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const CODE_SETTING = "admin_code_hashes";
const CODES_KEPT = 5;

/** The last few codes stay valid until one is used, so that starting the server does not void the one that set-up printed. */
export function issueAdminCode(board: Board): string {
  const code = Array.from({ length: 10 }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join("");
  board.store.saveSetting(CODE_SETTING, [...unusedCodes(board), sha256(code)].slice(-CODES_KEPT));
  return code;
}

function unusedCodes(board: Board): string[] {
  return board.store.setting(CODE_SETTING) ?? [];
}

export function enrolAdmin(board: Board, actor: Actor, appId: string, code: string): void {
  board.store.transaction(() => {
    const typed = code.normalize("NFKC").replace(/[\s-]/g, "").toUpperCase();
    if (!unusedCodes(board).includes(sha256(typed))) throw new Refusal("wrong_admin_code");
    board.store.saveSetting(CODE_SETTING, []);
    board.store.run("INSERT OR REPLACE INTO admins VALUES (?, ?, ?)", actor.id, appId, board.now());
    logEvent(board, actor, "admin_enrolled", {});
  });
}
