import { chatAvatar } from "./avatar.js";
import { byId, h } from "./dom.js";
import { formatTime, language, t } from "./settings.js";
import { messagesIn, openChat, state, visibleChats } from "./state.js";

const nameOf = (chat) => (chat.type === "p2p" ? t("directChat") : chat.name);

export function drawChats() {
  const list = byId("chats");
  const focused = [...list.children].indexOf(document.activeElement);
  list.replaceChildren(...visibleChats().map(drawEntry));
  list.children[focused]?.focus();
  drawTitle(state.chat);
}

function drawEntry(chat) {
  const messages = messagesIn(chat);
  const last = messages.at(-1);
  const count = messages.filter((message) => state.unread.has(message.id)).length;
  return h(
    "button",
    {
      type: "button",
      "aria-label": nameOf(chat),
      "aria-description": count > 0 && t("unread", { count }),
      "aria-current": String(chat.id === state.chat.id),
      onclick: () => openChat(chat),
    },
    chatAvatar(chat),
    h("span", { class: "name" }, nameOf(chat)),
    last && h("time", {}, formatTime(last.createTime)),
    h("span", { class: "last", "data-text": last ? last.excerpt || t("image") : t("noMessages") }),
    count > 0 && h("span", { class: "count" }, String(count)),
  );
}

function drawTitle(chat) {
  const names = new Intl.ListFormat(language, { style: "narrow" }).format(state.people.map((person) => person.name));
  const members =
    chat.type === "p2p" ? t("directMembers", state.speaker) : t("groupMembers", { names, bot: state.bot.name });
  byId("chat-title").replaceChildren(chatAvatar(chat), h("h2", {}, nameOf(chat)), h("p", {}, members));
}
