import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { table } from "../../src/base/text/table.ts";
import { CASES } from "./cases.ts";
import { runEval } from "./run.ts";

const names = process.argv.slice(2);
const cases = CASES.filter(({ name }) => names.length === 0 || names.includes(name));
const scratch = mkdtempSync(join(tmpdir(), "larkcrew-eval-"));
try {
  if (cases.length < Math.max(names.length, 1))
    throw new Error(`The cases are: ${CASES.map(({ name }) => name).join(", ")}`);
  const { model, scores } = await runEval(cases, process.env, scratch);
  console.log(
    table(
      scores.map(({ name, missed, tokens }) => [
        name,
        missed.length > 0 ? "MISS" : "pass",
        `${tokens} tokens`,
        missed.join("; "),
      ]),
    ),
  );
  console.log(`\n${model}: ${scores.filter(({ missed }) => missed.length === 0).length} of ${scores.length} passed.`);
  console.log(`The checks are coarse, so read the work too: ${join(scratch, "workspace", "files")}`);
} catch (error) {
  console.error(error.message, error.details ?? "");
  process.exitCode = 1;
}
