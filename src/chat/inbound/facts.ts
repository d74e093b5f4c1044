import type { BrandPiece } from "../../documents/make/brand-piece.ts";
import type { Problem } from "../../documents/read/problems.ts";
import type { StoredFile } from "../../store/files.ts";
import type { Purpose } from "../cards/kinds.ts";
import type { DocumentRef } from "../drive.ts";
import type { Resource } from "../message.ts";
import type { Member } from "../messenger.ts";

// Handlers never touch the network. One that needs something from Feishu throws `MissingFact`;
// the inbox stores the need, fetches the fact, and runs the handler again from the start.

export type Need =
  | { kind: "owner"; chatId: string }
  | { kind: "members"; chatId: string }
  | { kind: "quoted"; chatId: string; messageId: string }
  | { kind: "sender"; messageId: string }
  | { kind: "files"; messageId: string; resources: Resource[] }
  /** `writingIn` is a chat that the person is known to be in. */
  | { kind: "document"; ref: DocumentRef; personId: string; isOutsider: boolean; writingIn: string | null }
  /** Why agents could not read the file. */
  | { kind: "problem"; chatId: string; file: StoredFile }
  /** The start of the file's text. */
  | { kind: "text"; chatId: string; file: StoredFile; chars: number }
  /** Which part of a brand the file can be. */
  | { kind: "brand"; chatId: string; file: StoredFile }
  /** The ids of our messages that were on their way when the event came: all, or those of some purposes. */
  | { kind: "confirmations"; of: Purpose[] | null }
  /** That the chat's earlier events have been handled. */
  | { kind: "turn" };

export interface Answers {
  owner: string | null;
  members: Member[];
  quoted: { text: string; files: StoredFile[]; from?: string };
  /** `null` if it was no person. */
  sender: string | null;
  files: StoredFile[];
  document: StoredFile;
  problem: Problem | null;
  text: string;
  brand: BrandPiece | null;
  confirmations: true;
  turn: true;
}

/** `withheld` is as in `Content`, or `scope` when the app may not read messages. A document has causes of its own. */
export type Failure = { error: string; withheld?: string };
export type Fact<Value = unknown> = { value: Value } | Failure;
export type Facts = Record<string, Fact>;
export type RemoteNeed = Exclude<Need, { kind: "confirmations" | "turn" }>;
export type Lookup = (need: RemoteNeed, signal: AbortSignal) => Promise<Fact>;

export class MissingFact extends Error {
  readonly need: Need;

  constructor(need: Need) {
    super(`needs ${need.kind}`);
    this.need = need;
  }
}

export function factKey(need: Need): string {
  return JSON.stringify(need);
}
