import { setTimeout as sleep } from "node:timers/promises";
import { pictureType } from "../../base/file-types.ts";
import { errorText } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import type { StoredFile } from "../../store/files.ts";
import { isStorageFault } from "../../store/open.ts";
import { readDocument } from "../cloud-docs/document-reading.ts";
import { withNames } from "../language/mentions.ts";
import type { Resource } from "../message.ts";
import { type Messenger, MessengerError } from "../messenger.ts";
import type { Answers, Fact, Lookup, RemoteNeed } from "./facts.ts";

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

  async function ask(need: RemoteNeed): Promise<Fact<Answers[RemoteNeed["kind"]]>> {
    if (need.kind === "owner") return { value: (await messenger.describeGroup(need.chatId)).ownerId ?? null };
    if (need.kind === "sender") return { value: (await messenger.read(need.messageId)).senderId ?? null };
    if (need.kind === "document") return readDocument(board, messenger, need);
    if (need.kind === "files") return { value: await download(need.messageId, need.resources) };
    const { chatId, senderId, withheld, text, mentions, resources } = await messenger.read(need.messageId);
    if (withheld) return { error: withheld, withheld };
    if (chatId !== need.chatId) throw new MessengerError("permanent", "the message is in another chat");
    return {
      value: { text: withNames(text, mentions), files: await download(need.messageId, resources), from: senderId },
    };
  }

  return async (need, signal) => {
    for (let attempt = 0; ; attempt++) {
      try {
        return await ask(need);
      } catch (error) {
        const delay = RETRY_DELAYS_MS[attempt];
        const isPassing = error instanceof MessengerError ? error.isPassing : isStorageFault(error);
        if (!isPassing || delay === undefined) return { error: errorText(error), withheld: withheldBy(error) };
        await sleep(delay, undefined, { signal });
      }
    }
  };
}

/** The cause of a refusal, if a person can do something about it. */
function withheldBy(error: unknown): string | undefined {
  if (!(error instanceof MessengerError)) return undefined;
  // For the group scope, Feishu's own message names the fix and ours would name the wrong scope.
  if (error.trouble === "scope") return error.reason === "group_scope" ? undefined : "scope";
  return error.reason === "recalled" || error.reason === "merge_forward" ? error.reason : undefined;
}
