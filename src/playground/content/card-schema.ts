import { z } from "zod";

// Card JSON 2.0 refuses unknown properties, so every object here is strict. Components that the playground cannot draw
// (pickers, charts and the like) are left out, and so are refused although Feishu has them.

const oneOf = <const T extends string[]>(...values: T): z.ZodOptional<z.ZodEnum<z.core.util.ToEnum<T[number]>>> =>
  z.enum(values).optional();
const string = z.string().optional();
const flag = z.boolean().optional();
const count = z.int().positive().optional();
const matching = (pattern: RegExp): z.ZodOptional<z.ZodString> => z.string().regex(pattern).optional();
const translations = z.record(z.string(), z.string()).optional();

const HUES = [
  "blue",
  "wathet",
  "turquoise",
  "green",
  "yellow",
  "orange",
  "red",
  "carmine",
  "violet",
  "purple",
  "indigo",
];
const edges = matching(/^(0|-?\d{1,2}px)( (0|-?\d{1,2}px)){0,3}$/);
const spacing = matching(/^(default|small|medium|large|extra_large|\d{1,2}px)$/);
const controlWidth = matching(/^(default|fill|[1-9]\d{2,}px)$/);
const horizontalAlign = oneOf("left", "center", "right");
const verticalAlign = oneOf("top", "center", "bottom");

const elementId = matching(/^[A-Za-z]\w{0,19}$/);
const placed = { element_id: elementId, margin: edges };
const layout = {
  direction: oneOf("vertical", "horizontal"),
  padding: edges,
  horizontal_spacing: spacing,
  vertical_spacing: spacing,
  horizontal_align: horizontalAlign,
  vertical_align: verticalAlign,
};

const plainText = z.strictObject({
  tag: z.literal("plain_text"),
  content: z.string(),
  i18n_content: translations,
  element_id: elementId,
  text_size: string,
  text_color: string,
  text_align: horizontalAlign,
  lines: count,
});
const shortText = plainText.extend({ content: z.string().max(100) });
const richText = plainText.extend({ tag: z.enum(["plain_text", "lark_md"]) });
export type CardText = z.infer<typeof richText>;

const icon = z
  .strictObject({
    tag: z.enum(["standard_icon", "custom_icon"]),
    token: string,
    color: string,
    img_key: string,
    size: string,
  })
  .optional();
const platformUrls = { pc_url: string, ios_url: string, android_url: string };
const urls = z.strictObject({ url: string, ...platformUrls });
const jump = z.strictObject({ multi_url: urls }).optional();

const behavior = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("callback"), value: z.unknown().optional() }),
  z.strictObject({ type: z.literal("open_url"), default_url: z.string(), ...platformUrls }),
]);
const control = {
  ...placed,
  name: string,
  required: flag,
  width: controlWidth,
  disabled: flag,
  disabled_tips: plainText.optional(),
  confirm: z.strictObject({ title: plainText, text: plainText }).optional(),
  behaviors: z.array(behavior).optional(),
};

const markdown = z.strictObject({
  tag: z.literal("markdown"),
  ...placed,
  content: z.string(),
  i18n_content: translations,
  text_size: string,
  text_align: horizontalAlign,
  icon,
});

const div = z.strictObject({
  tag: z.literal("div"),
  ...placed,
  text: richText.optional(),
  fields: z.array(z.strictObject({ is_short: flag, text: richText })).optional(),
  width: matching(/^(fill|auto|\d{2,3}px)$/),
  icon,
});

const hr = z.strictObject({ tag: z.literal("hr"), ...placed });

const img = z.strictObject({
  tag: z.literal("img"),
  ...placed,
  img_key: z.string(),
  alt: plainText,
  title: plainText.optional(),
  scale_type: oneOf("crop_center", "crop_top", "fit_horizontal"),
  size: matching(/^(stretch|large|medium|small|tiny|\d+px \d+px)$/),
  corner_radius: string,
  transparent: flag,
  preview: flag,
});

const button = z.strictObject({
  tag: z.literal("button"),
  ...control,
  text: shortText.optional(),
  type: matching(/^(default|text|laser|(primary|danger)(_text|_filled)?)$/),
  size: oneOf("tiny", "small", "medium", "large"),
  icon,
  hover_tips: plainText.optional(),
  form_action_type: oneOf("submit", "reset"),
});

const input = z.strictObject({
  tag: z.literal("input"),
  ...control,
  label: plainText.optional(),
  label_position: oneOf("top", "left"),
  placeholder: shortText.optional(),
  default_value: string,
  input_type: oneOf("text", "multiline_text", "password"),
  max_length: z.int().min(1).max(1000).optional(),
  rows: count,
  max_rows: count,
  auto_resize: flag,
  show_icon: flag,
});

const tableColumn = z.strictObject({
  name: z.string(),
  display_name: string,
  data_type: oneOf("text", "lark_md", "markdown", "number"),
  width: string,
  horizontal_align: horizontalAlign,
  vertical_align: verticalAlign,
});
const table = z.strictObject({
  tag: z.literal("table"),
  ...placed,
  columns: z.array(tableColumn).max(50),
  rows: z.array(z.record(z.string(), z.union([z.string(), z.number()]))),
  page_size: z.int().min(1).max(10).optional(),
  row_height: string,
  row_max_height: string,
  freeze_first_column: flag,
  header_style: z.record(z.string(), z.unknown()).optional(),
});

// A container's children are parsed as the walk reaches them, which lets a refusal say exactly where the fault is.
const children = z.array(z.unknown());

export const columnSchema = z.strictObject({
  tag: z.literal("column"),
  ...placed,
  ...layout,
  elements: children.default([]),
  width: matching(/^(auto|weighted|\d{2,3}px)$/),
  weight: z.int().min(1).max(5).optional(),
  background_style: string,
  action: jump,
});

const columnSet = z.strictObject({
  tag: z.literal("column_set"),
  ...placed,
  columns: children,
  flex_mode: oneOf("none", "stretch", "flow", "bisect", "trisect"),
  horizontal_spacing: spacing,
  horizontal_align: horizontalAlign,
  background_style: string,
  action: jump,
});

const form = z.strictObject({
  tag: z.literal("form"),
  ...placed,
  ...layout,
  name: z.string().min(1),
  elements: children,
});

const panel = z.strictObject({
  tag: z.literal("collapsible_panel"),
  ...placed,
  ...layout,
  elements: children.default([]),
  expanded: flag,
  background_color: string,
  border: z.strictObject({ color: string, corner_radius: string }).optional(),
  header: z.strictObject({
    title: z.discriminatedUnion("tag", [plainText, markdown]).optional(),
    background_color: string,
    vertical_align: verticalAlign,
    padding: edges,
    position: oneOf("top", "bottom"),
    width: oneOf("fill", "auto", "auto_when_fold"),
    icon,
    icon_position: oneOf("left", "right", "follow_text"),
    icon_expanded_angle: z.literal([-180, -90, 90, 180]).optional(),
  }),
});

export const elementSchema = z.discriminatedUnion("tag", [
  markdown,
  div,
  hr,
  img,
  button,
  input,
  table,
  columnSet,
  form,
  panel,
]);
export type CardElement = z.infer<typeof elementSchema>;

const headerTag = z.strictObject({
  tag: z.literal("text_tag"),
  element_id: elementId,
  text: plainText,
  color: oneOf(...HUES, "neutral", "lime"),
});

const body = z.strictObject({ ...layout, elements: children.default([]) });
export type CardContainer = z.infer<typeof body>;

export const cardSchema = z.strictObject({
  schema: z.literal("2.0", 'the playground takes only cards with schema "2.0"'),
  config: z
    .strictObject({
      update_multi: z.literal(true).optional(),
      width_mode: oneOf("default", "compact", "fill"),
      summary: z.strictObject({ content: string, i18n_content: translations }).optional(),
      locales: z.array(z.string()).optional(),
      enable_forward: flag,
      enable_forward_interaction: flag,
      use_custom_translation: flag,
      streaming_mode: flag,
      streaming_config: z.record(z.string(), z.unknown()).optional(),
      style: z.record(z.string(), z.unknown()).optional(),
    })
    .optional(),
  card_link: urls.optional(),
  header: z
    .strictObject({
      title: richText,
      subtitle: richText.optional(),
      template: oneOf(...HUES, "grey", "default"),
      text_tag_list: z.array(headerTag).max(3).optional(),
      icon,
      padding: edges,
    })
    .optional(),
  body: body.default({ elements: [] }),
});
