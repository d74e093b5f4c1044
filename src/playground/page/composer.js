import { avatar } from "./avatar.js";
import { followLatest, quotation } from "./conversation.js";
import { byId, h, isComposing } from "./dom.js";
import { toast } from "./overlays.js";
import { closePicker, pickerKey, updatePicker } from "./picker.js";
import * as server from "./server.js";
import { formatSize, settings, t } from "./settings.js";
import { messagesIn, quote, speakAs, state } from "./state.js";

const draft = byId("draft");
const files = byId("files");
const DRAFT_KEY = "draft";

// One request at a time, so that messages arrive in the order in which they were sent.
let sending = Promise.resolve();

export function setUpComposer() {
  byId("composer").addEventListener("submit", (event) => {
    event.preventDefault();
    sendDraft();
  });
  draft.addEventListener("keydown", onKey);
  draft.addEventListener("input", onDraftChange);
  draft.addEventListener("click", updatePicker);
  draft.addEventListener("blur", closePicker);
  draft.addEventListener("paste", (event) => {
    // Text copied from an office program comes with a picture of itself.
    if (event.clipboardData.files.length === 0 || event.clipboardData.types.includes("text/rtf")) return;
    event.preventDefault();
    sendFiles(event.clipboardData.files);
  });
  byId("quoting").lastElementChild.addEventListener("click", () => {
    quote(undefined);
    draft.focus();
  });
  byId("mention").addEventListener("click", () => {
    const afterWord = /\w$/.test(draft.value.slice(0, draft.selectionStart));
    draft.focus();
    draft.setRangeText(afterWord ? " @" : "@", draft.selectionStart, draft.selectionEnd, "end");
    onDraftChange();
  });
  byId("unaddressed").lastElementChild.addEventListener("click", () => {
    setDraft(`@${state.bot.name} ${draft.value}`);
    draft.focus();
  });
  byId("attach").addEventListener("click", () => files.click());
  files.addEventListener("change", () => {
    sendFiles(files.files);
    files.value = "";
  });
  for (const type of ["dragover", "drop"]) document.addEventListener(type, onDrag);
}

export function drawComposer() {
  const names = { name: state.speaker.name, bot: state.bot.name };
  draft.placeholder = t(state.chat.type === "group" ? "groupPlaceholder" : "placeholder", names);
  drawUnaddressed();
  byId("quoting").hidden = !state.quote;
  byId("quoting").firstElementChild.textContent = state.quote ? quotation(state.quote) : "";
  drawSpeakers();
  drawStarters();
}

/** As in Feishu, the bot hears a group's message only if it is mentioned or quoted. */
function drawUnaddressed() {
  const isHeard = state.chat.type !== "group" || state.quote?.fromBot;
  byId("unaddressed").hidden = isHeard || !draft.value.trim() || /(?<!\w)[@＠]/.test(draft.value);
}

export function restoreDraft() {
  draft.value = sessionStorage.getItem(DRAFT_KEY) ?? "";
  onDraftChange();
}

function drawSpeakers() {
  const speakers = byId("speakers");
  if (speakers.hasChildNodes()) return;
  const choices = state.people.map((person, seat) => {
    const onchange = () => speakAs(state.people[seat]);
    const radio = h("input", { type: "radio", name: "speaker", checked: person === state.speaker, onchange });
    return h("label", {}, radio, avatar(person), h("span", { class: "name" }, person.name));
  });
  speakers.append(...choices);
}

function drawStarters() {
  const starters = byId("starters");
  starters.classList.toggle(
    "roomy",
    messagesIn(state.chat).every((message) => message.fromBot),
  );
  if (starters.dataset.chatType === state.chat.type) return;
  starters.dataset.chatType = state.chat.type;
  const prefix = state.chat.type === "group" ? `@${state.bot.name} ` : "";
  const buttons = settings.starters.map(({ command, hint }) => {
    const text = prefix + command;
    const onclick = () => {
      const fields = { ...posting(), quote: undefined, text };
      enqueue(() => server.say(fields));
    };
    const words = h("span", {}, h("span", { class: "mention" }, prefix), command);
    return h("button", { type: "button", "aria-label": text, title: hint, onclick }, words, h("small", {}, hint));
  });
  starters.replaceChildren(...buttons);
}

function onKey(event) {
  if (isComposing(event)) return;
  if (pickerKey(event.key)) event.preventDefault();
  else if (event.key === "Escape") quote(undefined);
  else if (event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    sendDraft();
  }
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop" && state.chat) sendFiles(event.dataTransfer.files);
}

function onDraftChange() {
  sessionStorage.setItem(DRAFT_KEY, draft.value);
  drawUnaddressed();
  byId("send").disabled = !draft.value.trim();
  draft.style.height = "auto";
  draft.style.height = `${draft.scrollHeight}px`;
  updatePicker();
}

function setDraft(text) {
  draft.value = text;
  onDraftChange();
}

/** Who speaks where. Taken at the moment of sending, since the person may switch before the request goes out. */
function posting() {
  return { from: state.speaker.openId, chat: state.chat.id, quote: state.quote?.id };
}

function sendDraft() {
  const text = draft.value.trim();
  if (!text) return;
  const fields = { ...posting(), text };
  const quoted = state.quote;
  setDraft("");
  quote(undefined);
  draft.focus();
  enqueue(
    () => server.say(fields),
    () => {
      setDraft([text, draft.value].filter(Boolean).join("\n"));
      if (quoted?.chatId === state.chat.id) quote(quoted);
    },
  );
}

function sendFiles(chosen) {
  const fields = posting();
  const limit = settings.maxFileBytes;
  for (const file of chosen) {
    if (file.size === 0) toast("warning", t("fileEmpty", file));
    else if (file.size > limit) toast("warning", t("fileTooLarge", { name: file.name, limit: formatSize(limit) }));
    else enqueue(() => server.attach(fields, file));
  }
  quote(undefined);
}

function enqueue(request, onFailure) {
  followLatest();
  sending = sending.then(request).catch(() => {
    toast("error", t("sendFailed"));
    onFailure?.();
  });
}
