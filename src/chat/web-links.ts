import { createHmac, randomBytes } from "node:crypto";
import { secretsMatch } from "../base/secrets.ts";
import { DAY_MS } from "../base/time.ts";
import type { Board } from "../board/board.ts";
import type { Runtime } from "../runtime.ts";

export const BOARD_PATH = "/board";
export const LINK_SECRET = "web_secret";
const ALL_CHATS = "all";

/** What a link lets its holder see. */
export interface Grant {
  /** `null` for an admin, who sees every chat and may act. */
  chatId: string | null;
  expiresAt: number;
}

/** Voids every link given so far. */
export function renewSecret(board: Board): string {
  const secret = randomBytes(32).toString("hex");
  board.store.saveSetting(LINK_SECRET, secret);
  return secret;
}

export function sign(board: Board, text: string): string {
  const secret = board.store.setting<string>(LINK_SECRET) ?? renewSecret(board);
  return createHmac("sha256", secret).update(text).digest("base64url");
}

function isSigned(board: Board, text: string, signature: string): boolean {
  // With no secret no link was ever given, and a stranger's request must not cause a write.
  if (!board.store.setting(LINK_SECRET)) return false;
  return secretsMatch(signature, sign(board, text));
}

export function linkTo(board: Board, origin: string, { chatId, expiresAt }: Grant, ref?: string): string {
  const claim = `${chatId === null ? ALL_CHATS : `c${chatId}`}.${Math.floor(expiresAt / 1000)}`;
  return `${origin}${BOARD_PATH}?token=${claim}.${sign(board, claim)}${ref ? `&open=${ref}` : ""}`;
}

export function readToken(board: Board, token: string): Grant | undefined {
  const [, claim = "", chatId, seconds, signature = ""] = /^((?:all|c([\w-]+))\.(\d+))\.([\w-]+)$/.exec(token) ?? [];
  const expiresAt = Number(seconds) * 1000;
  return isSigned(board, claim, signature) && expiresAt > board.now()
    ? { chatId: chatId ?? null, expiresAt }
    : undefined;
}

/** The same link for the same `since`, so that drawing a card again changes nothing. */
export function chatLink({ board, config }: Runtime, chatId: string, since: number, ref?: string): string | undefined {
  const { public_url, link_days } = config.web;
  return public_url ? linkTo(board, public_url, { chatId, expiresAt: since + link_days * DAY_MS }, ref) : undefined;
}
