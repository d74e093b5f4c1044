import { drawChats } from "./chats.js";
import { drawComposer, restoreDraft, setUpComposer } from "./composer.js";
import { drawConversation, setUpConversation } from "./conversation.js";
import { byId, icon } from "./dom.js";
import { savedSeat, saveSeat } from "./seat.js";
import { announceOpening, follow } from "./server.js";
import { settings, t } from "./settings.js";
import { loadSnapshot, onChange, receive, setLanguages } from "./state.js";

for (const button of document.querySelectorAll("[data-icon]")) button.append(icon(button.dataset.icon));
byId("rehearsal").hidden = !settings.rehearsal;
// On a phone the details would take the room of the conversation.
const wide = matchMedia("(min-width: 761px)");
const fitRehearsal = () => byId("rehearsal").firstElementChild.toggleAttribute("open", wide.matches);
wide.addEventListener("change", fitRehearsal);
fitRehearsal();

setUpConversation();
setUpComposer();
for (const draw of [drawChats, drawConversation, drawComposer, saveSeat]) onChange(draw);

follow({
  onSnapshot(snapshot) {
    loadSnapshot(snapshot, savedSeat());
    const dock = byId("dock");
    if (dock.inert) {
      dock.inert = false;
      restoreDraft();
      if (wide.matches) byId("draft").focus();
    }
    // If this fails, so has the feed, and the next snapshot asks again.
    announceOpening().catch(() => undefined);
  },
  onMessage: receive,
  onLanguages: setLanguages,
  onConnection(connection) {
    const status = byId("connection");
    if (status.dataset.state === connection) return;
    status.dataset.state = connection;
    status.textContent = t(connection);
  },
});
