import { CHATS } from "./chats.ts";
import { COPIES } from "./copies.ts";
import { DOCUMENTS } from "./documents.ts";
import { EXPORTS } from "./exports.ts";
import type { Scope } from "./family.ts";
import { FILES } from "./files.ts";
import { MESSAGES } from "./messages.ts";

export const SCOPES: Scope[] = [MESSAGES, FILES, CHATS, DOCUMENTS, EXPORTS, COPIES].flatMap(({ scopes }) => scopes);
export const EVENTS: readonly string[] = ["im.message.receive_v1", "im.chat.member.bot.added_v1"];
export const CALLBACKS: readonly string[] = ["card.action.trigger"];

/** In the shape that both the console's batch import and `registerApp` take. */
export function recommendedScopes(): { scopes: { tenant: string[]; user: string[] } } {
  return { scopes: { tenant: SCOPES.map(({ name }) => name), user: [] } };
}
