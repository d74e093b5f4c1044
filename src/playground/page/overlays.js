import { byId, h, icon } from "./dom.js";
import { t } from "./settings.js";

const TOAST_MS = 5000;

/** `type` is one of Feishu's four: info, success, warning or error. */
export function toast(type, text) {
  const element = h("p", { class: "toast", "data-type": type }, icon(type), text);
  byId("toasts").append(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/** Resolves to the value of the button that closed the dialog, or to "" if it was dismissed. */
function showDialog(attributes, ...children) {
  const dialog = h("dialog", attributes, ...children);
  dialog.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button || target === dialog) dialog.close(button?.value ?? "");
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

export async function askToConfirm({ title, text }) {
  const choices = h(
    "div",
    { class: "choices" },
    h("button", { type: "button", class: "button" }, t("cancel")),
    h("button", { type: "button", class: "button", "data-type": "primary_filled", value: "yes" }, t("confirm")),
  );
  const content = h("div", {}, h("h2", {}, title), h("p", {}, text), choices);
  return (await showDialog({ class: "confirm", "aria-label": title }, content)) === "yes";
}

export function showPicture(src, alt) {
  const close = h("button", { type: "button", class: "icon-button", "aria-label": t("close") }, icon("close"));
  return showDialog({ class: "lightbox", "aria-label": alt }, h("img", { src, alt }), close);
}
