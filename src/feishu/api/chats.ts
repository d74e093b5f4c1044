import { z } from "zod";
import type { Messenger } from "../../chat/messenger.ts";
import { Calls, type Connection, words } from "./connection.ts";
import type { Family } from "./family.ts";
import { IM_ERRORS } from "./messages.ts";

const WIDER = ["im:chat:readonly", "im:chat"];

export const CHATS: Family = {
  scopes: [
    { name: "im:chat:read", feature: "owner", or: WIDER },
    { name: "im:chat.members:bot_access", feature: "welcome", or: WIDER },
    { name: "im:chat.members:read", feature: "members", or: WIDER },
  ],
  errors: IM_ERRORS,
};

const memberSchema = z.object({ member_id: z.string(), name: words });

export function chatCalls(connection: Connection): Pick<Messenger, "describeGroup" | "membersOf"> {
  const calls = new Calls(connection, CHATS);
  return {
    async describeGroup(chatId) {
      const fields = { name: words, owner_id: z.string().optional() };
      const chat = await calls.request(
        `GET /im/v1/chats/${encodeURIComponent(chatId)}`,
        { params: { user_id_type: "open_id" } },
        fields,
      );
      return { name: chat.name, ownerId: chat.owner_id };
    },

    async membersOf(chatId) {
      const members = await calls.list(
        `/im/v1/chats/${encodeURIComponent(chatId)}/members`,
        { member_id_type: "open_id" },
        memberSchema,
      );
      return members.map(({ member_id, name }) => ({ id: member_id, name }));
    },
  };
}
