import type { ButtonOf, Purpose } from "./kinds.ts";

// The few parts of Feishu's card JSON 2.0 that Larkcrew uses. An unknown property fails a whole card.

export type Element = { tag: string } & Record<string, unknown>;
export type Colour = "blue" | "wathet" | "green" | "orange" | "red" | "grey" | "indigo";

export interface Card {
  schema: "2.0";
  config: { update_multi: true; summary: { content: string } };
  header?: Record<string, unknown>;
  body: { elements: Element[] };
}

export interface Header {
  title: string;
  subtitle?: string;
  colour: Colour;
}

/** What a button sends back. `view` names the card, whose stored row says what the card was about. */
export interface Action {
  action: ButtonOf<Purpose>;
  view: string;
  /** For a card that is redrawn: which edition was on the screen. */
  revision?: number;
  /** For a card that lists several. */
  round?: number;
  act?: number;
  item?: number;
  person?: string;
}

type Maybe<Value> = Value | false | undefined;

/** `summary` is what the chat list and notifications show. */
export function card(header: Header | { summary: string }, elements: Maybe<Element>[]): Card {
  const body = { elements: elements.filter((element): element is Element => Boolean(element)) };
  if ("summary" in header)
    return { schema: "2.0", config: { update_multi: true, summary: { content: header.summary } }, body };
  const { title, subtitle, colour } = header;
  return {
    schema: "2.0",
    config: { update_multi: true, summary: { content: subtitle ? `${title} · ${subtitle}` : title } },
    header: { title: plain(title), ...(subtitle && { subtitle: plain(subtitle) }), template: colour },
    body,
  };
}

function plain(content: string): Element {
  return { tag: "plain_text", content };
}

/** `content` must already be safe: escaped text, or the output of `fitMarkdown`. */
export function markdown(content: string): Element {
  return { tag: "markdown", content };
}

export function paragraph(text: string): Element {
  return { tag: "div", text: plain(text) };
}

export function footnote(text: string): Element {
  return { tag: "div", text: { ...plain(text), text_size: "notation", text_color: "grey" } };
}

/** Folded away until its title is tapped. */
export function panel(title: string, elements: Maybe<Element>[]): Element {
  const icon = { tag: "standard_icon", token: "down-small-ccm_outlined" };
  const header = { title: plain(title), icon, icon_position: "right", icon_expanded_angle: -180 };
  return { tag: "collapsible_panel", expanded: false, header, elements: elements.filter(Boolean) };
}

export function rule(): Element {
  return { tag: "hr" };
}

export function button(
  label: string,
  value: Action,
  type: "primary_filled" | "danger" | "default" = "default",
): Element {
  return { tag: "button", text: plain(label), type, width: "fill", behaviors: [{ type: "callback", value }] };
}

export function linkButton(label: string, url: string): Element {
  return {
    tag: "button",
    text: plain(label),
    type: "default",
    width: "fill",
    behaviors: [{ type: "open_url", default_url: url }],
  };
}

export function row(...elements: Element[]): Element {
  const columns = elements.map((element) => ({ tag: "column", width: "weighted", weight: 1, elements: [element] }));
  return { tag: "column_set", columns };
}

/** A line of a list, with its own small button at the right. */
export function beside(line: Element, action: Element): Element {
  const column = { tag: "column", vertical_align: "center" };
  const columns = [
    { ...column, width: "weighted", weight: 1, elements: [line] },
    { ...column, width: "auto", elements: [{ ...action, width: "default" }] },
  ];
  return { tag: "column_set", columns };
}

/**
 * A text box and its submit buttons; the text comes back as `form.reason`.
 * It is not `required`, so that an empty one reaches the bot and gets a question instead of a red border.
 */
export function textForm(placeholder: string, ...buttons: Parameters<typeof button>[]): Element {
  const input = { tag: "input", name: "reason", width: "fill", max_length: 1000, placeholder: plain(placeholder) };
  const submits = buttons.map(([label, value, type]) => ({
    ...button(label, value, type),
    // A form's click may come with its name alone.
    name: ["submit", value.action, ...value.view.split(":")].join("__"),
    form_action_type: "submit",
  }));
  // The last two stand side by side under the box, and any other above it.
  const under = submits.length > 1 ? [row(...submits.slice(-2))] : submits;
  return { tag: "form", name: "form", elements: [...submits.slice(0, -2), input, ...under] };
}

export function withFootnote(original: Card, text: string): Card {
  return { ...original, body: { elements: [...original.body.elements, footnote(text)] } };
}
