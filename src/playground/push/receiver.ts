import type { Envelope } from "./envelopes.ts";

export type Answer = { status: number; body: string } | { failure: "late" | "unreachable" };

/** A way to reach the bot. Retries and card clicks are built on this, and know nothing of the transport. */
export interface Receiver {
  /** Never rejects, and ends by the deadline. */
  deliver(envelope: Envelope): Promise<Answer>;
}
