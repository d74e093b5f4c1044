import { oneLine } from "../../base/text/shorten.ts";
import { table } from "../read/markdown.ts";
import { type Database, identifier, rowsOf } from "./database.ts";

const SAMPLE_ROWS = 5;
const VALUES_LISTED = 12;

/** A table's size, each column's type and spread, its first rows, and what looks wrong in it. */
export async function describeTable(database: Database, alias: string): Promise<string> {
  const from = `FROM ${identifier(alias)}`;
  const sample = await database.runAndReadAll(`${from} LIMIT ${SAMPLE_ROWS}`);
  const [rows = 0, distinct = 0] =
    (await rowsOf(database, `SELECT count(*), (SELECT count(*) FROM (SELECT DISTINCT * ${from})) ${from}`))[0]?.map(
      Number,
    ) ?? [];
  const oddities =
    rows > distinct ? [`Rows that repeat an earlier one exactly, and are counted: ${rows - distinct}.`] : [];
  const lines = [["Column", "Type", "Empty", "Distinct", "Values"]];
  for (const [at, name] of sample.columnNames().entries()) {
    const column = identifier(name);
    const type = String(sample.columnType(at));
    const isNumber = /INT|DECIMAL|DOUBLE/.test(type);
    const extra = isNumber
      ? `, sum(${column}), count(*) FILTER (${column} < 0), quantile_disc(abs(${column}), 0.9)`
      : "";
    const [filled, kinds, least, most, sum, negative, usual] =
      (
        await rowsOf(
          database,
          `SELECT count(${column}), count(DISTINCT ${column}), min(${column}), max(${column}) ${extra} ${from}`,
        )
      )[0] ?? [];
    const spread =
      type === "VARCHAR"
        ? await commonest(database, column, from, Number(kinds))
        : `${least} to ${most}${isNumber ? `, sum ${sum}` : ""}`;
    lines.push([name, type, String(rows - Number(filled)), String(kinds), Number(filled) > 0 ? spread : ""]);
    if (Number(negative) > 0 && Number(negative) < rows / 5) oddities.push(`${name} is negative in ${negative} rows.`);
    if (Number(usual) > 0 && Number(most) > Number(usual) * 50)
      oddities.push(`${name} reaches ${most}, though nine in ten are at most ${usual}.`);
    if (at === 0 && Number(filled) < rows && Number(filled) > 0)
      oddities.push(
        `${name} has gaps. If each means "as above", fill them: last_value(${column} IGNORE NULLS) OVER (ORDER BY rowid).`,
      );
  }
  const first = sample.getRowsJson().map((row) => row.map((cell) => oneLine(String(cell ?? ""), 60)));
  return [
    `${rows} rows.`,
    table(lines),
    `First rows:\n${table([sample.columnNames(), ...first])}`,
    oddities.map((line) => `- ${line}`).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

async function commonest(database: Database, column: string, from: string, kinds: number): Promise<string> {
  const limit = kinds > VALUES_LISTED * 4 ? 3 : VALUES_LISTED;
  const values = await rowsOf(
    database,
    `SELECT ${column}, count(*) ${from} WHERE ${column} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${limit}`,
  );
  return (
    values.map(([value, count]) => `${oneLine(String(value), 30)} (${count})`).join(", ") + (kinds > limit ? ", …" : "")
  );
}
