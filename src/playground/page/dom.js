export const byId = (id) => document.getElementById(id);

/** Builds an element. Strings become text nodes: nothing on this page is ever parsed as HTML. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The page's CSP forbids style attributes, but not setting properties.
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

const ICONS = {
  at: "M16 12a4 4 0 1 1-8 0 4 4 0 0 1 8 0v1.5a2.5 2.5 0 0 0 5 0V12a9 9 0 1 0-4 7.5",
  clip: "M16 7v9a4.5 4.5 0 0 1-9 0V6.5a3 3 0 0 1 6 0V16a1.5 1.5 0 0 1-3 0V8",
  send: "M12 19V5M6 11l6-6 6 6",
  close: "M7 7l10 10M17 7L7 17",
  reply: "M10 6l-6 5.5 6 5.5M4 11.5h10a6 6 0 0 1 6 6",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  group:
    "M12 8.5a3 3 0 1 1-6 0 3 3 0 0 1 6 0M3.5 19a5.5 5 0 0 1 11 0M15.5 5.7a3 3 0 0 1 0 5.6M17.5 14.5a5 5 0 0 1 3 4.5",
  success: "M7 12.5l3.5 3.5 6.5-7.5",
  info: "M12 11v6M12 7v.1",
  warning: "M12 7v6M12 17v.1",
  error: "M8 8l8 8M16 8l-8 8",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** While an input method is composing, Enter and the arrows belong to it. Safari shows this only as key code 229. */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}
