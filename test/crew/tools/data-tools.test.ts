import { expect, test } from "vitest";
import { call } from "../../support/model-server.ts";
import { startShell } from "../../support/shell.ts";

test("a CSV file for Excel runs nothing, and a saved result can be neither typed nor left stale", async () => {
  const tables = { t: "in.csv" };
  const results: string[] = [];
  const steps = [
    call("write_file", { path: "in.csv", content: "a,b\n=1+1,-5\n" }),
    call("query_data", { tables, sql: "SELECT '@x' AS a, b FROM t", save_as: "out.csv" }),
    {
      calls: [
        ["query_data", { tables, sql: "FROM t", save_as: "r" }],
        ["make_xlsx", { path: "book", sheets: [{ name: "s", source: "r" }] }],
      ],
    },
    call("write_file", { path: "r.result.json", content: "{}" }),
    call("query_data", { tables, sql: "SELECT b FROM t", save_as: "r" }),
    call("kanban_complete", { summary: "Done" }),
    {
      calls: [
        ["make_xlsx", { path: "book.xlsx" }],
        ["kanban_complete", { summary: "Done" }],
      ],
    },
  ];
  const { kanban, archived } = await startShell({
    script({ isReview, step, lastResult }) {
      if (isReview) return call("kanban_approve", { comment: "Fine" });
      results[step] = lastResult;
      return steps[step];
    },
  });
  await kanban("create", "Clean", "--assignee", "analyst");
  await kanban("dispatch");
  expect([results[4], results[6]]).toEqual([
    expect.stringContaining("Only query_data"),
    expect.stringContaining("again with make_xlsx"),
  ]);
  const files = Object.fromEntries(Object.entries(archived()).map(([path, text]) => [path.split("/").at(-1), text]));
  expect(files).toEqual({
    "book.xlsx": expect.stringMatching(/^PK/),
    "book.sheets.json": expect.stringContaining('"source": "r"'),
    "r.result.json": expect.stringContaining('"rows":[["-5"]]'),
    "in.csv": "a,b\n'=1+1,-5\n",
    "out.csv": "\ufeffa,b\r\n'@x,-5",
  });
});
