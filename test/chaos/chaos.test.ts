import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { findSamples, samplesFolder } from "../support/needs.ts";
import { tempFolder } from "../support/temp.ts";
import { runChaos } from "./run.ts";

test("every promise holds through kills, faults, repeats and races", { timeout: 240_000 }, async () => {
  const schemas = findSamples("dwp-schemas");
  const { problems, counts } = await runChaos({ seed: 1, requests: 16, kills: 6, home: tempFolder(), schemas });
  expect(problems).toEqual([]);
  expect(counts.delivered).toBe(16);
  for (const what of ["verdicts: race", "verdicts: tweaks", "events repeated", "plan folders valid"])
    expect(counts[what], what).toBeGreaterThan(0);
});

// The run above leaves out only this check on a fresh clone. The report then shows a skip, and CI a failure.
test("its plan folders can also be checked against DWP's schemas", (context) => {
  expect(readdirSync(samplesFolder(context, "dwp-schemas"))).toContainEqual(expect.stringMatching(/\.schema\.json$/));
});
