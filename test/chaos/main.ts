import { randomInt } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { findSamples } from "../support/needs.ts";
import { runErrands } from "./errands.ts";
import { runPoolChaos } from "./pool.ts";
import { runChaos } from "./run.ts";
import { runStalls } from "./stalls.ts";

const PROBLEMS_SHOWN = 30;

function readSettings() {
  const flag = { type: "string" } as const;
  const { values } = parseArgs({ options: { seed: flag, requests: flag, kills: flag } });
  const read = (name: keyof typeof values, fallback: number) => {
    const given = values[name] ?? process.env[`CHAOS_${name.toUpperCase()}`] ?? String(fallback);
    if (!/^[1-9]\d{0,9}$/.test(given)) throw new Error(`${name} must be a whole number above 0, not "${given}"`);
    return Number(given);
  };
  return { seed: read("seed", randomInt(1, 1e6)), requests: read("requests", 500), kills: read("kills", 200) };
}

let settings: ReturnType<typeof readSettings>;
try {
  settings = readSettings();
} catch (error) {
  console.error(`${(error as Error).message}\nUsage: npm run chaos -- [--seed N] [--requests N] [--kills N]`);
  process.exit(2);
}
console.log(`npm run chaos -- --seed ${settings.seed} --requests ${settings.requests} --kills ${settings.kills}`);
console.log("The seed repeats the choices. Where each kill lands also depends on the machine's timing.");

const schemas = findSamples("dwp-schemas");
if (!schemas) console.log("../shared/dwp-schemas is absent, so plan folders are checked without the schemas.");
const home = realpathSync(mkdtempSync(join(tmpdir(), "larkcrew-chaos-")));
const startedAt = Date.now();
const elapsed = () => `${Math.round((Date.now() - startedAt) / 1000)} s`;
const onProgress = (line: string) => console.log(`${elapsed()}: ${line}`);
const { problems, counts } = await runChaos({ ...settings, home, schemas, onProgress });
const pool = await runPoolChaos({ seed: settings.seed, kills: Math.min(settings.kills, 20), home: join(home, "pool") });
const errands = await runErrands({
  seed: settings.seed,
  kills: Math.min(settings.kills, 40),
  home: join(home, "errands"),
});
const stalls = await runStalls(join(home, "stalls"));
for (const part of [pool, errands, stalls]) {
  problems.push(...part.problems);
  for (const [what, count] of Object.entries(part.counts)) counts[what] = (counts[what] ?? 0) + count;
}

for (const what of Object.keys(counts).sort()) console.log(`${String(counts[what]).padStart(7)}  ${what}`);
for (const problem of problems.slice(0, PROBLEMS_SHOWN)) console.log(problem);
if (problems.length === 0) {
  console.log(`Every check held, in ${elapsed()}.`);
  rmSync(home, { recursive: true });
} else {
  console.log(`${problems.length} problems, in ${elapsed()}. The bot's home, its log and the chats are in ${home}`);
  process.exitCode = 1;
}
