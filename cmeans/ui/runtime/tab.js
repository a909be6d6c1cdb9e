// Once for each browser tab: fetch the script that draws, keep the ticket, and refuse large files.
const TICKET = "cmeans-ticket";
const RETRY_SECONDS = [0.3, 1, 2, 5];

// Streamlit changes the address with the page, so only the first one is sure to be the app's root.
window.cmeansUrl = (path) => new URL(path, performance.getEntriesByType("navigation")[0].name);

/** @type {{ data: TabSpec, host: HTMLElement, send(event: TabEvent): void }} */
let tab; // as of the latest call
let shownTo = ""; // the session that was last shown the ticket

/** @param {RequestCache} cache */
async function fetchScript(cache) {
  const response = await fetch(window.cmeansUrl(tab.data.script), { cache });
  if (!response.ok || !response.body) throw new Error(response.statusText);
  // It was compressed beforehand, or the server would compress it again for every student.
  const stream = response.body.pipeThrough(new DecompressionStream("gzip"));
  const text = await new Response(stream).text();
  // The browser keeps an inline script compiled, so after a reload the same text starts faster.
  document.head.appendChild(Object.assign(document.createElement("script"), { text })).remove();
}

async function load(failures = 0) {
  try {
    await window.cmeansEarly;
    // The browser's cache keeps a failure too, and "reload" replaces it.
    if (!window.cmeans) await fetchScript(failures ? "reload" : "force-cache");
    tab.host.replaceChildren();
    dispatchEvent(new Event("cmeans"));
  } catch {
    const note = document.createElement("p");
    note.setAttribute("role", "alert");
    note.textContent = tab.data.offline;
    if (failures) tab.host.replaceChildren(note);
    setTimeout(
      () => load(failures + 1),
      1000 * RETRY_SECONDS[Math.min(failures, RETRY_SECONDS.length - 1)],
    );
  }
}

/**
 * Streamlit would refuse a large file in English, and without telling the page.
 * @param {Event} event
 */
function refuseLargeFile(event) {
  const { target } = event;
  if (!(target instanceof Element && target.closest('[data-testid="stFileUploader"]'))) return;
  const input = target instanceof HTMLInputElement ? target : null;
  const file = (event instanceof DragEvent ? event.dataTransfer : input)?.files?.[0];
  if (!file || file.size <= tab.data.mostBytes) return;
  event.preventDefault();
  event.stopPropagation();
  if (input && event.type === "change") input.value = "";
  tab.send({ kind: "too_large", name: file.name, size: file.size });
}

/**
 * Show a new session the ticket to this tab's earlier work, or else store the session's ticket.
 * `sessionStorage` belongs to this tab alone, and outlasts a reload.
 * @param {TabSpec} data
 */
function exchangeTickets({ ticket, session, answered, waiting, alone }) {
  let storage;
  try {
    // All frames of a page share one storage, and would take each other's work.
    if (!alone) storage = sessionStorage;
  } catch {} // a browser may forbid it
  const stored = storage?.getItem(TICKET);
  if (!answered && (stored ? stored !== ticket : waiting)) {
    if (shownTo !== session) tab.send({ kind: "ticket", ticket: stored ?? "" });
    shownTo = session;
  } else if (ticket) storage?.setItem(TICKET, ticket);
  else storage?.removeItem(TICKET);
}

/** @param {Component<TabSpec>} component */
export default function ({ data, parentElement: host, setStateValue }) {
  const first = !tab;
  /** @param {TabEvent} event */
  const send = (event) => setStateValue("events", { [event.kind]: [Date.now(), event] });
  tab = { data, host, send };
  if (document.documentElement.lang !== data.lang) document.documentElement.lang = data.lang;
  // The server has come back with another release, whose pictures this tab's script may not know.
  if ((window.cmeansScript ??= data.script) !== data.script) return location.reload();
  exchangeTickets(data);
  if (!first) return;
  if (data.alone) {
    document.documentElement.classList.add("cm-fitted");
    // A frame's entries would go into the history of the page around it.
    history.pushState = history.replaceState;
  }
  if (!window.cmeansEarly) {
    // The page is Streamlit's own, which does not look at the browser's age.
    const src = window.cmeansUrl(data.browsers);
    document.head.append(Object.assign(document.createElement("script"), { src }));
  }
  for (const type of ["change", "drop"]) addEventListener(type, refuseLargeFile, true);
  load();
}
