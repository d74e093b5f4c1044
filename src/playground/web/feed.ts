import { nodesOf } from "../content/message.ts";
import { type Node, plainText } from "../content/nodes.ts";
import type { Tenant } from "../tenant/tenant.ts";
import type { StoredMessage } from "../tenant/timeline.ts";

const EXCERPT_LENGTH = 120;

interface PageMessage extends Omit<StoredMessage, "content" | "mentions" | "rootId" | "updateTime"> {
  senderName: string;
  /** For quotes and the list of chats. */
  excerpt: string;
  nodes: Node[];
}

function forPage(tenant: Tenant, message: StoredMessage): PageMessage {
  const { id, chatId, senderId, fromBot, type, parentId, threadId, createTime, edits } = message;
  const nodes = nodesOf(tenant, message);
  const senderName = tenant.directory.member(senderId)?.name ?? senderId;
  const excerpt = plainText(nodes).trim().split("\n", 1).join("").slice(0, EXCERPT_LENGTH);
  return { id, chatId, senderId, senderName, fromBot, type, parentId, threadId, createTime, edits, excerpt, nodes };
}

/** Server-sent events: everything so far, then each new or changed message. So a page that reconnects misses nothing. */
export function openFeed(tenant: Tenant, languageOf: (chatId: string) => string): ReadableStream<Uint8Array> {
  const { directory, timeline } = tenant;
  let stopWatching: (() => void) | undefined;
  return new ReadableStream({
    start(controller) {
      const send = (event: string, data: unknown): void =>
        controller.enqueue(Buffer.from(`retry: 1000\nevent: ${event}\ndata: ${JSON.stringify(data)}\n\n`));
      const languages = (): object => Object.fromEntries(directory.chats().map(({ id }) => [id, languageOf(id)]));
      send("snapshot", {
        languages: languages(),
        bot: directory.bot,
        people: [...directory.founders, directory.manager],
        chats: directory.chats(),
        messages: timeline.all().map((message) => forPage(tenant, message)),
      });
      stopWatching = timeline.watch((message) => {
        send("message", forPage(tenant, message));
        // The bot answers every change of language, so that is when to look.
        if (message.fromBot) send("languages", languages());
      });
    },
    cancel: () => stopWatching?.(),
  });
}
