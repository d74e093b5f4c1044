import { setImmediate as nextTurn } from "node:timers/promises";

/** How long runs may keep starting work in one turn of the event loop. */
const SHARE_MS = 10;

let shareEndsAt: number | undefined;

/**
 * Waits in line for a turn of the event loop that runs have not used up. Without it a burst of model replies is
 * acted on all at once, while Feishu waits for its acknowledgement.
 */
export async function giveWay(): Promise<void> {
  do {
    // Even with time left: runs that resume together would all look at the clock before any had worked.
    await nextTurn();
    if (shareEndsAt === undefined) {
      shareEndsAt = performance.now() + SHARE_MS;
      void nextTurn().then(() => (shareEndsAt = undefined));
    }
  } while (performance.now() > shareEndsAt);
}
