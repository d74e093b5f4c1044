import { safeName } from "../../base/file-names.ts";
import type { Board } from "../../board/board.ts";
import type { StoredFile } from "../../store/files.ts";
import type { DocumentRef } from "../drive.ts";
import type { Fact, Failure, Need } from "../inbound/facts.ts";
import { type Messenger, MessengerError } from "../messenger.ts";

type Wanted = Extract<Need, { kind: "document" }>;

const READABLE = ["docx", "sheet", "bitable"] as const;
const CHATS_CHECKED = 10;

/** Saves a document as Markdown, or a Sheet or Base as a workbook, if the person who asks can be shown to have access of their own. */
export async function readDocument(board: Board, messenger: Messenger, need: Wanted): Promise<Fact<StoredFile>> {
  const { documents } = messenger;
  try {
    const node = need.ref.kind === "wiki" ? await documents.wikiNode(need.ref.token) : undefined;
    const kind = READABLE.find((each) => each === (node?.objectType ?? need.ref.kind));
    if (!kind) return withheld("kind");
    const token = node?.objectToken ?? need.ref.token;
    const meta = await documents.describe({ kind, token });
    if (!meta) return withheld("bot");
    const ref = { kind: need.ref.kind, token: node?.token ?? token };
    if (meta.ownerId !== need.personId && !(await mayRead(messenger, ref, need))) return withheld("person");
    const isText = kind === "docx";
    const bytes = isText
      ? Buffer.from(await documents.markdownOf(token))
      : await documents.workbookOf({ kind, token }, board.limits.file_bytes);
    if (bytes.length > board.limits.file_bytes) return withheld("size");
    if (isText && bytes.toString().trim() === "") return withheld("empty");
    return { value: board.files.put(safeName(`${meta.title.trim() || "document"}.${isText ? "md" : "xlsx"}`), bytes) };
  } catch (error) {
    if (!(error instanceof MessengerError)) throw error;
    if (error.trouble === "scope") return { error: error.message, withheld: "scope" };
    if (error.reason === "out_of_reach") return withheld("bot");
    if (error.reason === "too_large") return withheld("size");
    throw error;
  }
}

function withheld(why: string): Failure {
  return { error: why, withheld: why };
}

/**
 * Feishu answers "may I read this?" only for the caller, so another person's access has to be proved from the
 * document's settings. Departments, user groups and wiki spaces prove nothing: the bot cannot see who is in them.
 */
async function mayRead(messenger: Messenger, ref: DocumentRef, need: Wanted): Promise<boolean> {
  const { personId, isOutsider, writingIn } = need;
  const failures: MessengerError[] = [];
  const tried = <Value>(asking: Promise<Value>): Promise<Value | undefined> =>
    asking.catch((error: unknown) => {
      if (!(error instanceof MessengerError)) throw error;
      failures.push(error);
      return undefined;
    });

  const { people = [], chats = [] } = (await tried(messenger.documents.collaborators(ref))) ?? {};
  if (people.includes(personId)) return true;
  // A group's or a link's access may stop at the organisation's edge, or at a password.
  if (!isOutsider) {
    if (writingIn !== null && chats.includes(writingIn)) return true;
    if (await tried(messenger.documents.isOpenByLink(ref))) return true;
    for (const chatId of chats.slice(0, CHATS_CHECKED))
      if ((await tried(messenger.membersOf(chatId)))?.some(({ id }) => id === personId)) return true;
  }
  // A retry or an added scope might still prove access, so these are reported instead of a refusal.
  const mendable = failures.find(({ isPassing }) => isPassing) ?? failures.find(({ trouble }) => trouble === "scope");
  if (mendable) throw mendable;
  return false;
}
