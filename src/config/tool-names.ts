/**
 * The tools that a role file may list, each with what it lets a role do, as the planner is told it.
 * They are kept apart from the tools' code, so that reading roles does not load it.
 */
const ABILITIES = {
  read_file: "",
  write_file: "Markdown, text, CSV and code files",
  edit_file: "",
  delete_file: "",
  list_files: "",
  web_search: "web search",
  fetch_url: "reading web pages",
  make_docx: "Word files",
  make_pdf: "PDF files",
  view_pages: "",
  make_html: "typeset pages for WeChat",
  make_slides: "PowerPoint decks",
  query_data: "computing over spreadsheets and CSV files",
  make_xlsx: "Excel workbooks",
  edit_cells: "changing or filling in an existing workbook",
  make_chart: "charts of computed figures",
  render_svg: "posters and diagrams as PNG",
  generate_image: "generated pictures",
  run_command: "running code",
};

export type OptionalToolName = keyof typeof ABILITIES;
export const OPTIONAL_TOOL_NAMES = Object.keys(ABILITIES) as [OptionalToolName, ...OptionalToolName[]];

export function abilityOf(tool: string): string {
  return ABILITIES[tool as OptionalToolName] ?? "";
}
