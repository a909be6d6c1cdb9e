// Building elements. Text always goes in as text, never as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const ICONS = {
  first: "M6 5v14M18 5l-9 7 9 7z",
  back: "M15 5l-7 7 7 7",
  play: "M7 4.5l12 7.5-12 7.5z",
  pause: "M8 5v14M16 5v14",
  forward: "M9 5l7 7-7 7",
  iteration: "M5 5l7 7-7 7M12 5l7 7-7 7",
  last: "M18 5v14M6 5l9 7-9 7z",
  zoomIn: "M12 5v14M5 12h14",
  zoomOut: "M5 12h14",
  home: "M4 11l8-7 8 7M7 10v9h10v-9",
  present: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
};

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

export function icon(name) {
  const attributes = { viewBox: "0 0 24 24", class: "cm-icon", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export function iconButton(name, label, onclick) {
  const attributes = { class: "cm-button", "data-action": name, "aria-label": label, title: label };
  return el("button", { ...attributes, onclick }, icon(name));
}

/** Put values into the {placeholders} of a sentence that came from Python. */
export function phrase(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** Follow a pointer from its press to its release, wherever it goes. */
export function follow(press, move, release) {
  const stop = new AbortController();
  const listen = (type, handle) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), {
      signal: stop.signal,
    });
  let moved = false;
  listen("pointermove", (event) => {
    moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 3;
    if (moved) move?.(event);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, (event) => {
      stop.abort();
      release?.(event, { moved, canceled: type === "pointercancel" });
    });
  }
}

export function nextPaint() {
  return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
