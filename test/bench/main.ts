import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { ack } from "./ack.ts";
import type { Benchmark } from "./benchmark.ts";
import { board } from "./board.ts";
import { claim } from "./claim.ts";
import { create } from "./create.ts";
import { crowd } from "./crowd.ts";
import { chats, paused } from "./dispatch.ts";
import { handoff } from "./handoff.ts";
import { heavy, tenfold } from "./heavy.ts";
import { idle } from "./idle.ts";
import { jobs } from "./jobs.ts";
import { notice } from "./notice.ts";
import { pages } from "./pages.ts";
import { recall } from "./recall.ts";
import { reply } from "./reply.ts";
import { scale } from "./scale.ts";
import { sheets } from "./sheets.ts";
import { soak } from "./soak.ts";
import { start } from "./start.ts";
import { sweep } from "./sweep.ts";
import { workers } from "./workers.ts";

const BENCHMARKS: Record<string, Benchmark> = {
  ack,
  reply,
  crowd,
  scale,
  chats,
  paused,
  start,
  heavy,
  tenfold,
  idle,
  handoff,
  notice,
  claim,
  create,
  sweep,
  recall,
  workers,
  board,
  sheets,
  pages,
  jobs,
  soak,
};

const wanted = process.argv.slice(2);
const chosen = Object.entries(BENCHMARKS).filter(([name]) => wanted.length === 0 || wanted.includes(name));
const unknown = wanted.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(", ")}`);
  process.exit(2);
}

async function report(name: string, { title, run }: Benchmark) {
  const load = loadavg()[0]?.toFixed(2);
  console.log(`\n${name}: ${title}`);
  console.log(`        ${cpus()[0]?.model}, ${availableParallelism()} cores, load ${load}, Node ${process.version}`);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "larkcrew-bench-")));
  try {
    for (const { figures, target, isMet } of await run(folder)) {
      console.log(target ? `  ${isMet ? "pass" : "MISS"}  ${figures} (target: ${target})` : `        ${figures}`);
      if (target && !isMet) process.exitCode = 1;
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

// Each gets a new process. One that has grown starts its children slowly, and they inherit its peak memory.
for (const [name, benchmark] of chosen) {
  const alone = [...process.execArgv, import.meta.filename, name];
  if (chosen.length === 1) await report(name, benchmark);
  else if (spawnSync(process.execPath, alone, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
