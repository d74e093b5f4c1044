import { closest, distance } from "fastest-levenshtein";

const LONGEST_COMPARED = 64;

/** The choice most like what was typed, however unlike it is. */
export function nearest(typed: string, choices: readonly string[]): string {
  return closest(typed.slice(0, LONGEST_COMPARED).toLowerCase(), choices) ?? "";
}

/** The choice that was probably meant, if any is close enough to be a slip. */
export function probablyMeant(typed: string, choices: readonly string[]): string | undefined {
  const guess = nearest(typed, choices);
  const slips = distance(typed.slice(0, LONGEST_COMPARED).toLowerCase(), guess);
  return slips <= Math.min(2, guess.length / 2) ? guess : undefined;
}
