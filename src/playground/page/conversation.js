import { avatar } from "./avatar.js";
import { drawContent } from "./content.js";
import { replaceKeepingInput } from "./controls.js";
import { byId, h, icon } from "./dom.js";
import { formatTime, t } from "./settings.js";
import { messagesIn, quote, state } from "./state.js";

const NEAR_BOTTOM_PX = 48;

const scroller = byId("scroller");
const log = byId("log");
const jump = byId("jump");

/** Each message is drawn once and kept, so that a form holds its input while other chats are open. */
const drawn = new Map();
let shownChatId;
let following = true;
let lastScrollTop = 0;
let followedHeight = 0;
let composingIn;

export function followLatest() {
  following = true;
  jump.hidden = true;
  scroller.scrollTop = scroller.scrollHeight;
  lastScrollTop = scroller.scrollTop;
  followedHeight = scroller.scrollHeight;
}

export function setUpConversation() {
  jump.addEventListener("click", followLatest);
  scroller.addEventListener("scroll", () => {
    const atBottom = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_BOTTOM_PX;
    // Content that changes size also moves the view. Only scrolling up in settled content means that the reader has left.
    const hasLeft = scroller.scrollTop < lastScrollTop && scroller.scrollHeight === followedHeight;
    following = atBottom || (following && !hasLeft);
    lastScrollTop = scroller.scrollTop;
    if (following) jump.hidden = true;
  });
  // Opening a panel is reading, and must not scroll its beginning out of sight.
  log.addEventListener("click", ({ target }) => {
    if (target.closest("details:not([open]) > summary")) following = false;
  });
  const resizes = new ResizeObserver(() => following && followLatest());
  resizes.observe(log);
  resizes.observe(scroller);
  // Replacing a field would end its input method's composition, so that card's update waits.
  log.addEventListener("compositionstart", ({ target }) => {
    composingIn = target;
  });
  log.addEventListener("compositionend", () => {
    composingIn = undefined;
    setTimeout(drawConversation);
  });
}

export function drawConversation() {
  const messages = messagesIn(state.chat);
  if (shownChatId !== state.chat.id) {
    shownChatId = state.chat.id;
    log.replaceChildren();
    followLatest();
  }
  byId("welcome").hidden = messages.some((message) => !message.fromBot);
  for (const message of messages) {
    const element = upToDate(message);
    if (element.isConnected) continue;
    log.append(element);
    jump.hidden = following;
  }
}

function upToDate(message) {
  const known = drawn.get(message.id);
  if (known && (known.edits === message.edits || known.element.contains(composingIn ?? null))) return known.element;
  const element = drawMessage(message);
  if (known) replaceKeepingInput(known.element, element);
  drawn.set(message.id, { element, edits: message.edits });
  return element;
}

function drawMessage(message) {
  const { id, senderId, senderName, fromBot, type, createTime } = message;
  const byline = h(
    "div",
    { class: "byline" },
    h("span", { class: "sender" }, senderName),
    fromBot && h("span", { class: "badge" }, t("botBadge")),
    h("time", { datetime: new Date(createTime).toISOString() }, formatTime(createTime)),
    message.threadId && h("span", {}, t("inThread")),
    message.edits > 0 && h("span", {}, t("updated")),
  );
  const reply = h(
    "button",
    {
      type: "button",
      class: "icon-button reply",
      "data-key": "reply",
      "aria-label": t("quote"),
      title: t("quote"),
      onclick: () => {
        quote(message);
        byId("draft").focus();
      },
    },
    icon("reply"),
  );
  const content = h(
    "div",
    { class: type === "text" || type === "post" ? "content bubble" : "content" },
    drawContent(message),
  );
  return h(
    "article",
    { class: "message", "aria-label": senderName, id, "data-from": fromBot ? "bot" : "person" },
    avatar({ openId: senderId, name: senderName }),
    h("div", { class: "said" }, byline, drawQuoted(message), h("div", { class: "row" }, content, reply)),
  );
}

export function quotation(message) {
  return t("quoting", { name: message.senderName }) + (message.excerpt || t("image"));
}

function drawQuoted({ parentId }) {
  const parent = state.messages.get(parentId);
  if (!parent) return undefined;
  return h("a", { class: "quoted", href: `#${parentId}` }, quotation(parent));
}
