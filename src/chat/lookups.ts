import { setTimeout as sleep } from "node:timers/promises";
import type { Board } from "../board/board.ts";
import { pictureType } from "../store/file-types.ts";
import type { StoredFile } from "../store/files.ts";
import { isStorageFault } from "../store/open.ts";
import { errorText } from "../text/shorten.ts";
import { withNames } from "./mentions.ts";
import type { Resource } from "./message.ts";
import { type Messenger, MessengerError } from "./messenger.ts";
import type { Answers, Lookup, RemoteNeed } from "./needs.ts";

/** A person is waiting for the answer, so passing trouble gets only a few quick tries. */
const RETRY_DELAYS_MS = [300, 1500, 5000];

export function createLookup(board: Board, messenger: Messenger): Lookup {
  async function download(messageId: string, resources: Resource[]): Promise<StoredFile[]> {
    const files: StoredFile[] = [];
    for (const resource of resources) {
      const bytes = await messenger.download(messageId, resource, board.limits.file_bytes);
      // Feishu gives a picture no name, and tools go by the extension.
      const name = resource.type === "image" ? `${resource.name}.${pictureType(bytes) ?? "img"}` : resource.name;
      // An oversized file is not kept; its size alone gets it refused by name.
      files.push(
        bytes.length > board.limits.file_bytes ? { name, hash: "", size: bytes.length } : board.files.put(name, bytes),
      );
    }
    return files;
  }

  async function ask(need: RemoteNeed): Promise<Answers[RemoteNeed["kind"]]> {
    if (need.kind === "owner") return (await messenger.ownerOf(need.chatId)) ?? null;
    if (need.kind === "files") return download(need.messageId, need.resources);
    const quoted = await messenger.read(need.messageId);
    if (quoted.chatId !== need.chatId) throw new MessengerError("permanent", "the message is in another chat");
    return { text: withNames(quoted.text, quoted.mentions), files: await download(need.messageId, quoted.resources) };
  }

  return async (need, signal) => {
    for (let attempt = 0; ; attempt++) {
      try {
        return { value: await ask(need) };
      } catch (error) {
        const delay = RETRY_DELAYS_MS[attempt];
        const isPassing = error instanceof MessengerError ? error.isPassing : isStorageFault(error);
        if (!isPassing || delay === undefined) return { error: errorText(error) };
        await sleep(delay, undefined, { signal });
      }
    }
  };
}
