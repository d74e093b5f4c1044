import { h, icon } from "./dom.js";
import { state } from "./state.js";

export function avatar({ openId, name }) {
  if (openId === state.bot.openId) return h("img", { class: "avatar", src: "/assets/logo.svg", alt: "" });
  const seat = state.people.findIndex((person) => person.openId === openId);
  // The initial is drawn by the style sheet, which keeps it out of copied text.
  return h("span", { class: "avatar", "data-seat": seat, "data-initial": [...name][0], "aria-hidden": "true" });
}

export function chatAvatar(chat) {
  return chat.type === "p2p" ? avatar(state.bot) : h("span", { class: "avatar group" }, icon("group"));
}
