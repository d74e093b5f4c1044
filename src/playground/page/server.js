const token = new URLSearchParams(location.search).get("token");
const RECONNECT_MS = 1000;

function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `/page/${path}?${new URLSearchParams([...given, ["token", token]])}`;
}

export const fileUrl = (key) => address(`files/${encodeURIComponent(key)}`);

async function post(url, body) {
  const response = await fetch(url, { method: "POST", body });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}

export const announceOpening = () => post(address("open"));
export const say = (fields) => post(address("say"), JSON.stringify(fields));
export const click = (fields) => post(address("click"), JSON.stringify(fields));
export const attach = (fields, file) => post(address("attach", { ...fields, name: file.name }), file);

/** Follows the server's feed, across restarts. `onConnection` hears "online", "offline" or "expired". */
export function follow(listeners) {
  const source = new EventSource(address("feed"));
  source.addEventListener("snapshot", (event) => {
    listeners.onSnapshot(JSON.parse(event.data));
    listeners.onConnection("online");
  });
  source.addEventListener("message", (event) => listeners.onMessage(JSON.parse(event.data)));
  source.addEventListener("languages", (event) => listeners.onLanguages(JSON.parse(event.data)));
  source.addEventListener("error", async () => {
    // An EventSource would give up for good on any HTTP error, and never says which it was.
    source.close();
    listeners.onConnection("offline");
    const answer = await fetch(location.href).catch(() => undefined);
    if (answer?.status === 403) listeners.onConnection("expired");
    else setTimeout(() => follow(listeners), RECONNECT_MS);
  });
}
