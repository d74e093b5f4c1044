import { language } from "./settings.js";
import { state } from "./state.js";

// Who speaks, where, and in reply to what is kept in the address, so that it outlives a reload and each tab has its own.

export const savedSeat = () => Object.fromEntries(new URLSearchParams(location.search));

export function saveSeat() {
  const url = new URL(location.href);
  const seat = { speaker: state.speaker.openId, chat: state.chat.id, quote: state.quote?.id };
  for (const [name, id] of Object.entries(seat)) {
    if (id) url.searchParams.set(name, id);
    else url.searchParams.delete(name);
  }
  if (url.href !== location.href) history.replaceState(null, "", url);
  // The server writes the page in the language of the chat that the address names.
  if (state.languages[state.chat.id] !== language) location.reload();
}
