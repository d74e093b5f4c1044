import { z } from "zod";
import { unreadable } from "../chat/message.ts";

// Other bots' cards come in three shapes: version 1.0, version 2.0, and rows of post nodes under a title.
// Their components change often, so this follows the fields that hold others and does not list the tags.

const HOLDERS = ["header", "title", "subtitle", "body", "elements", "columns", "fields", "actions", "text", "extra"];
const NOT_TEXT: Record<string, string> = {
  img: "picture",
  img_combination: "pictures",
  chart: "chart",
  audio: "audio",
  video: "video",
};
const MAX_DEPTH = 30;

const fieldsSchema = z.record(z.string(), z.unknown());
const tableSchema = z.object({
  columns: z.array(z.object({ name: z.string(), display_name: z.string().optional() })),
  rows: z.array(fieldsSchema),
});

/** A card's words in reading order, as Markdown. Mentions stay `<at>` tags. */
export function cardText(node: unknown, depth: number = 0): string {
  if (typeof node === "string" || typeof node === "number") return String(node);
  if (!(node instanceof Object)) return "";
  if (depth > MAX_DEPTH) return unreadable("part of a card");
  const read = (inner: unknown): string => cardText(inner, depth + 1);
  if (Array.isArray(node))
    return lines(node.map((inner) => (Array.isArray(inner) ? inner.map(read).join("") : read(inner))));
  const fields = fieldsSchema.safeParse(node).data ?? {};
  const tag = String(fields.tag);
  if (Object.hasOwn(NOT_TEXT, tag)) return unreadable(NOT_TEXT[tag] as string);
  if (tag === "at" || tag === "person") return `<at id=${read(fields.user_id)}>${read(fields.user_name)}</at>`;
  if (tag === "table") return tableText(fields, read);
  const [translated] = Object.values(
    fieldsSchema.safeParse(fields.i18n_elements ?? fields.i18n_content ?? fields.i18n).data ?? {},
  );
  const text = lines([read(fields.content), ...HOLDERS.map((name) => read(fields[name]))]);
  const whole = fields.i18n_elements && !fields.elements ? lines([text, read(translated)]) : text || read(translated);
  const url = read(fields.href ?? fields.url ?? linkOf(fields));
  if (url) return `[${whole}](${url})`;
  return tag === "button" ? `[button: ${whole}]` : whole;
}

function linkOf({ behaviors }: Record<string, unknown>): unknown {
  return z
    .array(fieldsSchema)
    .safeParse(behaviors)
    .data?.find(({ type }) => type === "open_url")?.default_url;
}

function tableText(fields: object, read: (cell: unknown) => string): string {
  const table = tableSchema.safeParse(fields).data;
  if (!table) return unreadable("table");
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", ", ")).join(" | ")} |`;
  return lines([
    row(table.columns.map(({ name, display_name }) => display_name ?? name)),
    row(table.columns.map(() => "---")),
    ...table.rows.map((cells) => row(table.columns.map(({ name }) => read(cells[name])))),
  ]);
}

function lines(texts: string[]): string {
  return texts.filter(Boolean).join("\n");
}
