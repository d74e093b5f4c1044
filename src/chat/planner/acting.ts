import { setTimeout as sleep } from "node:timers/promises";
import type { Board } from "../../board/board.ts";
import { nameOf } from "../../board/chats.ts";
import type { Act } from "../../board/planner/acts.ts";
import { actsOf, addAct, findAct } from "../../board/planner/acts.ts";
import { saidIn } from "../../board/planner/conversation.ts";
import type { Run } from "../../board/runs/runs.ts";
import { asRun } from "../../board/runs/runs.ts";
import type { Input } from "../../board/tasks/attachments.ts";
import { storeEvent } from "../inbound/inbox.ts";
import type { Mention, Message } from "../message.ts";
import type { Member, Messenger } from "../messenger.ts";

const POLL_MS = 15;
/** For one message. */
const MOST_ACTS = 12;

/**
 * Puts a command in the inbox as the speaker's own message, and waits for what comes of it.
 * The act and its inbox row are committed together and keyed alike, so a restart neither loses nor repeats it.
 */
export async function actForSpeaker(
  board: Board,
  messenger: Messenger,
  run: Run,
  typed: string,
  files: Input[],
  signal: AbortSignal,
): Promise<Act> {
  const said = saidIn(board, run.taskId)?.context?.message as Message;
  const line = typed.trim().replace(/^[/／]?/, "/");
  const message = {
    ...said,
    ...(await withMentions(board, messenger, said, line)),
    ...(files.length > 0 && { files }),
  };
  // The same words with other files are another act.
  const command = [line, ...files.map(({ name }) => name)].join(" 📎 ");
  const { id } = asRun(board, run.id, () => {
    if (actsOf(board, run.taskId).filter(({ origin }) => origin === "planner").length >= MOST_ACTS)
      throw new Error(`One message can lead to ${MOST_ACTS} commands at most.`);
    const act = addAct(board, { taskId: run.taskId, command, message, origin: "planner" });
    storeEvent(board, messenger.appId, { ...message, act: { id: act.id } }, `act:${act.id}`, null);
    return act;
  });
  for (;;) {
    const act = findAct(board, id) as Act;
    if (act.state !== "pending") return act;
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** Turns each `@name` into a real mention, of someone whom the speaker could have picked from the chat's own list. */
async function withMentions(
  board: Board,
  messenger: Messenger,
  said: Message,
  command: string,
): Promise<Pick<Message, "text" | "mentions">> {
  const speaker = { id: said.senderId, name: nameOf(board, said.senderId) ?? "" };
  let people: Member[] = [speaker, ...said.mentions];
  const fits = (after: string): Member[] => people.filter(({ name }) => name !== "" && after.startsWith(name));
  // An address such as a@b.cn has a letter before its @.
  const [head = "", ...pieces] = command.split(/(?<!\w)@/);
  if (!said.isDirect && pieces.some((piece) => fits(piece).length === 0))
    people = [...people, ...(await messenger.membersOf(said.chatId).catch(() => []))];
  const mentions: Mention[] = [];
  const text = pieces.map((piece) => {
    const [best, ...others] = fits(piece).sort((a, b) => b.name.length - a.name.length);
    if (!best) return `@${piece}`;
    const isMentioned = said.mentions.some(({ id }) => id === best.id);
    if (!isMentioned && others.some(({ id, name }) => name === best.name && id !== best.id))
      throw new Error(`Several people here are called ${best.name}. Ask the speaker to @ the one that they mean.`);
    const key = `@_user_${mentions.length + 1}`;
    mentions.push({ isBot: false, ...best, key });
    return key + piece.slice(best.name.length).replace(/^(?=\d)/, " ");
  });
  return { text: head + text.join(""), mentions };
}
