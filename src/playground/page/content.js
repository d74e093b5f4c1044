import { drawButton, drawInput } from "./controls.js";
import { h, icon } from "./dom.js";
import { showPicture } from "./overlays.js";
import { fileUrl } from "./server.js";
import { formatSize, t } from "./settings.js";

const MARKUP = new Set("p blockquote pre ul li hr br tr th td strong em del u code".split(" "));
const GAPS = { small: "4px", medium: "8px", large: "12px", extra_large: "16px" };
const FLEX_ALIGN = { center: "center", right: "flex-end", bottom: "flex-end" };

/** Feishu's colours come in shades, such as `grey-600`. The page has one of each hue. */
const hue = (color) => (color === "default" ? undefined : color?.split("-")[0]);

/** Draws the tree that the server made of a message. */
export function drawContent(message) {
  return draw(message.nodes, { messageId: message.id, labels: [], panels: 0 });
}

function draw(nodes, context) {
  return nodes.map((node) => (typeof node === "string" ? node : drawNode(node, context)));
}

function drawNode(node, context) {
  const children = draw(node.children ?? [], context);
  if (MARKUP.has(node.kind)) return h(node.kind, {}, children);
  // A message's headings rank below the page's own.
  if (/^h\d$/.test(node.kind)) return h("h4", { class: node.kind }, children);
  return DRAWERS[node.kind](node, children, context);
}

const DRAWERS = {
  ol: ({ start }, children) => h("ol", { start }, children),
  table: (_node, rows) => h("div", { class: "table" }, h("table", {}, h("tbody", {}, rows))),
  link: ({ href }, children) => h("a", { href, target: "_blank", rel: "noreferrer" }, children),
  font: ({ color }, children) => h("span", { "data-ink": hue(color) }, children),
  label: ({ color }, children) => h("span", { class: "label", "data-ink": hue(color) ?? "neutral" }, children),
  mention: ({ id, name = id, notifies }) => h("span", { class: "mention" }, notifies ? `@${name}` : name),
  text: ({ size, color, align }, children) =>
    h("div", { class: "text", "data-size": size, "data-ink": hue(color), style: { textAlign: align } }, children),
  image: drawImage,
  file: drawFile,
  card: drawCard,
  panel: drawPanel,
  stack: ({ horizontal, gap, padding }, children) =>
    h("div", { class: horizontal ? "stack across" : "stack", style: { gap: GAPS[gap] ?? gap, padding } }, children),
  columns: ({ mode = "none", gap, align, color }, children) => {
    const style = { gap: GAPS[gap] ?? gap, justifyContent: FLEX_ALIGN[align] };
    return h("div", { class: "columns", "data-mode": mode, "data-paper": hue(color), style }, children);
  },
  column: ({ width = "auto", weight = 1, align, color }, children) => {
    const style = { flex: width === "weighted" ? `${weight} 1 0` : `0 1 ${width}`, justifyContent: FLEX_ALIGN[align] };
    return h("div", { class: "column", "data-paper": hue(color), style }, children);
  },
  form: (_node, children) => h("form", { novalidate: true, onsubmit: (event) => event.preventDefault() }, children),
  input: (node, _children, context) => drawInput(node, context),
  button: (node, _children, context) => drawButton(node, context),
};

function drawImage({ key, alt, isCropped }) {
  const src = fileUrl(key);
  const name = alt || t("image");
  const attributes = { type: "button", class: "picture", title: t("viewImage"), onclick: () => showPicture(src, name) };
  return h("button", attributes, h("img", { src, alt: name, class: isCropped ? "cropped" : "" }));
}

function drawFile({ key, name, size }) {
  const extension = /\.(\w{1,4})$/.exec(name)?.[1] ?? "";
  return h(
    "a",
    { class: "file", href: fileUrl(key), download: name, "aria-label": t("download", { name }) },
    h("span", { class: "sheet", "data-extension": extension }),
    h("span", { class: "details" }, h("span", {}, name), h("small", {}, formatSize(size))),
    icon("download"),
  );
}

function drawCard({ color, width, title, subtitle }, children, context) {
  const header =
    title.length > 0 &&
    h(
      "header",
      { "data-ink": hue(color), "data-paper": hue(color) },
      h("h3", {}, draw(title, context)),
      subtitle.length > 0 && h("div", {}, draw(subtitle, context)),
    );
  return h("div", { class: "card", "data-width": width }, header, children);
}

function drawPanel({ expanded, bordered, color, title }, children, context) {
  const onclick = ({ currentTarget }) => {
    currentTarget.dataset.toggled = "true";
  };
  const summary = h(
    "summary",
    { "data-key": `panel:${context.panels++}`, onclick },
    h("div", {}, draw(title, context)),
  );
  const attributes = { class: bordered ? "panel bordered" : "panel", open: expanded, "data-paper": hue(color) };
  return h("details", attributes, summary, children);
}
