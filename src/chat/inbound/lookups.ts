import { setTimeout as sleep } from "node:timers/promises";
import { pictureType } from "../../base/file-types.ts";
import { errorText } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { brandPieceJob } from "../../documents/make/brand.job.ts";
import { checkReadableJob, isMeantToBeRead } from "../../documents/read/check.job.ts";
import { storedTextJob } from "../../documents/read/stored.job.ts";
import { endpointNamed } from "../../models/endpoints.ts";
import type { Runtime } from "../../runtime.ts";
import type { StoredFile } from "../../store/files.ts";
import { isStorageFault } from "../../store/open.ts";
import { readDocument } from "../cloud-docs/document-reading.ts";
import { type Resource, unreadable } from "../message.ts";
import type { TalkMessage } from "../messenger.ts";
import { type Messenger, MessengerError } from "../messenger.ts";
import { markOf, transcript } from "../transcript.ts";
import type { Answers, Fact, Lookup, RemoteNeed } from "./facts.ts";

/** A person is waiting for the answer, so passing trouble gets only a few quick tries. */
const RETRY_DELAYS_MS = [300, 1500, 5000];

/** Of a forwarded chat's files and pictures. Each costs a call. */
const MOST_FORWARDED_FILES = 30;

export function createLookup({ board, config, home }: Runtime, messenger: Messenger): Lookup {
  const download = async (messageId: string, resources: Resource[]): Promise<StoredFile[]> => {
    const files: StoredFile[] = [];
    for (const resource of resources) files.push(await storeResource(board, messenger, messageId, resource));
    return files;
  };

  /** A file that cannot be had leaves a mark where it was sent: the talk around it is still worth having. */
  async function openForwarded({ id, resources }: TalkMessage, talk: TalkMessage[]): Promise<Answers["quoted"]> {
    const files = new Map<Resource, StoredFile>();
    for (const resource of resources.slice(0, MOST_FORWARDED_FILES)) {
      const file = await storeResource(board, messenger, id, resource).catch((error: unknown) => {
        if (!(error instanceof MessengerError) || error.isPassing) throw error;
      });
      if (file?.hash) files.set(resource, file);
    }
    const text = transcript(board, config.timezone, talk, (resource) => {
      const name = files.get(resource)?.name;
      return name ? markOf({ ...resource, name }) : unreadable(resource.name);
    });
    return { text, files: [...files.values()] };
  }

  async function ask(need: RemoteNeed, signal: AbortSignal): Promise<Fact<Answers[RemoteNeed["kind"]]>> {
    if (need.kind === "owner") return { value: (await messenger.describeGroup(need.chatId)).ownerId ?? null };
    if (need.kind === "members") return { value: await messenger.membersOf(need.chatId) };
    if (need.kind === "document") return readDocument(board, messenger, need);
    if (need.kind === "problem") {
      const isBlind = endpointNamed(config, "")?.mayTakePictures === false;
      const problem = await checkReadableJob(
        { root: home.objects, file: need.file, isBlind },
        { chat: need.chatId, signal },
      );
      return { value: problem ?? null };
    }
    if (need.kind === "text") {
      const input = {
        root: home.objects,
        file: need.file,
        isPlain: !isMeantToBeRead(need.file.name),
        chars: need.chars,
      };
      return { value: (await storedTextJob(input, { chat: need.chatId, signal })) ?? "" };
    }
    if (need.kind === "brand")
      return { value: await brandPieceJob({ root: home.objects, file: need.file }, { chat: need.chatId, signal }) };
    if (need.kind === "files") return { value: await download(need.messageId, need.resources) };
    const message = await messenger.read(need.messageId);
    const { withheld, text, resources, forwarded } = message;
    const from = (message.from === "person" && message.senderId) || undefined;
    if (need.kind === "sender") return { value: from ?? null };
    if (withheld) return { error: withheld, withheld };
    if (message.chatId !== need.chatId) throw new MessengerError("permanent", "the message is in another chat");
    if (forwarded) return { value: { ...(await openForwarded(message, forwarded)), from } };
    return { value: { text, files: await download(need.messageId, resources), from } };
  }

  return async (need, signal) => {
    for (let attempt = 0; ; attempt++) {
      try {
        return await ask(need, signal);
      } catch (error) {
        const delay = RETRY_DELAYS_MS[attempt];
        const isPassing = error instanceof MessengerError ? error.isPassing : isStorageFault(error);
        if (!isPassing || delay === undefined) return { error: errorText(error), withheld: withheldBy(error) };
        await sleep(delay, undefined, { signal });
      }
    }
  };
}

/** Downloads a message's file or picture into the store. An oversized one is not kept, and has an empty `hash`. */
export async function storeResource(
  board: Board,
  messenger: Messenger,
  messageId: string,
  resource: Resource,
): Promise<StoredFile> {
  const bytes = await messenger.download(messageId, resource, board.limits.file_bytes);
  // Feishu gives a picture no name, and tools go by the extension.
  const name = resource.type === "image" ? `${resource.name}.${pictureType(bytes) ?? "img"}` : resource.name;
  return bytes.length > board.limits.file_bytes ? { name, hash: "", size: bytes.length } : board.files.put(name, bytes);
}

/** The cause of a refusal, if a person can do something about it. */
function withheldBy(error: unknown): string | undefined {
  if (!(error instanceof MessengerError)) return undefined;
  // For the group scope, Feishu's own message names the fix and ours would name the wrong scope.
  if (error.trouble === "scope") return error.reason === "group_scope" ? undefined : "scope";
  return error.reason === "recalled" ? error.reason : undefined;
}
