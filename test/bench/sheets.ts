import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PACKAGE_ROOT } from "../../src/base/paths.ts";
import { MAX_ROWS } from "../../src/documents/data/grid.ts";
import { makeXlsx } from "../../src/documents/make/xlsx/xlsx.ts";
import { type Benchmark, median, ms } from "./benchmark.ts";

const TIMES = 3;
const HEADER = ["订单号", "日期", "地区", "产品", "数量", "单价", "金额", "销售员"];
const SQL = "SELECT 产品, round(sum(金额), 2)::DOUBLE FROM t GROUP BY 1 ORDER BY 1";

function orders(count: number) {
  return Array.from({ length: count }, (_, at) => {
    const [quantity, cents] = [1 + (at % 23), 990 + ((at * 37) % 9000)];
    const day = new Date(Date.UTC(2026, 0, 1 + (at % 365))).toISOString().slice(0, 10);
    return [
      `SO${at}`,
      day,
      `地区${at % 7}`,
      `产品${at % 40}`,
      quantity,
      cents / 100,
      (quantity * cents) / 100,
      `销售${at % 90}`,
    ];
  });
}

/** Each in a new process, as a pool job may be, from its launch. The code leaves its answer in `answer`. */
function measure(code: string): { answer: string; time: number; cpu: number; megabytes: number } {
  const report = `const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    console.log(JSON.stringify({ answer, time: performance.now(), cpu: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 }));`;
  return JSON.parse(
    execFileSync(process.execPath, ["--input-type=module", "-e", `${code};${report}`], {
      cwd: PACKAGE_ROOT,
      encoding: "utf8",
    }),
  );
}

function bare(path: string) {
  return measure(`const { DuckDBConnection } = (await import("node:module")).createRequire(import.meta.url)("@duckdb/node-api");
    const sql = ${JSON.stringify(SQL.replace("FROM t", `FROM read_csv('${path}')`))};
    const answer = (await (await DuckDBConnection.create()).runAndReadAll(sql)).getRowsJson()[0].join(" | ")`);
}

/** The built job, called as a pool process calls it. */
function ours(path: string, cache: string) {
  const built = (name: string) => JSON.stringify(pathToFileURL(join(PACKAGE_ROOT, "dist/src", name)).href);
  const order = { sources: [{ alias: "t", name: path, path, part: "" }], sql: SQL, cache };
  return measure(`const { runQuery } = await import(${built("crew/tools/documents/query.job.js")});
    const answer = await runQuery(${JSON.stringify(order)}, { folder: ${JSON.stringify(mkdtempSync(`${cache}-`))} }).then(({ text }) => text, String)`);
}

export const sheets: Benchmark = {
  title: "a grouped sum with query_data, from the launch of a new process",
  async run(folder) {
    const newCache = () => mkdtempSync(join(folder, "tables-"));
    const [csv = "", xlsx = "", long = ""] = ["orders.csv", "orders.xlsx", "long.csv"].map((name) =>
      join(folder, name),
    );
    writeFileSync(csv, [HEADER, ...orders(300_000)].join("\n"));
    writeFileSync(
      xlsx,
      makeXlsx({ sheets: [{ name: "订单", rows: [HEADER, ...orders(100_000)] }] }, () => Buffer.of()).bytes,
    );
    writeFileSync(long, `产品,金额\n${"龙井,1\n".repeat(MAX_ROWS + 1)}`);

    const pairs = Array.from({ length: TIMES }, () => [bare(csv), ours(csv, newCache())] as const);
    for (const [floor, { answer }] of pairs) assert(answer.includes(`| ${floor.answer} |`), answer);
    const middle = (side: 0 | 1, key: "time" | "cpu") => median(pairs.map((pair) => pair[side][key]));
    const ratio = middle(1, "time") / middle(0, "time");

    const cache = newCache();
    const stamps = () =>
      readdirSync(cache)
        .map((name) => statSync(join(cache, name)).mtimeMs)
        .join();
    const first = ours(xlsx, cache);
    const written = stamps();
    const second = ours(xlsx, cache);
    assert(first.answer.includes("40 rows") && second.answer === first.answer, first.answer);
    const refused = ours(long, cache);
    assert.match(refused.answer, /which is the limit/);
    const cost = ({ time, cpu }: typeof first) => `${ms(time)} (${ms(cpu)} of CPU)`;
    return [
      { figures: `300,000-row CSV, bare DuckDB: ${ms(middle(0, "time"))} (${ms(middle(0, "cpu"))} of CPU)` },
      {
        figures: `300,000-row CSV: ${ms(middle(1, "time"))} (${ms(middle(1, "cpu"))} of CPU), ${ratio.toFixed(2)} times`,
        target: "at most 2",
        isMet: ratio <= 2,
      },
      {
        figures: `100,000-row XLSX: ${cost(first)}, ${first.megabytes.toFixed(0)} MB`,
        target: "at most 10 s and 500 MB",
        isMet: first.time <= 10_000 && first.megabytes <= 500,
      },
      { figures: `a second query of it: ${cost(second)}`, target: "not loaded again", isMet: stamps() === written },
      {
        figures: `more than ${MAX_ROWS.toLocaleString("en")} rows, refused: ${cost(refused)}`,
        target: "at most 2 s",
        isMet: refused.time <= 2000,
      },
    ];
  },
};
