import type { z } from "zod";
import { badCard } from "../refusal.ts";
import type { Tenant } from "../tenant/tenant.ts";
import {
  type CardContainer,
  type CardElement,
  type CardText,
  cardSchema,
  columnSchema,
  elementSchema,
} from "./card-schema.ts";
import { isWebUrl } from "./inline.ts";
import { readMarkdown } from "./markdown.ts";
import { type ButtonNode, findAll, type InputNode, type Node } from "./nodes.ts";

const MAX_NESTING = 5;
const MAX_TABLE_COMPONENTS = 5;
const MAX_TABLES_IN_MARKDOWN = 4;

type Element<Tag> = Extract<CardElement, { tag: Tag }>;

/** Where the walk is: the JSON path, and the tags of the containers around it. */
interface Place {
  path: string;
  within: string[];
}

export interface CardReading {
  nodes: Node[];
  markdownTables: number;
}

/** Turns card JSON into what a reader sees, and throws Feishu's refusal if its structure is wrong. */
export function readCard(tenant: Tenant, json: unknown): CardReading {
  const reader = new CardReader(tenant);
  return { nodes: [reader.card(json)], markdownTables: reader.markdownTables };
}

class CardReader {
  markdownTables = 0;
  #tableComponents = 0;
  readonly #names = new Set<string>();

  constructor(readonly tenant: Tenant) {}

  card(json: unknown): Node {
    const { config, header, body } = parse(cardSchema, json, "card");
    const tags = (header?.text_tag_list ?? []).flatMap(({ color, text }): Node[] => [
      " ",
      { kind: "label", color, children: [text.content] },
    ]);
    return {
      kind: "card",
      color: header?.template ?? "default",
      width: config?.width_mode,
      title: [...this.#text(header?.title), ...tags],
      subtitle: this.#text(header?.subtitle),
      children: this.#stack(body, { path: "card.body", within: [] }),
    };
  }

  #stack(container: CardContainer, { path, within }: Place): Node[] {
    if (within.length > MAX_NESTING)
      throw badCard("overLimit", `${path}: containers nest more than ${MAX_NESTING} deep`);
    const horizontal = container.direction === "horizontal";
    const children = container.elements.map((json, index) =>
      this.#element(json, { path: `${path}.elements[${index}]`, within }),
    );
    const gap = horizontal ? container.horizontal_spacing : container.vertical_spacing;
    return [{ kind: "stack", horizontal, gap, padding: container.padding, children }];
  }

  #element(json: unknown, place: Place): Node {
    const tag = json instanceof Object && "tag" in json ? json.tag : undefined;
    if (tag === "action" || tag === "note") throw badCard("oldTag", `${place.path}: schema 2.0 has no tag ${tag}`);
    const element = parse(elementSchema, json, place.path);
    if ((tag === "form" || tag === "table") && place.within.length > 0) {
      throw badCard("badJson", `${place.path}: a ${tag} belongs at the top level of the card`);
    }
    const inside = { path: place.path, within: [...place.within, element.tag] };
    switch (element.tag) {
      case "markdown":
        return {
          kind: "text",
          size: element.text_size,
          align: element.text_align,
          children: this.#markdown(element.content),
        };
      case "div":
        return this.#div(element);
      case "hr":
        return { kind: "hr", children: [] };
      case "img":
        return {
          kind: "image",
          key: element.img_key,
          alt: element.alt.content,
          isCropped: element.scale_type !== "fit_horizontal",
        };
      case "button":
        this.#claimName(element.name, place);
        return readButton(element, place);
      case "input":
        this.#claimName(element.name, place);
        return readInput(element);
      case "table":
        return this.#table(element);
      case "column_set":
        return this.#columns(element, inside);
      case "form":
        return this.#form(element, inside);
      case "collapsible_panel":
        return this.#panel(element, inside);
    }
  }

  #text(text: CardText | undefined): Node[] {
    if (!text) return [];
    return text.tag === "lark_md" ? this.#markdown(text.content) : [text.content];
  }

  #markdown(source: string): Node[] {
    const nodes = readMarkdown(this.tenant, source);
    const tables = findAll(nodes, "table").length;
    if (tables > MAX_TABLES_IN_MARKDOWN) throw badCard("overLimit", "card table number over limit");
    this.markdownTables += tables;
    return nodes;
  }

  #div({ text, fields = [] }: Element<"div">): Node {
    const lines = fields.map((field): Node => ({ kind: "text", children: this.#text(field.text) }));
    const children = [...this.#text(text), ...lines];
    return { kind: "text", size: text?.text_size, color: text?.text_color, align: text?.text_align, children };
  }

  #table({ columns, rows }: Element<"table">): Node {
    if (++this.#tableComponents > MAX_TABLE_COMPONENTS) throw badCard("overLimit", "card table number over limit");
    const head = columns.map((column): Node => ({ kind: "th", children: [column.display_name ?? column.name] }));
    const body = rows.map((row) =>
      columns.map(({ name, data_type }): Node => {
        const value = String(row[name] ?? "");
        return {
          kind: "td",
          children: data_type === "markdown" || data_type === "lark_md" ? this.#markdown(value) : [value],
        };
      }),
    );
    return { kind: "table", children: [head, ...body].map((children) => ({ kind: "tr", children })) };
  }

  #columns(set: Element<"column_set">, { path, within }: Place): Node {
    const children = set.columns.map((json, index): Node => {
      const place = { path: `${path}.columns[${index}]`, within };
      const column = parse(columnSchema, json, place.path);
      const { width, weight, vertical_align: align, background_style: color } = column;
      return { kind: "column", width, weight, align, color, children: this.#stack(column, place) };
    });
    const { flex_mode: mode, horizontal_spacing: gap, horizontal_align: align, background_style: color } = set;
    return { kind: "columns", mode, gap, align, color, children };
  }

  #form(form: Element<"form">, place: Place): Node {
    this.#claimName(form.name, place);
    const children = this.#stack(form, place);
    if (!findAll(children, "button").some((button) => button.formAction === "submit")) {
      throw badCard("badJson", `${place.path}: a form needs a button with form_action_type "submit"`);
    }
    return { kind: "form", children };
  }

  #panel(panel: Element<"collapsible_panel">, place: Place): Node {
    const { title } = panel.header;
    return {
      kind: "panel",
      expanded: panel.expanded ?? false,
      bordered: panel.border !== undefined,
      color: panel.background_color,
      title: title?.tag === "markdown" ? this.#markdown(title.content) : this.#text(title),
      children: this.#stack(panel, place),
    };
  }

  #claimName(name: string | undefined, { path, within }: Place): void {
    if (!name) {
      if (within.includes("form")) throw badCard("badJson", `${path}: a control in a form needs a name`);
      return;
    }
    if (this.#names.has(name)) throw badCard("badJson", `${path}: the name ${name} is used twice`);
    this.#names.add(name);
  }
}

function readButton(button: Element<"button">, { path, within }: Place): ButtonNode {
  if (button.form_action_type && !within.includes("form")) {
    throw badCard("badJson", `${path}: form_action_type outside a form`);
  }
  const url = button.behaviors?.find((behavior) => behavior.type === "open_url")?.default_url;
  return {
    kind: "button",
    label: button.text?.content ?? "",
    type: button.type ?? "default",
    size: button.size,
    width: button.width,
    disabled: button.disabled ?? false,
    name: button.name,
    formAction: button.form_action_type,
    value: button.behaviors?.find((behavior) => behavior.type === "callback")?.value,
    url: url && isWebUrl(url) ? url : undefined,
    confirm: button.confirm && { title: button.confirm.title.content, text: button.confirm.text.content },
  };
}

function readInput(input: Element<"input">): InputNode {
  return {
    kind: "input",
    name: input.name ?? "",
    label: input.label?.content ?? "",
    placeholder: input.placeholder?.content ?? "",
    initial: input.default_value ?? "",
    required: input.required ?? false,
    disabled: input.disabled ?? false,
    maxLength: input.max_length ?? 1000,
    type: input.input_type ?? "text",
    rows: input.rows ?? 5,
  };
}

function parse<T>(schema: z.ZodType<T>, json: unknown, path: string): T {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => `${[path, ...issue.path].join(".")}: ${issue.message}`);
  throw badCard("badJson", problems.join(", "));
}
