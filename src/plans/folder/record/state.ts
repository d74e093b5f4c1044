import type { Language } from "../../../base/text/locale.ts";
import type { Board } from "../../../board/board.ts";
import type { Contract, Raise } from "../dwp/format.ts";

/**
 * The newest part of the folder. It is committed to the board before any of it is written, so after a crash
 * the very same bytes are written again, and whatever else is in the journal is known not to be ours.
 */
export interface Tail {
  /** Where in the journal it starts, and the digest of the lines before. */
  offset: number;
  digest: string;
  lines: string;
  /** By path in the folder. */
  files: Record<string, string>;
  /** Where a torn line starts whose repair is among the lines. */
  tornAt?: number;
  /** The sub-folder into which a damaged record goes before this replaces it. */
  aside?: string;
}

/** Something that waits for a person: a task, or the whole plan. */
export interface FolderWait extends Raise {
  owner: string;
  /** The task on which the journal has it raised. */
  raisedOn?: string;
}

export interface FolderState {
  /** The journal's length, and the modification time in seconds that it is given once all is written. */
  size: number;
  stamp: number;
  seq: number;
  /** The last board event that has been recorded. */
  eventId: number;
  /** The folder's first language, kept so that a chat's change of language does not revise the contract. */
  language: Language;
  contract: Contract;
  /** For each started task, the criteria met since its latest start. */
  passes: Record<string, string[]>;
  closed: string[];
  /** Oldest first. */
  waits: FolderWait[];
  isSigned: boolean;
  /** The event by which damage to this folder stopped the plan. */
  stoppedAt?: number;
  tail: Tail;
}

export interface Folder {
  name: string;
  state: FolderState;
}

export function findFolder(board: Board, planId: number): Folder | undefined {
  return board.store.get("SELECT name, state_json FROM plan_folders WHERE id = ?", planId);
}

export function saveFolder(board: Board, planId: number, { name, state }: Folder): void {
  const sql =
    "INSERT INTO plan_folders VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET state_json = excluded.state_json";
  board.store.run(sql, planId, name, JSON.stringify(state));
}
