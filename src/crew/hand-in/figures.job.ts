import { TABLE_FILE } from "../../base/file-types.ts";
import { untraced, valuesIn } from "../../documents/data/figures.ts";
import { read } from "../../documents/read/read.job.ts";
import { defineJob } from "../../pool/job.ts";
import { FileStore, type StoredFile } from "../../store/files.ts";

interface Audit {
  /** The file store's folder. */
  root: string;
  work: { summary: string; files: StoredFile[] };
  inputs: { words: string; files: StoredFile[] };
  computed: number[];
}

/** Where an agent types figures. Word files, decks and workbooks are made from these. */
const TYPED = /\.(md|markdown|txt|csv|(slides|sheets|chart)\.json)$/i;
const LARGEST_SCANNED = 2 * 2 ** 20;
/** Among the cells of a longer table, some value lies near any figure at all. */
const TABLE_CHARS = 20_000;

export const untracedJob = defineJob(import.meta.url, {
  name: "trace figures",
  async run({ root, work, inputs, computed }: Audit, { folder }): Promise<string[]> {
    const store = new FileStore(root);
    const textOf = async (file: StoredFile): Promise<string> =>
      file.size > LARGEST_SCANNED && (TABLE_FILE.test(file.name) || TYPED.test(file.name))
        ? ""
        : read(file.name, store.read(file), folder).catch(() => "");
    const stated = [inputs.words];
    for (const file of inputs.files.filter(({ name }) => !/\.(png|jpe?g|gif|webp)$/i.test(name))) {
      const text = await textOf(file);
      if (!TABLE_FILE.test(file.name) || text.length <= TABLE_CHARS) stated.push(text);
    }
    for (const file of work.files.filter(({ name, size }) => /\.xlsx$/i.test(name) && size <= LARGEST_SCANNED)) {
      const { openWorkbook } = await import("../../documents/read/xlsx/cells.ts");
      stated.push(
        openWorkbook(file.name, store.read(file), "stored")
          .flatMap((sheet) => sheet.read().computed)
          .join(" "),
      );
    }
    const known = { computed, stated: valuesIn(stated.join("\n")) };
    const texts = [["the summary", work.summary]];
    for (const file of work.files.filter(({ name }) => TYPED.test(name)))
      texts.push([file.name, wordsOf(file.name, await textOf(file))]);
    return texts.flatMap(([place, text = ""]) =>
      untraced(text, known).map(({ figure, around }) => `- ${figure} in ${place}: "${around}"`),
    );
  },
});

/** Without the formats and formulas of a workbook's outline, and with a CSV file's commas not taken for thousands. */
function wordsOf(name: string, text: string): string {
  if (/\.csv$/i.test(name)) return text.replace(/"[^"]*"|,/g, (found) => (found === "," ? " | " : found));
  return /\.json$/i.test(name)
    ? text.replace(/"formats": \{[^}]*\}|"(formula|source|image)": ".*"/g, "").replaceAll("\\n", " ")
    : text;
}
