import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { oneLine } from "../../src/base/text/shorten.ts";
import { table } from "../../src/base/text/table.ts";
import { CASES } from "./cases.ts";
import { tryAtFrontDesk } from "./front-desk.ts";
import { FRONT_DESK_CASES, SENTENCES } from "./front-desk-cases.ts";
import { openRoom } from "./room.ts";
import { runEval } from "./run.ts";
import { playJob } from "./week.ts";
import { WEEK } from "./week-cases.ts";

const SENTENCES_AT_ONCE = 4;

const names = process.argv.slice(2);
const isWanted = (...aliases: string[]) => names.length === 0 || aliases.some((name) => names.includes(name));
const scratch = mkdtempSync(join(tmpdir(), "larkcrew-eval-"));

async function judgeWork() {
  const cases = CASES.filter(({ name }) => isWanted("work", name));
  if (cases.length === 0) return;
  const { model, scores } = await runEval(cases, process.env, scratch);
  const rows = scores.map(({ name, missed, tokens }) => [
    name,
    missed.length > 0 ? "MISS" : "pass",
    `${tokens} tokens`,
    missed.join("; "),
  ]);
  console.log(table(rows));
  console.log(`\n${model}: ${scores.filter(({ missed }) => missed.length === 0).length} of ${scores.length} passed.`);
  console.log(`The checks are coarse, so read the work too: ${join(scratch, "workspace", "files")}\n`);
}

async function judgeFrontDesk() {
  const cases = FRONT_DESK_CASES.filter(({ setting }) => isWanted("desk", `desk:${setting}`));
  const queue = cases.entries();
  const total = { right: 0, tokens: 0 };
  const work = async () => {
    for (const [at, one] of queue) {
      const { isRight, outcomes, tokens } = await tryAtFrontDesk(one, process.env, join(scratch, `desk-${at}`));
      total.right += Number(isRight);
      total.tokens += tokens;
      const miss = isRight ? "" : `  expected ${one.expected}; got ${oneLine(outcomes.join("; "), 120) || "nothing"}`;
      console.log(`${isRight ? "pass" : "MISS"}  desk:${one.setting}  ${one.text}${miss}`);
    }
  };
  await Promise.all(Array.from({ length: SENTENCES_AT_ONCE }, work));
  if (cases.length > 0)
    console.log(`\nFront desk: ${total.right} of ${cases.length} passed, for ${total.tokens} tokens.`);
}

async function judgeWeek() {
  const jobs = Object.entries(WEEK).filter(([name]) => isWanted("week", `week:${name}`));
  if (jobs.length === 0) return;
  const room = await openRoom(process.env, join(scratch, "week"));
  try {
    for (const [name, job] of jobs) {
      const { missed, tokens, taps } = await playJob(room, job);
      console.log(
        `${missed.length > 0 ? "MISS" : "pass"}  week:${name}  ${tokens} tokens, ${taps} taps  ${missed.join("; ")}`,
      );
    }
  } finally {
    await room.close();
  }
  console.log(`\nThe week's files are in ${join(scratch, "week", "workspace", "files")}`);
}

try {
  const known = [
    "work",
    ...CASES.map(({ name }) => name),
    "desk",
    ...Object.keys(SENTENCES).map((name) => `desk:${name}`),
    "week",
    ...Object.keys(WEEK).map((name) => `week:${name}`),
  ];
  if (names.some((name) => !known.includes(name))) throw new Error(`The cases are: ${known.join(", ")}`);
  await judgeWork();
  await judgeFrontDesk();
  await judgeWeek();
} catch (error) {
  console.error(error.message, error.details ?? "");
  process.exit(1);
}
