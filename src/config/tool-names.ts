/** The tools that a role file may list. Named here so that reading roles does not load the tools' code. */
export const OPTIONAL_TOOL_NAMES = [
  "read_file",
  "write_file",
  "edit_file",
  "delete_file",
  "list_files",
  "web_search",
  "fetch_url",
  "make_docx",
  "make_html",
  "make_slides",
  "render_svg",
  "generate_image",
  "run_command",
] as const;

export type OptionalToolName = (typeof OPTIONAL_TOOL_NAMES)[number];
