import { existsSync, readdirSync } from "node:fs";
import type { Home } from "../base/paths.ts";
import type { Board } from "../board/board.ts";
import { LINK_SECRET, renewSecret } from "../chat/web-links.ts";
import { Manifests } from "../crew/workspace/manifest.ts";
import { openStore } from "../store/open.ts";
import type { Store } from "../store/store.ts";

// What a restore must not turn back, because chats have seen it.

type Counter = { name: string; seq: number };

/** Chats still show the ids that were given out after the backup, so those must not come to mean other work. */
export function keepIdsUnused({ store }: Board, home: Home): void {
  const sql = "SELECT name, seq FROM sqlite_sequence WHERE name <> 'events'";
  const counters = fromReplaced(home, (old) => old.all<Counter>(sql)) ?? countersOfFolders(home);
  for (const { name, seq } of counters) {
    if (store.run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", seq, name) === 0)
      store.run("INSERT INTO sqlite_sequence VALUES (?, ?)", name, seq);
  }
}

/** Links may have been reset since the backup. Where that cannot be known, all are voided. */
export function keepLinksReset(board: Board, home: Home): void {
  const secret = fromReplaced(home, (old) => old.setting<string>(LINK_SECRET));
  if (secret) board.store.saveSetting(LINK_SECRET, secret);
  else renewSecret(board);
}

/** Reads the database that the restore replaces, if it can be read. */
export function fromReplaced<Value>(home: Home, read: (old: Store) => Value): Value | undefined {
  let old: Store | undefined;
  try {
    old = openStore(home.database, { isReadOnly: true });
    return read(old);
  } catch {
    // It is being replaced because it is missing or cannot be read.
    return undefined;
  } finally {
    old?.close();
  }
}

/** Each plan has a folder, and so has each task that was started. */
function countersOfFolders(home: Home): Counter[] {
  const plans = existsSync(home.plans) ? readdirSync(home.plans) : [];
  const planIds = plans.map((name) => Number(/^PLAN_.*_p(\d{1,12})$/.exec(name)?.[1] ?? 0));
  return [
    { name: "tasks", seq: new Manifests(home.tasks).taskIds().at(-1) ?? 0 },
    { name: "plans", seq: planIds.reduce((most, id) => Math.max(most, id), 0) },
  ];
}
