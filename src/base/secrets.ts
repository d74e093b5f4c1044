import { timingSafeEqual } from "node:crypto";

/** Takes constant time: if the lengths differ, the expected secret is compared with itself. */
export function secretsMatch(given: string, expected: string): boolean {
  const [theirs, ours] = [Buffer.from(given), Buffer.from(expected)];
  const isSameLength = theirs.length === ours.length;
  return timingSafeEqual(isSameLength ? theirs : ours, ours) && isSameLength;
}
