import { z } from "zod";
import { loadResult } from "../../../documents/data/result.ts";
import type { CellEdit } from "../../../documents/edit/xlsx/spec.ts";
import { pictureSchema } from "../../../documents/make/chart/spec.ts";
import { workbookSchema } from "../../../documents/make/xlsx/spec.ts";
import { defineJob } from "../../../pool/job.ts";
import { sha256 } from "../../../store/files.ts";
import { defineMaker } from "./maker.ts";

function parsed<Spec>(schema: z.ZodType<Spec>, text: string): Spec {
  const { data, error } = schema.safeParse(JSON.parse(text));
  if (error) throw new Error(z.prettifyError(error));
  return data;
}

export const xlsxJob = defineMaker(import.meta.url, "make xlsx", async ({ text, brand }, load) =>
  (await import("../../../documents/make/xlsx/xlsx.ts")).makeXlsx(parsed(workbookSchema, text), load, brand),
);

export const chartJob = defineMaker(import.meta.url, "make chart", async ({ text, brand }, load) => {
  const spec = parsed(pictureSchema, text);
  return (await import("../../../documents/make/chart/chart.ts")).makeChart(
    spec,
    loadResult(spec.source, load),
    load,
    brand,
  );
});

export const editCellsJob = defineJob(import.meta.url, {
  name: "edit cells",
  seconds: 120,
  megabytes: 1536,
  async run({ name, bytes, edit }: { name: string; bytes: Buffer; edit: CellEdit }, { folder }) {
    const edited = await (await import("../../../documents/edit/xlsx/edit.ts")).editWorkbook(name, bytes, edit, folder);
    return { ...edited, hash: sha256(edited.bytes), before: sha256(bytes) };
  },
});
