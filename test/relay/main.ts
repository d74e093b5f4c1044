import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { startRelay } from "./relay.ts";

try {
  const { values, positionals } = parseArgs({ options: { port: { type: "string" } }, allowPositionals: true });
  const folder = positionals[0]
    ? resolve(process.env.INIT_CWD ?? "", positionals[0])
    : mkdtempSync(join(tmpdir(), "larkcrew-relay-"));
  const { url } = await startRelay({ folder, port: Number(values.port ?? 0), report: console.log });

  // A home of its own keeps the trial out of real work, and lets a run last as long as a person takes.
  const home = join(folder, "home");
  const config = join(home, "config.yaml");
  mkdirSync(home, { recursive: true });
  if (!existsSync(config)) writeFileSync(config, "limits:\n  run_minutes: 1440\n");

  console.log(`Requests arrive in ${folder}. Start the bot with:\n`);
  console.log(`LARKCREW_HOME='${home}' LARKCREW_MODEL_URL=${url} LARKCREW_MODEL=relay larkcrew serve\n`);
} catch (error) {
  console.error(`${error.message}\nUsage: npm run relay -- [FOLDER] [--port N]`);
  process.exitCode = 2;
}
