import { z } from "zod";
import type { Bot } from "../../chat/message.ts";
import { MessengerError } from "../../chat/messenger.ts";
import { parseAnswer } from "../errors.ts";
import { idSchema } from "../events/decode.ts";
import { Calls, type Connection, words } from "./connection.ts";
import type { Family } from "./family.ts";

// How the app itself is set up. These calls need no scope and send nothing to any chat.

const APP: Family = { scopes: [], errors: [{ codes: [230006], trouble: "operator" }] };
const ACTIVE = 2;
const GRANTED = 1;

const botSchema = z.object({ bot: z.object({ open_id: idSchema, app_name: words }) });
const statusSchema = z.object({ bot: z.object({ app_name: words, activate_status: z.number() }).optional() });
const scopeSchema = z.object({ scope_name: z.string(), grant_status: z.number(), scope_type: words });

function botInfo(connection: Connection): Promise<unknown> {
  return new Calls(connection, APP).sdk((sdk, auth) =>
    sdk.request({ url: "/open-apis/bot/v3/info", method: "GET" }, auth),
  );
}

export async function identify(connection: Connection): Promise<Bot> {
  const { bot } = parseAnswer(botSchema, await botInfo(connection));
  return { appId: connection.options.appId, openId: bot.open_id, name: bot.app_name };
}

export async function botStatus(connection: Connection): Promise<{ name: string; status: number; isActive: boolean }> {
  const bot = statusSchema.safeParse(await botInfo(connection)).data?.bot;
  if (!bot) throw new MessengerError("operator", "answer lacks a bot");
  return { name: bot.app_name, status: bot.activate_status, isActive: bot.activate_status === ACTIVE };
}

/** The scopes that the bot's own token holds. The list also has those still unapproved, and those for users' tokens. */
export async function grantedScopes(connection: Connection): Promise<string[]> {
  const { scopes } = await new Calls(connection, APP).request(
    "GET /application/v6/scopes",
    {},
    { scopes: z.array(scopeSchema).nullish() },
  );
  return (scopes ?? []).flatMap((one) =>
    one.grant_status === GRANTED && one.scope_type !== "user" ? one.scope_name : [],
  );
}

/** Asks for the long connection's address but never opens it: a second client would take events from the bot. */
export async function findSocket({ sdk, options }: Connection): Promise<void> {
  const data = { AppID: options.appId, AppSecret: options.appSecret };
  await sdk.request({ method: "POST", url: "/callback/ws/endpoint", data });
}
