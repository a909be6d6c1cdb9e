// The player's position in the address bar.

const NAMES = ["step", "pick", "view", "zoom", "camera"];
const SOONEST_MS = 80; // so that a held key does not write every step
const APART_MS = 125; // Safari throws if a page changes its address 100 times in ten seconds
let freeAt = 0;
let isInHash = false;

/** For a file, whose address may change only after the #. */
export function keepPositionInHash() {
  isInHash = true;
}

/** The milliseconds to wait before the next change. */
export function addressDelay() {
  return Math.max(SOONEST_MS, freeAt - performance.now());
}

/**
 * Write the values that are not the `usual` ones, with no new entry for Back.
 * @param {Record<string, string>} position @param {Record<string, string>} usual
 */
export function showPosition(position, usual) {
  const url = new URL(location.href);
  const part = isInHash ? "hash" : "search";
  const values = new URLSearchParams(url[part].slice(1));
  const before = `${values}`;
  for (const name of isInHash ? ["step", "pick"] : NAMES) {
    if (position[name] === usual[name]) values.delete(name);
    else values.set(name, position[name]);
  }
  if (`${values}` === before) return;
  url[part] = `${values}`;
  history.replaceState(history.state, "", url);
  freeAt = performance.now() + APART_MS;
  // In a frame, as on Community Cloud, the address bar is the host page's, and this is how
  // Streamlit asks the host to change it.
  const message = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: url.search };
  if (window.parent !== window && !isInHash) window.parent.postMessage(message, "*");
}
