import { expect, test } from "vitest";
import { samplesFolder } from "../support/needs.ts";
import { tempFolder } from "../support/temp.ts";
import { runChaos } from "./run.ts";

test("every promise holds through kills, faults, repeats and races", { timeout: 240_000 }, async (context) => {
  const schemas = samplesFolder(context, "dwp-schemas");
  const { problems, counts } = await runChaos({ seed: 1, requests: 16, kills: 6, home: tempFolder(), schemas });
  expect(problems).toEqual([]);
  expect(counts.delivered).toBe(16);
  for (const what of ["verdicts: race", "verdicts: tweaks", "events repeated", "plan folders valid"])
    expect(counts[what], what).toBeGreaterThan(0);
});
