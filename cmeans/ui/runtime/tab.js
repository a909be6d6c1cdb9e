// Once for each browser tab: fetch the script that draws, keep the ticket, and weigh files.
const TICKET = "cmeans-ticket";
const RETRY_SECONDS = [0.3, 1, 2, 5];

// Streamlit changes the address with the page, so only the first one is sure to be the app's root.
window.cmeansUrl = (path) => new URL(path, performance.getEntriesByType("navigation")[0].name);

let tab; // the latest { data, host, send }
let shown; // the ticket that the server was last shown, and the session that saw it

async function fetchScript(cache) {
  const response = await fetch(window.cmeansUrl(tab.data.script), { cache });
  if (!response.ok) throw new Error(response.statusText);
  // It was compressed beforehand, or the server would compress it again for every student.
  const stream = response.body.pipeThrough(new DecompressionStream("gzip"));
  const text = await new Response(stream).text();
  // The same text under the same name: after a reload, the browser need not compile it again.
  document.head.appendChild(Object.assign(document.createElement("script"), { text })).remove();
}

async function load(failures = 0) {
  try {
    // The browser's cache keeps a failure too, and "reload" replaces it.
    await fetchScript(failures ? "reload" : "force-cache");
    tab.host.replaceChildren();
    dispatchEvent(new Event("cmeans"));
  } catch {
    const note = Object.assign(document.createElement("p"), { role: "alert" });
    note.textContent = tab.data.offline;
    if (failures) tab.host.replaceChildren(note);
    setTimeout(() => load(failures + 1), 1000 * (RETRY_SECONDS[failures] ?? RETRY_SECONDS.at(-1)));
  }
}

/** Streamlit would refuse a large file in English, and without telling the page. */
function weigh(event) {
  const [file] = (event.dataTransfer ?? event.target).files ?? [];
  if (!(file?.size > tab.data.mostBytes)) return;
  if (!event.target.closest('[data-testid="stFileUploader"]')) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "change") event.target.value = "";
  tab.send({ kind: "too_large", name: file.name, size: file.size });
}

/** `sessionStorage` belongs to this tab alone, and outlasts a reload. */
function exchangeTickets({ ticket, session, answered, waiting }) {
  let storage;
  try {
    storage = sessionStorage;
  } catch {} // a browser may forbid it
  const stored = storage?.getItem(TICKET);
  if (!answered && (stored ? stored !== ticket : waiting)) {
    if (shown !== session) tab.send({ kind: "ticket", ticket: stored ?? "" });
    shown = session;
  } else if (ticket) storage?.setItem(TICKET, ticket);
  else storage?.removeItem(TICKET);
}

export default function ({ data, parentElement: host, setStateValue }) {
  const first = !tab;
  const send = (event) => setStateValue("events", { [event.kind]: [Date.now(), event] });
  tab = { data, host, send };
  document.documentElement.lang = data.lang;
  exchangeTickets(data);
  if (!first) return;
  for (const type of ["change", "drop"]) addEventListener(type, weigh, true);
  load();
}
