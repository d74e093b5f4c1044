import { join } from "node:path";
import type { Board } from "../../board/board.ts";
import { latestEventId, plansWithNews } from "../../board/events.ts";
import type { Runtime } from "../../runtime.ts";
import type { Store } from "../../store/store.ts";
import { isUntouched, writeTail } from "./disk.ts";
import { prepareFolder } from "./prepare.ts";
import { findFolder } from "./record/state.ts";

const CURSOR = "cursor:plan-folders";

interface Mark {
  path: string;
  size: number;
  stamp: number;
}

interface Follower {
  /** How far this process has read the board's log. */
  cursor: number;
  /** Plans whose folders are behind although the cursor has passed their news. */
  owed: Set<number>;
  isBusy: boolean;
  /** How each journal stood when last found in order, which saves a sweep a query for each plan. */
  marks: Map<number, Mark>;
}

const followers = new WeakMap<Store, Follower>();

function followerOf(store: Store): Follower {
  const follower = followers.get(store) ?? {
    cursor: store.setting<number>(CURSOR) ?? 0,
    owed: new Set(),
    isBusy: false,
    marks: new Map(),
  };
  followers.set(store, follower);
  return follower;
}

/** Catches up the folder of every plan with news. One that fails goes to `onError`, and is tried again later. */
export function writePlanFolders(runtime: Runtime, onError: (error: unknown) => void): void {
  const { store } = runtime.board;
  const follower = followerOf(store);
  // Each commit below wakes this function again.
  if (follower.isBusy || store.db.inTransaction) return;
  const [from, to] = [follower.cursor, latestEventId(runtime.board)];
  if (from === to && follower.owed.size === 0) return;
  // The saved cursor trails by a batch, so that a restart looks again at folders that it may have cut short.
  const settled = follower.owed.size === 0 ? from : undefined;
  for (const planId of plansWithNews(runtime.board, from, to)) follower.owed.add(planId);
  follower.cursor = to;
  follower.isBusy = true;
  try {
    for (const planId of [...follower.owed]) {
      try {
        catchUp(runtime, planId, settled);
      } catch (error) {
        onError(error);
      }
    }
  } finally {
    follower.isBusy = false;
  }
}

/** Has every folder written again from the board's log. */
export function forgetPlanFolders({ store }: Board): void {
  store.run("DELETE FROM plan_folders");
  store.saveSetting(CURSOR, 0);
}

/** Repairs a torn last line, and stops the plan if its journal is damaged or holds another writer's lines. */
export function checkPlanFolder(runtime: Runtime, planId: number): void {
  const { marks } = followerOf(runtime.board.store);
  const known = marks.get(planId);
  if (known && isUntouched(known.path, known)) return;
  const saved = savedMark(runtime, planId);
  if (saved && isUntouched(saved.path, saved)) marks.set(planId, saved);
  else catchUp(runtime, planId);
}

function savedMark({ board, home }: Runtime, planId: number): Mark | undefined {
  const sql =
    "SELECT name, state_json ->> 'size' AS size, state_json ->> 'stamp' AS stamp FROM plan_folders WHERE id = ?";
  const row = board.store.get<{ name: string; size: number; stamp: number }>(sql, planId);
  return row && { path: `${home.plans}/${row.name}`, size: row.size, stamp: row.stamp };
}

/** First the board commits what is to be written, then the disk gets it. The write lock keeps other processes out. */
export function catchUp(runtime: Runtime, planId: number, settled?: number): void {
  const { store } = runtime.board;
  const { owed, marks } = followerOf(store);
  const changes = (): number | undefined => store.value("SELECT total_changes()");
  store.transaction(() => {
    const before = changes();
    prepareFolder(runtime, planId);
    if (settled !== undefined && changes() !== before) store.saveSetting(CURSOR, settled);
  });
  marks.delete(planId);
  owed.add(planId);
  // A caller's transaction may yet be undone, so the writing is left to the follower.
  if (store.db.inTransaction) return;
  store.transaction(() => {
    const folder = findFolder(runtime.board, planId);
    if (!folder) return;
    const path = join(runtime.home.plans, folder.name);
    if (!isUntouched(path, folder.state)) writeTail(path, folder.state);
    marks.set(planId, { path, size: folder.state.size, stamp: folder.state.stamp });
  });
  owed.delete(planId);
}
