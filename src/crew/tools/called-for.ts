import { TABLE_FILE } from "../../base/file-types.ts";
import type { Role } from "../../config/roles.ts";
import type { ToolContext } from "./tool.ts";

/** The files whose review may need each tool. A tool that is not here suits any review. */
const CALLED_FOR_BY: Record<string, RegExp> = {
  make_docx: /\.(md|docx)$/i,
  make_html: /\.html$/i,
  make_pdf: /\.pdf$/i,
  make_slides: /\.slides\.json$/i,
  make_xlsx: /\.sheets\.json$/i,
  make_chart: /\.chart\.json$/i,
  render_svg: /\.svg$/i,
  view_pages: /\.(docx?|pptx?|xlsx?|pdf)$/i,
  edit_cells: /\.xlsx$/i,
  query_data: new RegExp(`${TABLE_FILE.source}|\\.zip$`, "i"),
  // Whatever is no document, table, picture or source of one may be code.
  run_command: /(?<!\.(md|txt|docx?|pptx?|xlsx?|csv|pdf|png|jpe?g|svg|(slides|sheets|chart|result)\.json))$/i,
};

/** Whether to describe the tool to the model. A reviewer has every maker, and most reviews need one or two. */
export function isCalledFor(name: string, role: Role, { run, task, workspace }: ToolContext): boolean {
  const files = CALLED_FOR_BY[name];
  if (!files || !run.isReview || task.options.site) return true;
  const isNamed = [role.prompt, task.title, task.body, task.acceptance].some((text) => text.includes(name));
  return isNamed || workspace.laid.some((file) => files.test(file.name));
}
