import { h, isComposing } from "./dom.js";
import { askToConfirm, toast } from "./overlays.js";
import * as server from "./server.js";
import { t } from "./settings.js";
import { state } from "./state.js";

export function drawInput(node, { messageId }) {
  const multiline = node.type === "multiline_text";
  const field = h(multiline ? "textarea" : "input", {
    name: node.name,
    "data-key": `input:${node.name}`,
    "aria-label": node.label || node.placeholder || node.name,
    placeholder: node.placeholder,
    maxlength: node.maxLength,
    required: node.required,
    disabled: node.disabled,
    autocomplete: "off",
    ...(multiline ? { rows: node.rows } : { type: node.type }),
    oninput: () => markMissing(field, false),
    onkeydown: (event) => {
      if (event.key !== "Enter" || multiline || isComposing(event)) return;
      event.preventDefault();
      // With several submit buttons, Enter would have to guess between verdicts.
      const submits = field.form?.querySelectorAll("[data-action=submit]");
      if (submits?.length === 1) submits[0].click();
    },
  });
  field.defaultValue = node.initial;
  const problem = h("span", { class: "problem", id: `${messageId}-${node.name}` }, t("required"));
  return h("label", { class: "field" }, node.label && h("span", {}, node.label), field, problem);
}

function markMissing(field, missing) {
  field.setAttribute("aria-invalid", missing);
  if (missing) field.setAttribute("aria-describedby", field.nextElementSibling.id);
  else field.removeAttribute("aria-describedby");
}

export function drawButton(node, { messageId, labels }) {
  const nth = labels.filter((label) => label === node.label).length;
  labels.push(node.label);
  const button = h(
    "button",
    {
      type: node.formAction === "reset" ? "reset" : "button",
      class: "button",
      "data-key": `button:${nth}:${node.label}`,
      "data-action": node.formAction,
      "data-type": node.type,
      "data-size": node.size,
      disabled: node.disabled,
      style: { width: node.width === "fill" ? "100%" : node.width },
      onclick: () => node.formAction === "reset" || press(button, node, { messageId, label: node.label, nth }),
    },
    node.label,
  );
  return button;
}

async function press(button, node, target) {
  if (button.ariaBusy === "true") return;
  const fields = node.formAction === "submit" ? [...button.form.querySelectorAll("input, textarea")] : [];
  const missing = fields.filter((field) => field.validity.valueMissing);
  for (const field of missing) markMissing(field, true);
  if (missing.length > 0) return missing[0].focus();
  if (node.confirm && !(await askToConfirm(node.confirm))) return;
  if (node.url) window.open(node.url, "_blank", "noreferrer");

  // Busy rather than disabled, which would throw a keyboard user's focus away.
  button.ariaBusy = "true";
  try {
    const form = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    const result = await server.click({ ...target, from: state.speaker.openId, form });
    if (result.error) toast("error", t("clickFailed", { code: result.error }));
    if (result.toast) toast(result.toast.type, result.toast.content);
  } catch (error) {
    toast("error", t(error.status === 409 ? "cardChanged" : "sendFailed"));
  } finally {
    button.ariaBusy = null;
  }
}

/** Swaps a card for its new edition, keeping what was typed, which panels were opened, and the focus. */
export function replaceKeepingInput(old, fresh) {
  const keyed = (root) => [...root.querySelectorAll("[data-key]")];
  const previous = new Map(keyed(old).map((element) => [element.dataset.key, element]));
  const focused = document.activeElement;
  old.replaceWith(fresh);
  for (const element of keyed(fresh)) {
    const before = previous.get(element.dataset.key);
    if (!before) continue;
    if (before.dataset.toggled) {
      element.parentElement.open = before.parentElement.open;
      element.dataset.toggled = "true";
    }
    if ("defaultValue" in before && before.value !== before.defaultValue) {
      element.value = before.value;
      element.setSelectionRange(before.selectionStart, before.selectionEnd);
    }
    if (before === focused) element.focus({ preventScroll: true });
  }
}
