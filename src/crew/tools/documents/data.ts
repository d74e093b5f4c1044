import { z } from "zod";
import { verbatimInReview } from "../../../board/review/versions.ts";
import { resultFile } from "../../../documents/data/result.ts";
import { cellEditSchema } from "../../../documents/edit/xlsx/spec.ts";
import { pictureSchema } from "../../../documents/make/chart/spec.ts";
import { workbookSchema } from "../../../documents/make/xlsx/spec.ts";
import { noteQuery } from "../../hand-in/queries.ts";
import { bytesAt } from "../files.ts";
import { callerOf, defineTool } from "../tool.ts";
import { chartJob, editCellsJob, xlsxJob } from "./data.job.ts";
import { asJson, makeFile, shown } from "./documents.ts";
import { checkMayMake, saveEdited } from "./in-place.ts";
import { queryData } from "./query.ts";

const path = z.string().describe("The file to make");

export const dataTools = {
  query_data: defineTool({
    description:
      "Run DuckDB SQL over spreadsheets and CSV files of your folder, with joins across them. Use it for every sum, count or comparison. " +
      "First call it with no `sql`, to see each table's columns and oddities. Titles and total rows are skipped, and amounts and dates are typed.",
    input: z.object({
      tables: z
        .record(z.string().min(1), z.string())
        .describe(
          'By the name that your SQL uses: {"sales": "sales.xlsx"}. Also "file.xlsx#Sheet", or "file.xlsx#Sheet!A3:F90" for a range that starts with its header',
        ),
      sql: z.string().nullish(),
      save_as: z
        .string()
        .nullish()
        .describe(
          "A name under which make_xlsx and make_chart find the whole result. One that ends in .csv makes a CSV file instead",
        ),
    }),
    isReadOnly: true,
    async run({ tables, sql, save_as: name }, context) {
      const { board, task, workspace } = context;
      if (name && !sql?.trim()) throw new Error("`save_as` needs `sql`.");
      if (name && (task.kind === "planner" || verbatimInReview(board, task)))
        throw new Error("Nothing can be saved in this run. Leave out `save_as`.");
      const savedAs = name
        ? workspace.nameOf(workspace.pathOf(/\.csv$/i.test(name) ? name : resultFile(name)))
        : undefined;
      if (savedAs) checkMayMake(context, savedAs);
      return queryData(context, tables, sql?.trim() || undefined, savedAs);
    },
  }),

  make_xlsx: defineTool({
    description:
      "Make an Excel workbook, with formulas and charts. Give `sheets`, or leave them out to make it again from its .sheets.json file.",
    input: z.object({ path, sheets: workbookSchema.shape.sheets.nullish() }),
    async run({ path: name, sheets }, context) {
      const recipe = { tool: "make_xlsx", extension: ".xlsx", sourceExtension: ".sheets.json", make: xlsxJob };
      return (await makeFile(context, recipe, { path: name }, sheets && asJson({ sheets }))).made.warnings.join("\n");
    },
  }),

  edit_cells: defineTool({
    description:
      "Change an existing .xlsx in place: set cells, insert rows or add a sheet. Styles and charts are kept, and formulas recalculated.",
    input: z.object({ path: z.string(), ...cellEditSchema.shape }),
    async run({ path: file, ...edit }, context) {
      const { board, run, workspace } = context;
      const name = workspace.nameOf(workspace.existingFile(file));
      const { report, figures, ...edited } = await editCellsJob(
        { name, bytes: await bytesAt(context, name), edit },
        callerOf(context),
      );
      const saved = saveEdited(context, name, edited);
      noteQuery(board, run, { tables: { workbook: name }, sql: null, savedAs: null, answer: report, figures });
      return `${saved}\n${report}`;
    },
  }),

  make_chart: defineTool({
    description:
      "Draw a saved result as a PNG chart that reads on a phone, for the chat or a document. Give only `path` to make it again from its .chart.json file.",
    input: z.object({ path, ...pictureSchema.partial().shape }),
    async run({ path: file, ...spec }, context) {
      const recipe = { tool: "make_chart", extension: ".png", sourceExtension: ".chart.json", make: chartJob };
      const changed = (saved: () => string): string => asJson({ ...JSON.parse(saved()), ...JSON.parse(asJson(spec)) });
      const { name, made } = await makeFile(context, recipe, { path: file }, spec.source ? asJson(spec) : changed);
      return shown(name, made.bytes, made.warnings, callerOf(context));
    },
  }),
};
