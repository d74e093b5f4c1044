import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { parseJson } from "../../base/json.ts";
import { JOURNAL, parseJournal } from "./dwp/format.ts";
import { prettyFile } from "./dwp/json.ts";
import { project } from "./dwp/project.ts";
import { digestLines } from "./record/journal-writer.ts";
import type { FolderState } from "./record/state.ts";

export type Damage = "missing" | "changed" | "foreign";

export type Finding =
  | { damage: Damage }
  | {
      damage?: undefined;
      /** The journal as it should be. */
      journal: string;
      /** How many bytes of it are on disk in whole lines, and the torn line after them. */
      written: number;
      torn: string;
    };

const RECORD = [JOURNAL, "state.json", "manifest.json", "contract.json", "contracts", "gates", "analysis_results"];

/** The journal is stamped last, and any other write changes the stamp. So one stat tells that all is in order. */
export function isUntouched(path: string, { size, stamp }: Pick<FolderState, "size" | "stamp">): boolean {
  const stats = statSync(`${path}/${JOURNAL}`, { throwIfNoEntry: false });
  return stats?.size === size && stats.mtimeMs === stamp * 1000;
}

export function inspect(path: string, { tail }: FolderState): Finding {
  const file = join(path, JOURNAL);
  const isToReplace = tail.aside !== undefined && !existsSync(join(path, tail.aside));
  if (isToReplace || !existsSync(file)) {
    return tail.offset === 0 ? { journal: tail.lines, written: 0, torn: "" } : { damage: "missing" };
  }
  // Latin-1 keeps a character a byte, whatever was written there.
  const text = readFileSync(file, "latin1");
  const head = text.slice(0, tail.offset);
  if (digestLines("", head) !== tail.digest) return { damage: "changed" };
  const journal = head + tail.lines;
  const written = text.lastIndexOf("\n") + 1;
  if (!journal.startsWith(text.slice(0, written))) return { damage: text.startsWith(journal) ? "foreign" : "changed" };
  const torn = text.slice(written);
  const isAnothersEvent = !journal.startsWith(text) && parseJson(torn) !== undefined;
  return isAnothersEvent ? { damage: "foreign" } : { journal, written, torn };
}

/** Writes whatever of the tail is not on disk. Safe to repeat, and to be killed in. */
export function writeTail(path: string, state: FolderState): void {
  const found = inspect(path, state);
  // Damage that came after the tail was made is left for the next check to report.
  if (found.damage || (found.torn !== "" && state.tail.tornAt !== found.written)) return;
  if (state.tail.aside) setAside(path, state.tail.aside);
  for (const [name, text] of Object.entries(state.tail.files)) {
    // Gate logs come with every hand-off and only copy what the board holds, so they are not worth a sync.
    replaceFile(join(path, name), text, !name.startsWith("gates/"));
  }
  const file = join(path, JOURNAL);
  if (found.torn !== "") truncateSync(file, found.written);
  appendFileSync(file, found.journal.slice(found.written), { flush: true });
  writeSnapshot(path, snapshotOf(state, found.journal));
  utimesSync(file, state.stamp, state.stamp);
}

export function snapshotOf({ contract }: FolderState, journal: string): string {
  return prettyFile(project(contract, parseJournal(journal)));
}

export function writeSnapshot(path: string, text: string): void {
  replaceFile(join(path, "state.json"), text, false);
}

function replaceFile(path: string, text: string, flush: boolean): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.partial`, text, { flush });
  renameSync(`${path}.partial`, path);
}

/** The logs go with the journal, whose line numbers name them. */
function setAside(path: string, name: string): void {
  const target = join(path, name);
  if (existsSync(target)) return;
  mkdirSync(`${target}.partial`, { recursive: true });
  for (const entry of [...RECORD, "README.md"]) {
    if (existsSync(join(path, entry))) renameSync(join(path, entry), join(`${target}.partial`, entry));
  }
  renameSync(`${target}.partial`, target);
}
