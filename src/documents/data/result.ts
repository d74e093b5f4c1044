import { z } from "zod";
import { RESULT_EXTENSION } from "../../base/file-types.ts";

/** A query's result as `save_as` keeps it, for `make_xlsx` and `make_chart`. Dates and wide numbers are text. */
const resultSchema = z.object({
  columns: z.array(z.object({ name: z.string(), type: z.enum(["text", "number", "date"]) })),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()]))),
});

export type Result = z.infer<typeof resultSchema>;

/** The file of the result saved under this name, however a model spells it. */
export function resultFile(name: string): string {
  return name.replace(/(\.result)?\.(json|csv)$/i, "") + RESULT_EXTENSION;
}

export function loadResult(name: string, load: (file: string) => Buffer): Result {
  return resultSchema.parse(JSON.parse(load(resultFile(name)).toString()));
}
