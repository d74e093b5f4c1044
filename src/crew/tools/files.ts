import { readFileSync, rmSync, statSync } from "node:fs";
import { extname } from "node:path";
import { z } from "zod";
import { pictureType, RESULT_EXTENSION } from "../../base/file-types.ts";
import { BYTE_ORDER_MARK, decodeText, encodeLike } from "../../base/text/decode.ts";
import { fileSize } from "../../base/text/shorten.ts";
import { checkFileSize } from "../../board/board.ts";
import { getChat } from "../../board/chats.ts";
import { defuseCsv } from "../../documents/data/csv.ts";
import { editDocumentJob } from "../../documents/edit/edit.job.ts";
import { shrinkPictureJob } from "../../documents/make/pictures.job.ts";
import { readDocument } from "../../documents/read/index.ts";
import { scannedPages } from "../../documents/read/pdf/scans.ts";
import { unpackJob } from "../../documents/read/read.job.ts";
import { drawPageJob, recogniseJob } from "../../documents/read/scan.job.ts";
import type { Caller } from "../../pool/pool.ts";
import { sha256InTurns } from "../../store/files.ts";
import { checkMayMake, isSupplied, saveEdited } from "./documents/in-place.ts";
import { shapeOfLongTable } from "./documents/query.ts";
import { callerOf, defineTool, type Picture, type ToolContext, type ToolOutput } from "./tool.ts";

const PAGE_CHARS = 20_000;
const PAGE = new RegExp(`.{1,${PAGE_CHARS}}`, "gsu");
const PAGES_RECOGNISED = 10;
const FILES_LISTED = 500;
const path = z.string();
export const page = z.coerce.number().int().min(1).nullish();
const readInput = z.object({
  path,
  page,
  pdf_page: page.describe("As a picture"),
  ocr: z.boolean().nullish().describe("If you cannot see pictures"),
});
const editInput = z.object({
  path,
  old: z.string().nullish(),
  new: z.string().nullish(),
  nth: z.coerce.number().int().min(0).nullish(),
  track: z.boolean().nullish(),
  comment: z.string().nullish(),
  clean: z.boolean().nullish(),
  save_as: z.string().nullish(),
});
type EditInput = z.infer<typeof editInput> & { old: string };
const DOCUMENT = /\.((do[ct]|p[op]t)[xm]?|xls[xm]|pdf|wps|dps|od[tp])$/i;
const UNSEEN = "If you cannot see it and need its text, read it again with ocr: true.";

/** The last long document, so that its next page does not parse it again. */
let lastRead: { hash: string; text: string } | undefined;

function bytesOf({ board, workspace }: ToolContext, name: string): Buffer {
  const file = workspace.existingFile(name);
  checkFileSize(board, { name, size: statSync(file).size });
  return readFileSync(file);
}

/** A file of the folder, or one inside a zip there: `a.zip/b.docx`. */
export async function bytesAt(context: ToolContext, name: string): Promise<Buffer> {
  const [, archive, path] = /^(.+?\.zip)\/(.+)$/i.exec(name) ?? [];
  if (!archive || !path) return bytesOf(context, name);
  const bytes = await unpackJob({ name: archive, bytes: bytesOf(context, archive), path }, callerOf(context));
  checkFileSize(context.board, { name, size: bytes.length });
  return bytes;
}

export async function pictureOf(
  name: string,
  bytes: Buffer,
  caller: Caller,
): Promise<{ text: string; picture: Picture }> {
  const { width, height, ...small } = await shrinkPictureJob(bytes, caller);
  return { text: `${name} is a picture of ${width} × ${height} pixels.`, picture: { name, ...small } };
}

/** Any file as an agent reads it. */
export async function readBytes(
  name: string,
  bytes: Buffer,
  wanted?: number | null,
  caller: Caller = { chat: null },
): Promise<ToolOutput> {
  if (pictureType(bytes)) return pictureOf(name, bytes, caller);
  const hash = await sha256InTurns(bytes);
  const text = (wanted && lastRead?.hash === hash && lastRead.text) || (await readDocument(name, bytes, caller));
  lastRead = text.length > PAGE_CHARS ? { hash, text } : lastRead;
  return pageOf(text, wanted ?? 1);
}

/** Whether a model sees is known only once it has been sent a picture, so it is shown one and told the other way. */
async function readFile(input: z.infer<typeof readInput>, context: ToolContext): Promise<ToolOutput> {
  const caller = callerOf(context);
  const file = { name: input.path, bytes: await bytesAt(context, input.path) };
  const isPicture = pictureType(file.bytes) !== undefined;
  if (isPicture && input.ocr) return pageOf(await recogniseJob(file, caller), input.page ?? 1);
  const isPdf = !isPicture && file.bytes.subarray(0, 1024).includes("%PDF-");
  const show = async (page: number, text: string): Promise<ToolOutput> => {
    const { picture } = await pictureOf(file.name, await drawPageJob({ ...file, page }, caller), caller);
    return { text: `${text}[Page ${page} is shown as a picture. ${UNSEEN}]`, picture };
  };
  if (isPdf && input.pdf_page)
    return input.ocr ? recogniseJob({ ...file, pages: [input.pdf_page] }, caller) : show(input.pdf_page, "");

  const output = await readBytes(file.name, file.bytes, input.page, caller);
  if (typeof output !== "string") return { ...output, text: `${output.text} ${UNSEEN}` };
  const scans = isPdf ? scannedPages(output) : [];
  if (scans[0] === undefined) return output;
  const pages = scans.slice(0, input.ocr ? PAGES_RECOGNISED : 1);
  const rest = scans.slice(pages.length);
  const more = rest.length > 0 ? `[Still unread, each to be read with pdf_page: ${rest.join(", ")}.]\n` : "";
  if (!input.ocr) return show(scans[0], `${output}\n\n${more}`);
  return `${output}\n\n${await recogniseJob({ ...file, pages }, caller)}\n${more}`.trim();
}

/** A coder's CSV is for a program. */
function isForExcel({ actor, task }: ToolContext, name: string): boolean {
  return /\.csv$/i.test(name) && actor.id !== "coder" && !task.options.site;
}

/** Excel misreads a UTF-8 CSV with no byte-order mark, and runs cells that begin with =. */
function asNewFile(context: ToolContext, name: string, content: string): Buffer {
  if (!isForExcel(context, name)) return Buffer.from(content);
  const needsMark = /\P{ASCII}/u.test(content) && !content.startsWith(BYTE_ORDER_MARK);
  return Buffer.from((needsMark ? BYTE_ORDER_MARK : "") + defuseCsv(content));
}

function writeText({ board, workspace }: ToolContext, name: string, content: string, bytes: Buffer): string {
  if (/\.(docx|pptx|xlsx|pdf|png|jpe?g|zip)$/i.test(name))
    throw new Error("That kind of file is not text. Use the tool that makes or edits it, or hand in Markdown.");
  if (name.endsWith(RESULT_EXTENSION)) throw new Error("Only query_data saves a result. Change the query.");
  checkFileSize(board, { name, size: bytes.length });
  workspace.write(name, bytes);
  return `Saved ${name} (${[...content].length} characters).`;
}

function editText(context: ToolContext, input: EditInput, bytes: Buffer): string {
  if (input.track || input.comment || input.clean)
    throw new Error("Only a Word file takes `track`, `comment` and `clean`.");
  const text = decodeText(bytes, input.path);
  // Models write \n whatever the file uses, and a file may use both.
  const isAsWritten = !text.includes("\r\n") || (/[^\r]\n/.test(input.old) && text.includes(input.old));
  const inFileStyle = (passage: string): string => (isAsWritten ? passage : passage.replace(/\r?\n/g, "\r\n"));
  const [old, now] = [inFileStyle(input.old), inFileStyle(input.new ?? "")];
  const pieces = text.split(old);
  const count = pieces.length - 1;
  if (count === 0) throw new Error("`old` is not in the file. Read the file and copy the passage exactly.");
  const nth = input.nth ?? (count === 1 ? 1 : Number.POSITIVE_INFINITY);
  if (nth > count)
    throw new Error(
      `\`old\` occurs ${count} times. Include more of its surroundings, or pass nth: its number, or 0 for all.`,
    );
  const joined = pieces.reduce((whole, piece, at) => whole + (nth === 0 || nth === at ? now : old) + piece);
  // Formulas that a person put in their own CSV stay as they are.
  const edited = isForExcel(context, input.path) && defuseCsv(text) === text ? defuseCsv(joined) : joined;
  return writeText(context, input.save_as || input.path, edited, encodeLike(bytes, edited));
}

async function editDocument(context: ToolContext, input: EditInput, bytes: Buffer): Promise<string> {
  const { board, config, locales, roles, actor, task, workspace } = context;
  const { path, save_as: copy, ...asked } = input;
  const name = workspace.nameOf(workspace.pathOf(path));
  const { language } = locales.get(task.chatId && getChat(board, task.chatId).language);
  // Word shows the time as it is written, whatever the zone.
  const date = `${new Date(board.now()).toLocaleString("sv", { timeZone: config.timezone }).replace(" ", "T")}Z`;
  const edit = {
    ...asked,
    signature: { author: roles.displayName(actor.id, language), date },
    isSupplied: isSupplied(context, name),
  };
  const edited = await editDocumentJob({ name, bytes, edit }, callerOf(context));
  const as = copy ? workspace.nameOf(workspace.pathOf(copy)) : name;
  const keepsWords = (asked.new ?? asked.old) === asked.old;
  return [saveEdited(context, name, edited, { as, keepsWords }), ...edited.notes].join(" ");
}

function checkIsFree({ workspace }: ToolContext, path: string, copy: string): void {
  if (extname(copy).toLowerCase() !== extname(path).toLowerCase())
    throw new Error(`\`save_as\` must end in ${extname(path)} too.`);
  const name = workspace.nameOf(workspace.pathOf(copy));
  if (workspace.has(name) && name !== workspace.nameOf(workspace.pathOf(path)))
    throw new Error(`${name} is there already. To go on changing it, give it as \`path\`.`);
}

export function pageOf(text: string, page: number): string {
  // Not split into characters, which for a long document would take gigabytes.
  const all = text.match(PAGE) ?? [""];
  const pages = all.length;
  if (page > pages) throw new Error(`There is no page ${page}; the last is ${pages}.`);
  if (pages === 1) return text || "(empty file)";
  const next = page < pages ? ` Read page ${page + 1} for more.` : "";
  return `${all[page - 1]}\n\n[Page ${page} of ${pages}.${next}]`;
}

export const fileTools = {
  read_file: defineTool({
    description: "Read a file: text, PDF, Office (old formats and WPS too), a zip or a picture.",
    input: readInput,
    isReadOnly: true,
    run: async (input, context) =>
      (!input.page && (await shapeOfLongTable(context, input.path))) || readFile(input, context),
  }),

  write_file: defineTool({
    description: "Create or replace a text file.",
    input: z.object({ path, content: z.string() }),
    run(input, context) {
      checkMayMake(context, input.path);
      return writeText(context, input.path, input.content, asNewFile(context, input.path, input.content));
    },
  }),

  edit_file: defineTool({
    description: "Replace a passage of a text, Word or PowerPoint file. Quote `old` exactly.",
    input: editInput,
    run(given, context) {
      const input = { ...given, old: given.old ?? "" };
      if (!input.old && (!input.clean || input.new || input.comment))
        throw new Error("Give `old`, or clean: true alone to accept a Word file's tracked changes.");
      if (input.old && typeof input.new !== "string" && !input.comment)
        throw new Error("Give `new`. An empty one removes the passage.");
      if (input.save_as) checkIsFree(context, input.path, input.save_as);
      const bytes = bytesOf(context, input.path);
      const isDocument = DOCUMENT.test(input.path);
      return isDocument ? editDocument(context, input, bytes) : editText(context, input, bytes);
    },
  }),

  delete_file: defineTool({
    description: "Delete a file from your folder, so that it is not handed in.",
    input: z.object({ path }),
    run(input, { workspace }) {
      rmSync(workspace.existingFile(input.path));
      return `Deleted ${input.path}.`;
    },
  }),

  list_files: defineTool({
    description: "List the files in your folder, or under one of its subfolders.",
    input: z.object({ path: path.nullish() }),
    isReadOnly: true,
    run(input, { workspace }) {
      const files = workspace.list(input.path ?? ".");
      const lines = files.slice(0, FILES_LISTED).map(({ name, size }) => `${name} (${fileSize(size)})`);
      if (files.length > FILES_LISTED) lines.push(`… and ${files.length - FILES_LISTED} more`);
      return lines.join("\n") || "(no files)";
    },
  }),
};
