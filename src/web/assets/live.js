// Keeps the page true to the board. Pages work without it.

const LEAST_GAP_MS = 1000;
/** "Since when" ages even when nothing happens. */
const LONGEST_GAP_MS = 60_000;
const POST_GAP_MS = 10_000;
const offline = document.getElementById("offline");
let isStale = false;
let isBusy = false;

/** Changes only what differs, so that focus, scrolling, typing and open sections all survive. */
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  const isReaders = (name) => name === "open" && old.tagName === "DETAILS";
  for (const name of old.getAttributeNames())
    if (!fresh.hasAttribute(name) && !isReaders(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (old.getAttribute(name) !== value && !isReaders(name)) old.setAttribute(name, value);
  const kindOf = (node) => `${node.nodeName}#${node.id ?? ""}.${node.tagName === "FORM" ? node.className : ""}`;
  const wanted = [...fresh.childNodes];
  const spare = [...old.childNodes];
  const twins = wanted.map((node) => {
    const at = spare.findIndex((other) => kindOf(other) === kindOf(node));
    return at < 0 ? undefined : spare.splice(at, 1)[0];
  });
  for (const node of spare) node.remove();
  for (const [at, node] of wanted.entries()) {
    const twin = twins[at];
    if (twin) patch(twin, node);
    if (old.childNodes[at] !== (twin ?? node)) old.insertBefore(twin ?? node, old.childNodes[at] ?? null);
  }
}

async function refresh() {
  isStale = true;
  if (isBusy || document.hidden) return;
  isBusy = true;
  isStale = false;
  try {
    const response = await fetch(location.href);
    const isTyping = [...document.querySelectorAll("[data-draft]")].some((field) => field.value);
    if (response.status === 401 && !isTyping) return location.reload();
    document.getElementById("expired").hidden = response.status !== 401;
    if (!response.ok) return;
    const focused = document.activeElement?.id;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    patch(document.querySelector("main"), page.querySelector("main"));
    if (focused && document.activeElement === document.body)
      document.getElementById(focused)?.focus({ preventScroll: true });
  } catch {
    offline.hidden = false;
  } finally {
    setTimeout(() => {
      isBusy = false;
      if (isStale) void refresh();
    }, LEAST_GAP_MS);
  }
}

let stream;
function listen() {
  stream?.close();
  // A browser allows only a few connections to one host, so a tab in the background gives its own up.
  if (document.hidden) return;
  stream = new EventSource(document.querySelector("main").dataset.events);
  stream.addEventListener("change", refresh);
  stream.addEventListener("open", () => {
    offline.hidden = true;
    void refresh();
  });
  stream.addEventListener("error", () => {
    offline.hidden = false;
    // It gives up by itself on any answer but 200: a link's end, or a proxy while the server restarts.
    if (stream.readyState !== EventSource.CLOSED) return;
    void refresh();
    setTimeout(listen, 5000);
  });
}

document.addEventListener("visibilitychange", listen);
// On a slow line people press again, and the server would act twice.
let postedAt = Number.NEGATIVE_INFINITY;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.timeStamp - postedAt < POST_GAP_MS) event.preventDefault();
  else postedAt = event.timeStamp;
});
addEventListener("pageshow", () => {
  postedAt = Number.NEGATIVE_INFINITY;
  // Going back brings the page as it was left, with the filters already set for the page that came next.
  for (const form of document.querySelectorAll("form.filters")) form.reset();
});
// An arrow key changes a list at each press, so whoever uses keys submits the form themselves.
let isUsingKeys = false;
for (const kind of ["keydown", "pointerdown"])
  document.addEventListener(kind, () => {
    isUsingKeys = kind === "keydown";
  });
document.addEventListener("change", ({ target }) => {
  if (!isUsingKeys && target.matches("select[data-submits]")) target.form.requestSubmit();
});
setInterval(refresh, LONGEST_GAP_MS);
listen();
