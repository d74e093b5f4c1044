import { rmSync } from "node:fs";
import { posix } from "node:path";
import { checkFileSize } from "../../../board/board.ts";
import { rendersOf, saveEdit, saveRender } from "../../../board/review/renders.ts";
import { suppliedAmong } from "../../workspace/supplied.ts";
import type { ToolContext } from "../tool.ts";

// Edit, never rebuild: a person's file is changed in place, and a made file never parts from its source in silence.

const SOURCES: Record<string, string> = { ".docx": ".md", ".pptx": ".slides.json", ".xlsx": ".sheets.json" };

export interface Edited {
  bytes: Buffer;
  hash: string;
  /** The hash of the file as it was. */
  before: string;
}

export function isSupplied({ board, task, workspace, supplied }: ToolContext, name: string): boolean {
  // Many disks ignore case.
  const isIt = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
  if (!supplied && !workspace.laid.some((file) => isIt(file.name))) return false;
  return (supplied ?? suppliedAmong(board, task, workspace.laid)).some(isIt);
}

/** Call before writing a whole file. */
export function checkMayMake(context: ToolContext, path: string): void {
  const { workspace } = context;
  const name = workspace.nameOf(workspace.pathOf(path));
  if (!isSupplied(context, name)) return;
  const tool = /\.xlsx$/i.test(name) ? "edit_cells" : /\.(pdf|png|jpe?g|webp)$/i.test(name) ? "" : "edit_file";
  const inPlace = tool && `To change it, use ${tool}, which keeps all else as it is. `;
  throw new Error(
    `${name} is a person's own file, and making it anew would lose what they put in it. ${inPlace}If a new file is wanted, give it another name.`,
  );
}

/** Saves an Office file that was changed in place, and returns what the model should hear of it. */
export function saveEdited(
  context: ToolContext,
  name: string,
  { bytes, hash, before }: Edited,
  { as = name, keepsWords = false } = {},
): string {
  const { board, workspace, signal } = context;
  const source = as === name && !keepsWords ? sourceOf(context, name, before) : undefined;
  // An outline is working material. Markdown is part of the work, and other files may be made from it.
  if (source && (!source.endsWith(".json") || isSupplied(context, source)))
    throw new Error(
      `${name} is made from ${source}, and would no longer agree with it. Edit ${source} and make the file again. To go on in ${name} alone, delete ${source} first.`,
    );
  checkFileSize(board, { name: as, size: bytes.length });
  signal.throwIfAborted();
  workspace.write(as, bytes);
  saveEdit(board, hash, { name, hash: before });
  if (keepsWords) for (const render of rendersOf(board, [{ hash: before }])) saveRender(board, { ...render, hash });
  if (!source) return `Saved ${as}.`;
  rmSync(workspace.pathOf(source));
  return `Saved ${as}. Its outline ${source} no longer describes it and was deleted, so make further changes in place too.`;
}

function sourceOf(context: ToolContext, name: string, hash: string): string | undefined {
  const { board, workspace, supplied } = context;
  if (isSupplied(context, name)) return undefined;
  const recorded = rendersOf(board, [{ hash }]).map(({ sourceName }) => sourceName);
  // A remote worker has no records, and goes by the name.
  const extension = posix.extname(name);
  const usual = supplied ? [name.slice(0, -extension.length) + SOURCES[extension.toLowerCase()]] : [];
  const isText = (source: string): boolean => /(\.(md|markdown|txt)|(?<!\.result)\.json)$/i.test(source);
  return [...recorded, ...usual].find((source) => isText(source) && workspace.hasFile(source));
}
