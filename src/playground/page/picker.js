import { avatar } from "./avatar.js";
import { byId, h } from "./dom.js";
import { t } from "./settings.js";
import { state } from "./state.js";

const draft = byId("draft");
const picker = byId("picker");

let candidates = [];
let active = 0;

/** The `@` before the caret and what has been typed after it. A Chinese keyboard may give the full-width sign. */
function typedMention() {
  return /(?<!\w)[@＠]([^\s@＠]*)$/.exec(draft.value.slice(0, draft.selectionStart));
}

export function updatePicker() {
  const typed = typedMention()?.[1].toLowerCase();
  const others = state.chat.type === "group" ? state.people.filter((person) => person !== state.speaker) : [];
  show(typed === undefined ? [] : [state.bot, ...others].filter(({ name }) => name.toLowerCase().startsWith(typed)), 0);
}

export function closePicker() {
  show([], 0);
}

/** Says whether the key was the picker's. */
export function pickerKey(key) {
  if (candidates.length === 0) return false;
  if (key === "ArrowDown" || key === "ArrowUp") {
    show(candidates, (active + (key === "ArrowDown" ? 1 : candidates.length - 1)) % candidates.length);
  } else if (key === "Enter" || key === "Tab") choose(candidates[active]);
  else if (key === "Escape") closePicker();
  else return false;
  return true;
}

function show(people, index) {
  candidates = people;
  active = index;
  picker.hidden = people.length === 0;
  picker.replaceChildren(...people.map(drawOption));
  if (picker.hidden) draft.removeAttribute("aria-activedescendant");
  else draft.setAttribute("aria-activedescendant", `option-${active}`);
}

function drawOption(person, index) {
  return h(
    "div",
    {
      id: `option-${index}`,
      role: "option",
      "aria-label": person.name,
      "aria-selected": String(index === active),
      // The focus stays in the draft.
      onmousedown: (event) => event.preventDefault(),
      onclick: () => choose(person),
    },
    avatar(person),
    person.name,
    person === state.bot && h("span", { class: "badge" }, t("botBadge")),
  );
}

function choose(person) {
  const start = typedMention()?.index ?? draft.selectionStart;
  draft.setRangeText(`@${person.name} `, start, draft.selectionStart, "end");
  draft.dispatchEvent(new Event("input"));
}
